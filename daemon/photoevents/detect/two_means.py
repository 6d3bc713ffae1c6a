"""Two-class k-means on the gaps (Loui and Savakis, as Cooper et al. 2003 describe it in section 2)."""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.labels import cut_at
from photoevents.detect.timeline import Floats, Ints, Timeline


@dataclass(frozen=True, kw_only=True)
class TwoMeans:
    """Part the gaps into two classes with the least squared error, and cut at those of the longer class.

    In one dimension the best classes lie on either side of a threshold, so every threshold is tried.
    That gives the exact optimum, where the usual iteration depends on its start. The original's second
    pass, on the pictures' content, is left out.

    Examples
    --------
    >>> TwoMeans().detect(Timeline.from_seconds([0, 1, 101, 103, 193])).tolist()
    [0, 0, 1, 1, 2]
    """

    def detect(self, timeline: Timeline) -> Ints:
        gaps = np.diff(timeline.seconds)
        return cut_at(timeline, gaps > _longest_short_gap(np.sort(gaps)))


def _longest_short_gap(ranked: Floats) -> float:
    if len(ranked) < 2:
        return np.inf
    # The error within the classes is least where the variance between them is greatest.
    short = np.arange(1.0, len(ranked))
    between = np.cumsum(ranked - ranked.mean())[:-1] ** 2 / (short * (len(ranked) - short))
    return float(ranked[between.argmax()])
