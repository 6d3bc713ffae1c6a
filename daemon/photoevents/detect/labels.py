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
    """Label `count` things so that each of `first` shares a label with its partner in `second`."""
    # scipy takes longer to import than most methods take to run.
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return connected_components(links.tocsr(), directed=False)[1].astype(np.int64)
