"""A fixed gap, then outlying gaps within each cluster (after Graham et al. 2002).

The rule and its figure of 2.5 follow second-hand descriptions, and weren't checked against that paper.
"""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.labels import cut_at
from photoevents.detect.timeline import Floats, Ints, Timeline
from photoevents.times import DAY


@dataclass(frozen=True, kw_only=True)
class Adaptive:
    """Cut at long gaps, and then at each gap above ``Q3 + spread * (Q3 - Q1)`` of its cluster's gaps.

    Parameters
    ----------
    gap_seconds
        The first, fixed threshold. The default is a guess.
    spread
        How many interquartile ranges above the third quartile make an outlier.
    granularity
        Each step up halves both.

    Examples
    --------
    >>> Adaptive().detect(Timeline.from_seconds([0, 10, 20, 30, 900, 910])).tolist()
    [0, 0, 0, 0, 1, 1]
    """

    gap_seconds: float = DAY
    spread: float = 2.5
    granularity: float = 0.0

    def detect(self, timeline: Timeline) -> Ints:
        gaps, factor = np.diff(timeline.seconds), 2**self.granularity
        cuts = gaps > self.gap_seconds / factor
        inside = ~cuts
        lower, upper = _quartiles(gaps[inside], np.cumsum(cuts, dtype=np.int64)[inside])
        cuts[inside] = gaps[inside] > upper + self.spread / factor * (upper - lower)
        return cut_at(timeline, cuts)


def _quartiles(values: Floats, groups: Ints) -> tuple[Floats, Floats]:
    """For each value, the first and third quartile of its group, interpolated as `numpy.quantile` does."""
    _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
    ranked = values[np.lexsort((values, groups))]

    def quantile(share: float) -> Floats:
        rank = share * (sizes - 1)
        below, above = (ranked[starts + whole(rank).astype(np.int64)] for whole in (np.floor, np.ceil))
        return np.repeat(below + (above - below) * (rank % 1), sizes)

    return quantile(0.25), quantile(0.75)
