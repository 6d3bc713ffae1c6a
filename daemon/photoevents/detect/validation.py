"""Cross-validation, so that a method that learns is scored only on photos whose labels it hasn't seen."""

from itertools import pairwise

import numpy as np

from photoevents.detect.labels import Example, linked_groups, renumber
from photoevents.detect.methods import Learner
from photoevents.detect.timeline import Ints
from photoevents.errors import BadInput

FOLDS = 3
"""As in Cooper et al. 2003, section 6."""


def cross_validated(method: Learner, example: Example) -> Ints:
    """Label each third of the timeline by the method as trained on the other two.

    Each trained method sees every photo's time and place, and says for each photo of its third which
    earlier photo, if any, is in the same event. The ends of the thirds so make no boundaries of their own.
    """
    timeline, labels = example
    if len(timeline) < FOLDS:
        raise BadInput(f"Cross-validation needs at least {FOLDS} photos.")
    edges = np.linspace(0, len(timeline), FOLDS + 1).astype(int)
    folds = [slice(start, stop) for start, stop in pairwise(edges)]
    earlier = np.arange(len(timeline))
    for fold in folds:
        others = [slice(0, fold.start), slice(fold.stop, None)]
        trained = method.fit([Example(timeline.take(part), labels[part]) for part in others if len(labels[part])])
        earlier[fold] = _previous_in_event(trained.detect(timeline))[fold]
    return renumber(linked_groups(len(timeline), np.arange(len(timeline)), earlier))


def _previous_in_event(labels: Ints) -> Ints:
    """For each photo, the one before it in its event, or itself if it is the first."""
    order = np.argsort(labels, kind="stable")
    follows = np.diff(labels[order]) == 0
    previous = np.arange(len(labels))
    previous[order[1:][follows]] = order[:-1][follows]
    return previous
