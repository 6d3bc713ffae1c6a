"""Event labels: one integer for each photo, equal for the photos of one event."""

from typing import NamedTuple

import numpy as np

from photoevents.detect.timeline import Bools, Ints, Timeline, labels_from_cuts

UNLABELLED = -1
"""A person's label for a photo that they put in no event."""


class Example(NamedTuple):
    """A timeline with the events that a person chose for it."""

    timeline: Timeline
    labels: Ints


def cut_at(timeline: Timeline, cuts: Bools) -> Ints:
    """Labels from boundaries. A gap of 0 seconds is never one, since its photos' order means nothing."""
    return labels_from_cuts(cuts & (np.diff(timeline.seconds) > 0))[: len(timeline)]


def known_gaps(labels: Ints) -> Bools:
    """The gaps that a person's labels speak for: all but those between two unlabelled photos."""
    return np.asarray((labels[:-1] != UNLABELLED) | (labels[1:] != UNLABELLED))


def renumber(labels: Ints) -> Ints:
    """Number the events from 0 in order of first appearance.

    Examples
    --------
    >>> renumber(np.array([7, 7, 2, 7])).tolist()
    [0, 0, 1, 0]
    """
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


def linked_groups(count: int, first: Ints, second: Ints) -> Ints:
    """For each of `count` things, the lowest one that links lead to. Each of `first` is linked to its `second`.

    These are a graph's connected components. scipy has them too, but takes longer to import than most detection.

    Examples
    --------
    >>> linked_groups(4, np.array([3, 2]), np.array([2, 1])).tolist()
    [0, 1, 1, 1]
    """
    root = np.arange(count)
    while (root[first] != root[second]).any():
        np.minimum.at(root, np.maximum(root[first], root[second]), np.minimum(root[first], root[second]))
        while (root[root] != root).any():
            root = root[root]
    return root
