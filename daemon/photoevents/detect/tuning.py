"""Fitting `Auto` to the events that a person named or corrected."""

from dataclasses import dataclass, replace

import numpy as np

from photoevents.detect.auto import Auto
from photoevents.detect.incremental import Analysis
from photoevents.detect.timeline import Floats, Ints, Timeline

LEAST_EVENTS = 10
_FOLDS = 5
_LEAST_GAIN = 0.02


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
        Whether tuning did reliably better.
    summary
        The finding, for the user.
    """

    method: Auto
    base_f: float
    tuned_f: float
    events: int
    gain: bool
    summary: str


def tune(timeline: Timeline, labels: Ints, *, base: Auto) -> Tuned:
    """Search for the settings that best repeat a person's boundaries."""
    events = len(np.unique(labels[labels >= 0]))
    if events < LEAST_EVENTS:
        return Tuned(
            base, 0.0, 0.0, events, False, f"Learning needs {LEAST_EVENTS} events, and has {events}."
        )
    analysis = Analysis.of(timeline, base)
    candidates = [base, *(replace(base, granularity=float(g)) for g in range(-3, 4))]
    scored = (labels[:-1] >= 0) | (labels[1:] >= 0)
    true = (np.diff(labels) != 0)[scored]
    fold = np.cumsum(true) * _FOLDS // (true.sum() + 1)
    cuts = [(np.diff(analysis.events(method)) != 0)[scored] for method in candidates]
    counts = np.array(
        [[np.bincount(fold, w, _FOLDS) for w in (2.0 * (c & true), 1.0 * c + true)] for c in cuts]
    )
    total = counts.sum(axis=2)
    held = sum(counts[_f(total - counts[:, :, k]).argmax(), :, k] for k in range(_FOLDS))
    base_f, tuned_f = float(_f(total)[0]), float(_f(np.array([held]))[0])
    gain = tuned_f >= base_f + _LEAST_GAIN
    method = candidates[_f(total).argmax()] if gain else base
    return Tuned(method, base_f, tuned_f, events, gain, f"Granularity {method.granularity:g} fits best.")


def _f(counts: Floats) -> Floats:
    return np.asarray(counts[:, 0] / np.maximum(counts[:, 1], 1))
