"""Scale-space analysis of the timestamps (Cooper et al. 2003, Eq. 7 and Alg. 2)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from photoevents.detect.labels import cut_at
from photoevents.detect.timeline import Floats, Ints, Timeline
from photoevents.detect.tree import peaks
from photoevents.times import DAY

HALF_EXTENT = 10
"""The paper's L: the filter has 2L + 1 taps."""


def smoothed_gaps(gaps: Floats, sigma: float) -> Floats:
    """The first difference of Eq. 7, the times filtered by a Gaussian.

    ``T(i) = sum over j of t(i - j) exp(-j^2 / 2 sigma^2) / sqrt(2 pi sigma^2)``

    Filtering and differencing commute, so the gaps are filtered, which keeps more digits. The ends are
    padded by repeating the first and the last time.

    Parameters
    ----------
    gaps : float64, shape (n - 1,)
        At least one.
    sigma
        In photos.
    """
    taps = np.exp(-0.5 * (np.arange(-HALF_EXTENT, HALF_EXTENT + 1) / sigma) ** 2)
    return np.convolve(np.pad(gaps, HALF_EXTENT), taps / (sigma * math.sqrt(2 * math.pi)), mode="valid")


@dataclass(frozen=True, kw_only=True)
class ScaleSpace:
    """Find peaks in the smoothed gaps at each scale, and trace them from coarse to fine.

    Smoothing shifts a peak, so at each finer scale it moves to the highest point within the coarser
    sigma, and at last to the longest gap there.

    Parameters
    ----------
    sigmas
        In photos, coarsest first. The paper gives none; the largest here still fits the filter.
    threshold_seconds
        The least height of a peak. The paper tunes it for each collection; the default is a guess.
    granularity
        Each step up halves the threshold.

    Examples
    --------
    >>> ScaleSpace().detect(Timeline.from_seconds([0, 60, 900_000, 900_060])).tolist()
    [0, 0, 1, 1]
    """

    sigmas: tuple[float, ...] = (4.0, 2.0, 1.0, 0.5)
    threshold_seconds: float = DAY
    granularity: float = 0.0

    def detect(self, timeline: Timeline) -> Ints:
        gaps = np.diff(timeline.seconds)
        cuts = np.zeros(len(gaps), dtype=np.bool_)
        if len(gaps):
            cuts[self._boundaries(gaps)] = True
        return cut_at(timeline, cuts)

    def _boundaries(self, gaps: Floats) -> Ints:
        found, reach = np.zeros(0, dtype=np.int64), 0
        for sigma in self.sigmas:
            signal = smoothed_gaps(gaps, sigma)
            new = np.flatnonzero(peaks(signal, threshold=self.threshold_seconds / 2**self.granularity))
            found, reach = np.union1d(_traced(found, signal, reach), new), math.ceil(sigma)
        return _traced(found, gaps, reach)


def _traced(places: Ints, signal: Floats, reach: int) -> Ints:
    windows = sliding_window_view(np.pad(signal, reach, constant_values=-np.inf), 2 * reach + 1)
    return np.asarray(places + windows[places].argmax(axis=1) - reach)
