"""Merging owners' clusters by fused, normalised distances (Manchon and Giro-i-Nieto 2013, method 2)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtr

from photoevents.detect.labels import UNLABELLED, Example
from photoevents.detect.social import Clusters, Distances, distances
from photoevents.detect.timeline import Floats, Ints, Timeline
from photoevents.times import HOUR

WEIGHTS_WITH_PLACE = (0.06, 0.28, 0.22, 0.44)
WEIGHTS_WITHOUT_PLACE = (0.08, 0.0, 0.30, 0.60)
"""For time, place, tags and owner, from the paper's Table 1."""

MERGE_ABOVE = 0.5
TRAINING_PAIRS = 3000


class Normal(NamedTuple):
    """How one distance is distributed between two photos of one event."""

    mean: float
    deviation: float

    def similarity(self, distance: Floats) -> Floats:
        """``1 - Phi(z)``. An unknown distance is no evidence for a merge, so it gives 0."""
        return np.nan_to_num(ndtr((self.mean - distance) / self.deviation))

    def refitted(self, distance: Floats) -> Normal:
        """Fitted to the known distances. What they can't show stays as it was."""
        known = distance[~np.isnan(distance)]
        if not len(known):
            return self
        return Normal(float(known.mean()), float(known.std()) if np.ptp(known) else self.deviation)


_GUESSED_SECONDS, _GUESSED_KM, _GUESSED_TAGS = Normal(6 * HOUR, 12 * HOUR), Normal(1, 2), Normal(0.5, 0.3)


@dataclass(frozen=True, kw_only=True)
class SocialFused:
    """Merge two clusters if their weighted similarity in time, place, tags and owner is over 0.5.

    The owner alone weighs 0.6 where there is no place, so one person's timeline mostly becomes one event.

    Parameters
    ----------
    seconds, km, tags
        The distances within an event. The paper learns them and prints none, so the defaults are
        guesses; `fit` replaces them.
    """

    seconds: Normal = _GUESSED_SECONDS
    km: Normal = _GUESSED_KM
    tags: Normal = _GUESSED_TAGS
    seed: int = 0

    def fused(self, apart: Distances) -> Floats:
        similarities = [
            self.seconds.similarity(apart.seconds),
            self.km.similarity(apart.km),
            self.tags.similarity(apart.tags),
            apart.same_owner,
        ]
        weights = np.where(np.isnan(apart.km)[:, None], WEIGHTS_WITHOUT_PLACE, WEIGHTS_WITH_PLACE)
        return np.asarray((weights * np.column_stack(similarities)).sum(axis=1))

    def detect(self, timeline: Timeline) -> Ints:
        clusters = Clusters.of(timeline)
        return clusters.merged(self.fused(clusters.apart) > MERGE_ABOVE)

    def fit(self, examples: Sequence[Example]) -> Self:
        """Fit each distribution to 3,000 random pairs of photos of one event, shared among the examples."""
        random = np.random.default_rng(self.seed)
        count = -(-TRAINING_PAIRS // len(examples))
        found = [distances(timeline, *_same_event_pairs(labels, count, random)) for timeline, labels in examples]
        seconds, km, tags, _ = map(np.concatenate, zip(*found, strict=True))
        return replace(
            self,
            seconds=self.seconds.refitted(seconds),
            km=self.km.refitted(km),
            tags=self.tags.refitted(tags),
        )


def _same_event_pairs(labels: Ints, count: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Random photos, each with a random other photo of its event."""
    by_event = np.argsort(labels, kind="stable")
    ranked = labels[by_event]
    starts = np.searchsorted(ranked, ranked)
    sizes = np.searchsorted(ranked, ranked, side="right") - starts
    usable = np.flatnonzero((sizes > 1) & (ranked != UNLABELLED))
    if not len(usable):
        return usable, usable
    first = random.choice(usable, count)
    start, size = starts[first], sizes[first]
    return by_event[first], by_event[start + (first - start + random.integers(1, size)) % size]
