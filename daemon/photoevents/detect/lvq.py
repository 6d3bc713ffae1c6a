"""Supervised detection by learning vector quantization (Cooper et al. 2003, Eq. 4, 5 and Alg. 1)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from photoevents.detect.labels import Example, cut_at, known_gaps
from photoevents.detect.novelty import novelty
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline
from photoevents.errors import BadInput
from photoevents.times import HOUR


class Codebook(NamedTuple):
    vectors: Floats  # shape (k, M), for M scales
    is_boundary: Bools  # shape (k,)

    def classify(self, features: Floats) -> Bools:
        """The class of the nearest vector to each row of `features`."""
        # |x - m|^2 less |x|^2, which is the same for every m.
        distances = features @ (-2 * self.vectors.T)
        distances += (self.vectors**2).sum(axis=1)
        return np.asarray(self.is_boundary[distances.argmin(axis=1)])

    def trained(self, samples: Floats, is_boundary: Bools, rate: float) -> Codebook:
        """Eq. 5 for each sample in turn: ``m += a (x - m)`` in the same class, and ``-=`` in the other.

        Only the nearest vector m moves. The step ``a`` falls evenly from `rate` towards 0.
        """
        vectors = self.vectors.copy()
        steps = np.linspace(rate, 0, len(samples), endpoint=False)
        for sample, kind, step in zip(samples, is_boundary, steps, strict=True):
            towards = sample - vectors
            nearest = (towards**2).sum(axis=1).argmin()
            vectors[nearest] += (step if self.is_boundary[nearest] == kind else -step) * towards[nearest]
        return Codebook(vectors, self.is_boundary)


@dataclass(frozen=True, kw_only=True, eq=False)
class Lvq:
    """Classify each gap as a boundary or not, by its novelty at every scale. Call `fit` first.

    The paper gives none of the figures below, so they are guesses.

    Parameters
    ----------
    scales_seconds
        The K of each feature.
    vectors_per_class
        The codebook starts as this many random samples of each class.
    steps, rate
        How many random samples it is trained on, and the first step's size.

    Examples
    --------
    >>> days = Timeline.from_seconds([day * 900_000 + minute * 60 for day in range(4) for minute in range(8)])
    >>> taught = Lvq().fit([Example(days, np.repeat(np.arange(4), 8))])
    >>> int(taught.detect(days).max()) + 1
    4
    """

    scales_seconds: tuple[float, ...] = tuple(HOUR * 4.0**k for k in range(6))
    vectors_per_class: int = 8
    steps: int = 10_000
    rate: float = 0.05
    seed: int = 0
    codebook: Codebook | None = None

    def features(self, timeline: Timeline) -> Floats:
        """Eq. 4, of shape (n - 1, M)."""
        return np.column_stack([novelty(timeline.seconds, scale) for scale in self.scales_seconds])

    def fit(self, examples: Sequence[Example]) -> Self:
        samples = np.concatenate([self.features(timeline)[known_gaps(labels)] for timeline, labels in examples])
        is_boundary = np.concatenate([(np.diff(labels) != 0)[known_gaps(labels)] for _, labels in examples])
        if is_boundary.all() or not is_boundary.any():
            raise BadInput("The method lvq can't learn from so few labels: it needs two events, with several photos.")
        random = np.random.default_rng(self.seed)
        classes = np.flatnonzero(is_boundary), np.flatnonzero(~is_boundary)
        first = np.concatenate([random.permutation(gaps)[: self.vectors_per_class] for gaps in classes])
        drawn = random.integers(len(samples), size=self.steps)
        start = Codebook(samples[first], is_boundary[first])
        return replace(self, codebook=start.trained(samples[drawn], is_boundary[drawn], self.rate))

    def detect(self, timeline: Timeline) -> Ints:
        if self.codebook is None:
            raise BadInput(
                "The method lvq must first learn from labelled photos. "
                "Pass --train with a CSV that has an `event` column, or with a tree of event folders."
            )
        return cut_at(timeline, self.codebook.classify(self.features(timeline)))
