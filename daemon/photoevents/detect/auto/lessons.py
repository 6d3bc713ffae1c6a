"""Learning a person's taste from the events that they chose, however few.

A greedy search changes one number of the taste at a time. The search is itself cross-validated: each stretch
of the labels is scored with the taste that the other stretches gave, and only a gain there is believed.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from photoevents.detect.auto.cues import Cues
from photoevents.detect.auto.model import Model
from photoevents.detect.auto.rules import Verdict, verdicts
from photoevents.detect.auto.taste import Taste
from photoevents.detect.incremental import Analysis
from photoevents.detect.labels import UNLABELLED, known_gaps
from photoevents.detect.timeline import Bools, Floats, Ints, distinct
from photoevents.text import counted

_FOLDS = 5
# What one change must add to the F-score on the stretches that it is chosen on.
_LEAST_STEP = 0.03
# What the whole taste must add to the F-score on the stretches that it didn't see.
_LEAST_GAIN = 0.02

# Of equally good changes the first is taken, so the plainest and most cautious come first.
_CHOICES: dict[str, tuple[float | bool, ...]] = {
    "days": (True,),
    "stop_km": (150.0, 40.0, 10.0),
    "stops": (1.0, 0.5, 0.0, -0.5),
    "lean": (0.5, -0.5, 1.0, -1.0, 2.0, -2.0),
    "longest_gap_hours": (72.0, 36.0, 18.0, 6.0, 3.0, 2.0, 1.0),
    "joined_hours": (8.0, 24.0, 48.0, 96.0),
}


@dataclass(frozen=True)
class Lesson:
    """What `learn_taste` found.

    Attributes
    ----------
    taste
        The default, unless cross-validation agreed with another.
    events
        How many labelled events there were.
    f_before, f_after
        The boundary F-score without a taste, and with one on the events that it wasn't learned from.
    """

    taste: Taste
    events: int
    f_before: float
    f_after: float

    @property
    def accepted(self) -> bool:
        """Whether there is a taste to follow."""
        return self.taste != Taste()

    @property
    def summary(self) -> str:
        """The finding, for the user."""
        if not self.events:
            return "There is nothing to learn from yet: no event was named, corrected or imported as a folder."
        finding = f"In your events, {self.taste.description}." if self.accepted else "No taste does reliably better."
        events = counted(self.events, "event")
        return f"{finding} The F-score on {events} is {self.f_before:.2f} by default and {self.f_after:.2f} taught."


@dataclass(frozen=True)
class _Labelled:
    """The gaps of one track that the labels speak for, with the verdicts on them and the person's answers."""

    cues: Cues
    event: Verdict
    part_margin: Floats
    true: Bools

    def cuts(self, taste: Taste) -> Bools:
        return taste.bend(self.event, self.part_margin, self.cues).margin > 0


def learn_taste(examples: Sequence[tuple[Analysis, Ints]], model: Model, *, least_occasions: int = 0) -> Lesson:
    """Search for the taste that best repeats a person's boundaries.

    Parameters
    ----------
    examples
        Timelines, each with its photos' events or -1. A gap counts if it has a labelled photo on either
        side. The unlabelled photos still tell the scale, home and habits.
    least_occasions
        The taste must help on so many separate occasions. One trip that was split into ten days is one.
    """
    events = sum(len(distinct(labels[labels != UNLABELLED])) for _, labels in examples)
    tracks = [track for analysis, labels in examples for track in _labelled_tracks(analysis, labels, model)]
    if not tracks:
        return Lesson(Taste(), events, 0.0, 0.0)
    true = np.concatenate([track.true for track in tracks])

    @cache
    def cuts(taste: Taste) -> Bools:
        return np.concatenate([track.cuts(taste) for track in tracks])

    default, unseen = cuts(Taste()), cuts(Taste()).copy()
    # Folds are stretches of time with equally many boundaries, the person's or ours.
    boundaries = np.cumsum(true | default)
    fold_of = boundaries * _FOLDS // (boundaries[-1] + 1)
    for fold in distinct(fold_of):
        held_out = fold_of == fold
        unseen[held_out] = cuts(_search(cuts, true, ~held_out))[held_out]
    f_before, f_after = _f_score(true, default), _f_score(true, unseen)

    occasion_of = np.cumsum(true & default)
    put_right = np.bincount(occasion_of, (unseen == true).astype(np.float64) - (default == true))
    steady = np.count_nonzero(put_right > 0) >= least_occasions
    agreed = steady and f_after >= f_before + _LEAST_GAIN
    taste = _search(cuts, true, np.ones(len(true), dtype=np.bool_)) if agreed else Taste()
    return Lesson(taste, events, f_before, f_after)


def _labelled_tracks(analysis: Analysis, labels: Ints, model: Model) -> Iterator[_Labelled]:
    for owner, indices in analysis.indices.items():
        own = labels[indices]
        cues = Cues.of(analysis.tracks[owner], analysis.levels[owner], analysis.profile, owner)
        cues = cues.take(known_gaps(own)[cues.gap])
        if len(cues.gap):
            event, part = verdicts(cues, model)
            yield _Labelled(cues, event, part.margin, true=own[cues.gap] != own[cues.gap + 1])


def _search(cuts: Callable[[Taste], Bools], true: Bools, seen: Bools) -> Taste:
    def score(taste: Taste) -> float:
        return _f_score(true[seen], cuts(taste)[seen])

    taste = Taste()
    while score(best := max(_neighbours(taste), key=score)) >= score(taste) + _LEAST_STEP:
        taste = best
    return taste


def _neighbours(taste: Taste) -> Iterator[Taste]:
    for name, values in _CHOICES.items():
        for value in values:
            change: dict[str, Any] = {name: value}
            yield replace(taste, **change)


def _f_score(true: Bools, found: Bools) -> float:
    return 2 * int((true & found).sum()) / max(int(true.sum() + found.sum()), 1)
