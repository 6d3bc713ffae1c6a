"""Fitting `Auto` to the events that a person named or corrected, as the service asks for it."""

from dataclasses import replace
from typing import NamedTuple

from photoevents.detect.auto import Auto
from photoevents.detect.labels import Example
from photoevents.detect.timeline import Ints, Timeline


class Tuned(NamedTuple):
    """A lesson, with the method that follows it."""

    method: Auto
    base_f: float
    tuned_f: float
    events: int
    gain: bool
    summary: str


def tune(timeline: Timeline, labels: Ints, *, base: Auto) -> Tuned:
    """See `Auto.lesson`."""
    lesson = base.lesson([Example(timeline, labels)])
    method = replace(base, taste=lesson.taste)
    return Tuned(method, lesson.f_before, lesson.f_after, lesson.events, lesson.accepted, lesson.summary)
