"""Merging owners' clusters by a weighted vote (Manchon and Giro-i-Nieto 2013, method 1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from photoevents.detect.labels import UNLABELLED, Example
from photoevents.detect.social import Clusters, Distances
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline

PLACE_WEIGHT, TAGS_WEIGHT, OWNER_WEIGHT = 0.2, 0.2, 0.4
MERGE_ABOVE = 0.3


@dataclass(frozen=True, kw_only=True)
class SocialVote:
    """Merge two clusters if ``0.2 [near] + 0.2 [alike in tags] + 0.4 [same owner] > 0.3``.

    So one owner's clusters merge whenever fewer than 15 others lie between them. That suits a photo
    site with thousands of owners, and makes one event of one person's whole timeline.

    Parameters
    ----------
    near_km, tag_distance
        The greatest distance, and the greatest 1 less Jaccard index, that win a vote. The paper learns
        them and prints neither, so the defaults are guesses; `fit` replaces them.
    """

    near_km: float = 1.0
    tag_distance: float = 0.8

    def votes(self, apart: Distances) -> Floats:
        near, alike = apart.km <= self.near_km, apart.tags <= self.tag_distance
        return np.asarray(PLACE_WEIGHT * near + TAGS_WEIGHT * alike + OWNER_WEIGHT * apart.same_owner)

    def detect(self, timeline: Timeline) -> Ints:
        clusters = Clusters.of(timeline)
        return clusters.merged(self.votes(clusters.apart) > MERGE_ABOVE)

    def fit(self, examples: Sequence[Example]) -> Self:
        """Choose each threshold alone, as the paper does: the one that best tells pairs of one event."""
        km, tags, same = map(np.concatenate, zip(*map(_labelled_pairs, examples), strict=True))
        return replace(
            self,
            near_km=_best_threshold(km, same, self.near_km),
            tag_distance=_best_threshold(tags, same, self.tag_distance),
        )


def _labelled_pairs(example: Example) -> tuple[Floats, Floats, Bools]:
    """The distances of each pair of clusters, and whether most of their photos are of one event."""
    clusters = Clusters.of(example.timeline)
    (cluster, event), photos = np.unique([clusters.of_photo, example.labels], axis=1, return_counts=True)
    order = np.lexsort((-photos, cluster))
    commonest = event[order][np.searchsorted(cluster[order], np.arange(clusters.count))]
    first, second = commonest[clusters.first], commonest[clusters.second]
    known = (first != UNLABELLED) | (second != UNLABELLED)
    return clusters.apart.km[known], clusters.apart.tags[known], (first == second)[known]


def _best_threshold(distances: Floats, same: Bools, otherwise: float) -> float:
    """The threshold with the highest F1 over the pairs, halfway to the next distance that was seen."""
    known = ~np.isnan(distances)
    if not same[known].any():
        return otherwise
    values, inverse, counts = np.unique(distances[known], return_inverse=True, return_counts=True)
    right = np.cumsum(np.bincount(inverse, same[known]))
    best = int((right / (np.cumsum(counts) + right[-1])).argmax())
    return float(values[best : best + 2].mean())
