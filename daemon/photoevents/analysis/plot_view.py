"""What `plot` shows: a range of one owner's photos, with the numbers that decided its events."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from photoevents.analysis.timeline_records import Records
from photoevents.detect.incremental import Analysis, Incremental, Profile
from photoevents.detect.methods import make_detector
from photoevents.detect.novelty import novelty
from photoevents.detect.timeline import Floats, Ints, Levels, Timeline
from photoevents.errors import BadInput
from photoevents.times import to_datetime


class Detection(NamedTuple):
    """A whole timeline with its events, and the method and the scale that gave them."""

    timeline: Timeline
    events: Ints
    method: Incremental
    profile: Profile
    labels: Ints | None = None  # a person's events

    @classmethod
    def of_records(cls, records: Records, name: str, *, granularity: float = 0.0) -> "Detection":
        """`name` is that of a method with a tree."""
        method = cast(Incremental, make_detector(name, granularity=granularity))
        analysis = Analysis.of(records.timeline, method)
        return cls(records.timeline, analysis.events(method), method, analysis.profile, records.labels)


@dataclass(frozen=True)
class View:
    """n photos and their n - 1 gaps. Scales are listed coarsest first."""

    seconds: Floats
    scales_seconds: tuple[float, ...]
    novelties: list[Floats]
    levels: Levels
    profile: Profile
    events: Ints
    labels: Ints | None  # a person's events
    owners: int  # how many have photos in the range


def view_of(detection: Detection, *, start: float | None = None, stop: float | None = None) -> View:
    """The photos from `start` until just before `stop`, in seconds.

    Each owner has a tree of their own, so only the one with the most photos in the range is shown.
    """
    timeline, method = detection.timeline, detection.method
    bounds = (-np.inf if start is None else start), (np.inf if stop is None else stop)
    tracks = [(photos, *np.searchsorted(timeline.seconds[photos], bounds)) for _, photos in timeline.by_owner()]
    tracks = [(photos, first, last) for photos, first, last in tracks if last > first]
    if not any(last - first > 1 for _, first, last in tracks):
        raise BadInput(f"There is nothing to plot: the range holds fewer than two photos. {_extent(timeline)}".strip())
    photos, first, last = max(tracks, key=lambda track: track[2] - track[1])
    # With the photos just outside, the values at the range's ends are those that detection saw.
    before = min(first, method.reach_photos)
    wider = timeline.seconds[photos[first - before : last + method.reach_photos]]
    gaps, shown = slice(before, before + last - first - 1), photos[first:last]
    return View(
        timeline.seconds[shown],
        method.scales_seconds,
        [novelty(wider, scale)[gaps] for scale in method.scales_seconds],
        method.levels(wider)[gaps],
        detection.profile,
        detection.events[shown],
        None if detection.labels is None else detection.labels[shown],
        len(tracks),
    )


def day_of(seconds: float) -> str:
    return to_datetime(int(seconds)).date().isoformat()


def _extent(timeline: Timeline) -> str:
    if not len(timeline):
        return ""
    return f"The photos run from {day_of(timeline.seconds[0])} to {day_of(timeline.seconds[-1])}."
