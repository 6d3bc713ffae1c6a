"""PhotoTOC's local threshold (Platt, Czerwinski and Field 2003, as Manchon and Giro-i-Nieto give it)."""

import math
from dataclasses import dataclass

import numpy as np

from photoevents.detect.labels import cut_at
from photoevents.detect.timeline import Ints, Timeline


@dataclass(frozen=True, kw_only=True)
class PhotoToc:
    """Cut at gap ``g[i]`` where ``log g[i] >= K + mean(log g[i - d], ..., log g[i + d])``.

    A gap counts as at least 1 second, so that it has a logarithm. Near the ends, the mean is over the
    gaps that exist. The original goes on to split large events by colour; this doesn't.

    Parameters
    ----------
    ratio, half_window
        ``exp(K)`` and d. The defaults are the paper's.
    granularity
        Each step up halves the ratio.

    Examples
    --------
    >>> PhotoToc().detect(Timeline.from_seconds([0, 10, 20, 9000, 9010])).tolist()
    [0, 0, 0, 1, 1]
    """

    ratio: float = 17
    half_window: int = 10
    granularity: float = 0.0

    def detect(self, timeline: Timeline) -> Ints:
        logs = np.log(np.maximum(np.diff(timeline.seconds), 1))
        sums = np.append(0, np.cumsum(logs))
        gaps = np.arange(len(logs))
        start = np.maximum(gaps - self.half_window, 0)
        stop = np.minimum(gaps + self.half_window + 1, len(logs))
        means = (sums[stop] - sums[start]) / (stop - start)
        return cut_at(timeline, logs >= math.log(self.ratio / 2**self.granularity) + means)
