"""Joining the events that several people photographed together.

Each owner's photos are segmented alone. Two segments of different owners then join on the evidence
of their own photos and nothing else, so a store can redo the work for any stretch of time.
"""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.geo import distance_km
from photoevents.detect.labels import linked_groups
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline
from photoevents.times import HOUR

REACH_SECONDS = 2 * HOUR
"""Segments further apart in time than this never join."""

# These are guesses, since no labelled household was at hand. Two people are together when they are
# within a venue's width, plus what a stroll or a tram adds between their photos, up to a city's width.
_VENUE_KM, _DRIFT_KM_PER_HOUR, _CITY_KM = 2.0, 5.0, 30.0
# Without positions, two segments must share this much of the longer one, and one must be no snapshot.
_SHARED_TIME, _LEAST_PHOTOS = 0.25, 5
# And a stay of more than a day joins only what lasts through a night of it.
_DAY_OUT_SECONDS, _NIGHT_SECONDS = 20 * HOUR, 12 * HOUR
_SAMPLES = 16


def join(timeline: Timeline, segments: Ints) -> Ints:
    """Merge the segments that are one event.

    Where both have positions, they join if at least half of either's photos were taken near the
    other's closest photo in time. Otherwise they join if they fill much the same stretch of time,
    so that an afternoon at home doesn't join someone else's week abroad.

    Parameters
    ----------
    timeline
        All owners' photos, n in all.
    segments : int64, shape (n,)
        Each photo's segment. No two owners share a label.

    Returns
    -------
    int64, shape (n,)
        Each photo's event: the lowest label among the segments joined to its own.
    """
    if timeline.owner is None or not len(timeline) or (timeline.owner == timeline.owner[0]).all():
        return segments
    labels, segment_of = np.unique(segments, return_inverse=True)
    photos = _Members.of(np.arange(len(timeline)), segment_of)
    placed = _Members.of(np.flatnonzero(np.isfinite(timeline.lat + timeline.lon)), segment_of)
    first, last = photos.indices[photos.starts], photos.indices[photos.starts + photos.counts - 1]
    begin, end = timeline.seconds[first], timeline.seconds[last]
    a, b = _pairs_in_reach(begin, end, timeline.owner[first].astype(np.int64))

    joined = _coincide(begin, end, a, b) & (np.maximum(photos.counts[a], photos.counts[b]) >= _LEAST_PHOTOS)
    both = (placed.counts[a] > 0) & (placed.counts[b] > 0)
    joined[both] = _beside(timeline, placed, a[both], b[both]) | _beside(timeline, placed, b[both], a[both])
    lowest = linked_groups(len(labels), a[joined], b[joined])
    return np.asarray(labels[lowest][segment_of], dtype=np.int64)


@dataclass(frozen=True)
class _Members:
    """Photo indices grouped by segment, and in time order within each."""

    indices: Ints
    starts: Ints
    counts: Ints

    @classmethod
    def of(cls, photos: Ints, segment_of: Ints) -> _Members:
        counts = np.bincount(segment_of[photos], minlength=segment_of.max() + 1)
        return cls(photos[np.argsort(segment_of[photos], kind="stable")], np.cumsum(counts) - counts, counts)


def _pairs_in_reach(begin: Floats, end: Floats, owner: Ints) -> tuple[Ints, Ints]:
    order = np.argsort(begin, kind="stable")
    later = np.searchsorted(begin[order], end[order] + REACH_SECONDS, side="right") - np.arange(len(order)) - 1
    left = np.repeat(np.arange(len(order)), later)
    right = left + 1 + np.arange(len(left)) - np.repeat(np.cumsum(later) - later, later)
    a, b = order[left], order[right]
    return a[owner[a] != owner[b]], b[owner[a] != owner[b]]


def _coincide(begin: Floats, end: Floats, a: Ints, b: Ints) -> Bools:
    """Whether the time ranges mostly overlap, once padded because an event outlasts its photos."""
    overlap = np.minimum(end[a], end[b]) - np.maximum(begin[a], begin[b])
    longer = np.maximum(end[a] - begin[a], end[b] - begin[b])
    padding = 2 * REACH_SECONDS
    shared = (overlap + padding) / (longer + padding)
    least_overlap = np.where(longer > _DAY_OUT_SECONDS, _NIGHT_SECONDS, -REACH_SECONDS / 4)
    return np.asarray((overlap >= least_overlap) & (shared >= _SHARED_TIME))


def _beside(timeline: Timeline, placed: _Members, a: Ints, b: Ints) -> Bools:
    """Whether half of an even sample of each ``a`` lies near its ``b``'s closest photo in time."""
    spread = (2 * np.arange(_SAMPLES) + 1) * placed.counts[a, None] // (2 * _SAMPLES)
    own = placed.indices[placed.starts[a, None] + spread]
    other = _closest_in_time(timeline.seconds, placed, b[:, None], timeline.seconds[own])
    hours = np.abs(timeline.seconds[own] - timeline.seconds[other]) / HOUR
    km = distance_km(timeline.lat[own], timeline.lon[own], timeline.lat[other], timeline.lon[other])
    return np.asarray((km <= np.minimum(_VENUE_KM + _DRIFT_KM_PER_HOUR * hours, _CITY_KM)).mean(axis=1) >= 0.5)


def _closest_in_time(seconds: Floats, members: _Members, segment: Ints, when: Floats) -> Ints:
    # Complex numbers sort by their real part first, so one search serves all segments.
    keys = np.repeat(np.arange(len(members.counts)), members.counts) + 1j * seconds[members.indices]
    found = np.searchsorted(keys, segment + 1j * when)
    first, last = members.starts[segment], members.starts[segment] + members.counts[segment] - 1
    before, after = (members.indices[np.clip(at, first, last)] for at in (found - 1, found))
    closest: Ints = np.where(when - seconds[before] <= seconds[after] - when, before, after)
    return closest
