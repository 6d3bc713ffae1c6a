"""Fitting `Auto` to the events that a person named or corrected.

A greedy search changes one parameter at a time. It is itself cross-validated: each run of events is
scored with the settings that the other runs chose, so the reported gain is one on unseen events.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from photoevents.detect.auto import Auto
from photoevents.detect.auto.cues import Cues
from photoevents.detect.incremental import Analysis
from photoevents.detect.labels import UNLABELLED, known_gaps
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline
from photoevents.times import HOUR

LEAST_EVENTS = 10
"""Two for each fold."""

_FOLDS = 5
# What one change must add to the F-score on the training folds, and all of them on the unseen ones.
_LEAST_STEP, _LEAST_GAIN = 0.01, 0.02

# Each parameter's candidates, and what a change means. Granularity is the user's own, and is left alone.
_CHOICES: dict[str, tuple[tuple[float | None, ...], str]] = {
    "longest_gap_hours": ((3, 8, 12, 18, 36, 72, 168, 336), "a gap of over {:g} h always ends an event"),
    "pause_hours": ((1, 2, 4, 6, 8), "an event holds pauses of {:g} h"),
    "patience": ((1 / 6, 1 / 4, 1 / 3, 1 / 2, 1, 2), "photos join across {:.0%} of the time scale"),
    "momentum": ((0, 0.5, 1, 2), "busy days draw together with a strength of {:g}"),
    "party_photos_per_hour": ((0, 1, 2, 8, 1000), "an outing stands alone from {:g} photos an hour"),
    "trip_gap_hours": ((4, 12, 36, 72), "a short trip holds gaps of {:g} h"),
    "stop_km": ((None, 10, 40, 150), "a move of over {:g} km starts a new event"),
}


@dataclass(frozen=True)
class Tuned:
    """What `tune` found.

    Attributes
    ----------
    method
        The settings to use. They are the base's unless ``gain`` is true.
    base_f, tuned_f
        The boundary F-score of the base, and of tuning on events that it didn't see. Both are 0
        where there were too few labels to tell.
    events
        How many labelled events there were.
    gain
        Whether tuning did clearly better, and in more than one stretch of the timeline.
    summary
        The finding, for the user.
    """

    method: Auto
    base_f: float
    tuned_f: float
    events: int
    gain: bool
    summary: str


# For each fold, the numerator and the denominator of a method's F-score: shape (2, folds).
_Tally = Callable[[Auto], Floats]


def tune(timeline: Timeline, labels: Ints, *, base: Auto) -> Tuned:
    """Search for the settings that best repeat a person's boundaries.

    Parameters
    ----------
    timeline
        The whole library, n photos. The unlabelled ones still tell the scale, home and habits.
    labels : int64, shape (n,)
        Each photo's event, or -1. A gap counts if it has a labelled photo on either side.
    base
        The settings in use, where the search starts.
    """
    events = len(np.unique(labels[labels != UNLABELLED]))
    if events < LEAST_EVENTS:
        summary = f"Learning needs at least {LEAST_EVENTS} named or corrected events, and found {events}."
        return Tuned(base, 0.0, 0.0, events, False, summary)
    tally = _tally(Analysis.of(timeline, base), labels)
    folds = np.arange(_FOLDS)
    before = tally(base)
    after = np.column_stack([tally(_search(base, tally, folds != fold))[:, fold] for fold in folds])
    base_f, tuned_f = float(_f_score(before.sum(axis=1))), float(_f_score(after.sum(axis=1)))
    best = _search(base, tally, folds >= 0)
    net_wins = np.sign(_f_score(after) - _f_score(before)).sum()
    gain = bool(best != base and tuned_f >= base_f + _LEAST_GAIN and net_wins >= 2)
    scores = f"The F-score on {events} events is {base_f:.2f} with the present settings and {tuned_f:.2f} tuned."
    finding = f"In your events, {_changes(base, best)}." if gain else "No other settings do reliably better."
    return Tuned(best if gain else base, base_f, tuned_f, events, gain, f"{finding} {scores}")


def _tally(analysis: Analysis, labels: Ints) -> _Tally:
    """Score each owner's own gaps, which are what the parameters decide."""
    fold_of = _folds(labels)
    known = {owner: known_gaps(labels[indices]) for owner, indices in analysis.indices.items()}
    true = {owner: np.diff(labels[indices]) != 0 for owner, indices in analysis.indices.items()}
    folds = {owner: fold_of[indices[:-1]] for owner, indices in analysis.indices.items()}

    @cache
    def cues_of(owner: int, pause_hours: float) -> Cues:
        return Cues.of(analysis.tracks[owner], analysis.profile, owner, pause_seconds=pause_hours * HOUR)

    @cache
    def tally(method: Auto) -> Floats:
        counts = np.zeros((2, _FOLDS))
        for owner, fold in folds.items():
            cues = cues_of(owner, method.pause_hours)
            cut = cues.gap[method.judge(cues, analysis.levels[owner][cues.gap]) & known[owner][cues.gap]]
            counts[0] += 2 * np.bincount(fold[cut[true[owner][cut]]], minlength=_FOLDS)
            counts[1] += np.bincount(np.append(fold[cut], fold[true[owner]]), minlength=_FOLDS)
        return counts

    return tally


def _folds(labels: Ints) -> Ints:
    """Each photo's fold. Folds are stretches of time in which equally many labelled events begin."""
    values, firsts = np.unique(labels, return_index=True)
    firsts = np.sort(firsts[values != UNLABELLED])
    edges = firsts[np.arange(1, _FOLDS) * len(firsts) // _FOLDS]
    return np.searchsorted(edges, np.arange(len(labels)), side="right")


def _search(method: Auto, tally: _Tally, training: Bools) -> Auto:
    def score(candidate: Auto) -> float:
        return float(_f_score(tally(candidate)[:, training].sum(axis=1)))

    while score(best := max(_neighbours(method), key=score)) >= score(method) + _LEAST_STEP:
        method = best
    return method


def _neighbours(method: Auto) -> Iterator[Auto]:
    for name, (values, _) in _CHOICES.items():
        for value in values:
            change: dict[str, Any] = {name: None if value is None else float(value)}
            yield replace(method, **change)


def _f_score(counts: Floats) -> Floats:
    return np.asarray(counts[0] / np.maximum(counts[1], 1))


def _changes(base: Auto, best: Auto) -> str:
    changed = {name: getattr(best, name) for name in _CHOICES if getattr(best, name) != getattr(base, name)}
    return ", and ".join(
        "a trip isn't split by stop" if value is None else _CHOICES[name][1].format(value)
        for name, value in changed.items()
    )
