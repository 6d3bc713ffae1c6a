"""The parts of events: their days and stops, which are a finer cut of the tree that the events came from."""

import numpy as np

from photoevents.detect.household import REACH_SECONDS
from photoevents.detect.strength import PART_GRANULARITY, cuts
from photoevents.detect.timeline import Bools, Ints, Strengths, Timeline


def opens_part(timeline: Timeline, events: Ints, strength: Strengths) -> Bools:
    """Which photos are the first of a part. A part is one stretch of its event's time.

    Where several people photographed an event, a part ends only where all of them paused.

    Parameters
    ----------
    timeline
        n photos, sorted by event and within each event by time.
    events : int64, shape (n,)
    strength : int16, shape (n,)
        That of the gap before each photo, in its owner's track.

    Examples
    --------
    >>> timeline, strength = Timeline.from_seconds([0, 60, 90_000]), np.array([400, -400, -120])
    >>> opens_part(timeline, np.zeros(3, int), strength).tolist()
    [True, False, True]
    """
    count = len(timeline)
    weak = ~cuts(strength, PART_GRANULARITY)
    # Each weak gap of an owner bridges all the other owners' gaps that lie within it.
    bridges = np.zeros(count + 1, dtype=np.int64)
    for _, photos in timeline.by_owner():
        bridging = weak[photos[1:]] & (np.diff(events[photos]) == 0)
        bridges[photos[:-1][bridging] + 1] += 1
        bridges[photos[1:][bridging] + 1] -= 1
    opens: Bools = np.cumsum(bridges)[:count] == 0
    if timeline.owner is not None:
        takes_over = (np.diff(timeline.owner) != 0) & (np.diff(timeline.seconds) <= REACH_SECONDS)
        opens[1:] &= ~takes_over | (np.diff(events) != 0)
    return opens


def part_labels(timeline: Timeline, events: Ints, strength: Strengths) -> Ints:
    """Each photo's part, numbered from 0 through a whole timeline in time order. See `opens_part`."""
    order = np.argsort(events, kind="stable")
    owner = None if timeline.owner is None else timeline.owner[order]
    by_event = Timeline(timeline.seconds[order], timeline.lat[order], timeline.lon[order], owner)
    opens = opens_part(by_event, events[order], strength[order])
    numbers = np.argsort(np.argsort(order[opens]))
    labels = np.empty(len(events), dtype=np.int64)
    labels[order] = numbers[np.cumsum(opens) - 1]
    return labels
