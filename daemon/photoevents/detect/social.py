"""What both methods of Manchon and Giro-i-Nieto 2013 share: each owner's clusters, and their distances."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from photoevents.detect.geo import distance_km
from photoevents.detect.labels import linked_groups, renumber
from photoevents.detect.phototoc import PhotoToc
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline

FIRST_PASS = PhotoToc(ratio=150, half_window=40)
"""The paper's K and d, which it tuned on the MediaEval training set."""

FOLLOWERS = 15
"""How many later clusters each one is compared with."""


class Distances(NamedTuple):
    """How far apart pairs of photos or clusters are. NaN where either has no place, or no tags."""

    seconds: Floats
    km: Floats
    tags: Floats  # 1 less the Jaccard index
    same_owner: Bools


def distances(timeline: Timeline, first: Ints, second: Ints) -> Distances:
    owner = np.zeros(len(timeline), dtype=np.int64) if timeline.owner is None else timeline.owner
    return Distances(
        np.abs(timeline.seconds[first] - timeline.seconds[second]),
        distance_km(timeline.lat[first], timeline.lon[first], timeline.lat[second], timeline.lon[second]),
        np.full(len(first), np.nan) if timeline.tags is None else _jaccard_distances(timeline.tags, first, second),
        owner[first] == owner[second],
    )


@dataclass(frozen=True, eq=False)
class Clusters:
    """The paper's over-segmentation (section 3.1), and the pairs of clusters that may merge (section 3.2).

    Attributes
    ----------
    of_photo : int64, shape (n,)
        Each photo's cluster. Clusters are numbered in order of their mean time.
    first, second : int64, shape (p,)
        Each cluster beside each of the next 15.
    apart
        The distances of those pairs, by mean time, mean place and all their photos' tags.
    """

    of_photo: Ints
    count: int
    first: Ints
    second: Ints
    apart: Distances

    @classmethod
    def of(cls, timeline: Timeline) -> Clusters:
        of_photo = _segments(timeline)
        means = np.bincount(of_photo, timeline.seconds) / np.bincount(of_photo)
        of_photo = np.argsort(np.argsort(means, kind="stable"))[of_photo]
        first = np.repeat(np.arange(len(means)), FOLLOWERS)
        second = first + np.tile(np.arange(1, FOLLOWERS + 1), len(means))
        first, second = first[second < len(means)], second[second < len(means)]
        return cls(of_photo, len(means), first, second, distances(_summaries(timeline, of_photo), first, second))

    def merged(self, merge: Bools) -> Ints:
        """Each photo's event, once the chosen pairs are merged."""
        return renumber(linked_groups(self.count, self.first[merge], self.second[merge])[self.of_photo])


def _segments(timeline: Timeline) -> Ints:
    """Segment each owner's photos alone.

    A photo dated at its upload has lost its real time, and the paper leaves it out. Here it shapes no
    boundary, but still needs an event: it joins the owner's last cluster before it.
    """
    labels, used = np.zeros(len(timeline), dtype=np.int64), 0
    trusted = np.ones(len(timeline), np.bool_) if timeline.uploaded is None else timeline.seconds != timeline.uploaded
    for _, photos in timeline.by_owner():
        seconds = timeline.seconds[photos[trusted[photos]] if trusted[photos].any() else photos]
        starts = seconds[1:][np.diff(FIRST_PASS.detect(Timeline.from_seconds(seconds))) > 0]
        labels[photos] = used + np.searchsorted(starts, timeline.seconds[photos], side="right")
        used += len(starts) + 1
    return labels


def _summaries(timeline: Timeline, of_photo: Ints) -> Timeline:
    """One entry for each cluster, as if it were a photo."""
    sizes = np.bincount(of_photo)
    members = np.zeros(len(sizes), dtype=np.int64)
    members[of_photo] = np.arange(len(timeline))
    return Timeline(
        np.bincount(of_photo, timeline.seconds) / sizes,
        *_mean_positions(timeline, of_photo),
        owner=None if timeline.owner is None else timeline.owner[members],
        tags=None if timeline.tags is None else _pooled(timeline.tags, of_photo, len(sizes)),
    )


def _mean_positions(timeline: Timeline, of_photo: Ints) -> tuple[Floats, Floats]:
    """Averaged as directions from the Earth's centre, which is right at the date line too."""
    north, east = np.radians(timeline.lat), np.radians(timeline.lon)
    directions = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    x, y, z = (np.bincount(of_photo, np.nan_to_num(axis)) for axis in directions)
    unknown = np.where(np.bincount(of_photo, np.isfinite(north + east)) > 0, 0, np.nan)
    return np.degrees(np.arctan2(z, np.hypot(x, y))) + unknown, np.degrees(np.arctan2(y, x)) + unknown


def _pooled(tags: Sequence[frozenset[str]], of_photo: Ints, count: int) -> list[frozenset[str]]:
    pools: list[set[str]] = [set() for _ in range(count)]
    for cluster, words in zip(of_photo.tolist(), tags, strict=True):
        pools[cluster] |= words
    return [frozenset(pool) for pool in pools]


def _jaccard_distances(tags: Sequence[frozenset[str]], first: Ints, second: Ints) -> Floats:
    sizes = np.array([len(words) for words in tags], dtype=np.float64)
    sizes[sizes == 0] = np.nan
    common = np.array([len(tags[a] & tags[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)])
    return np.asarray(1 - common / (sizes[first] + sizes[second] - common))
