"""The boundary tree (Cooper et al. 2003, Alg. 3, step 2).

Finer scales inherit the boundaries of coarser ones, so the whole tree is one small integer for each
gap: the coarsest level at which it is a boundary. The boundaries at level ``k`` are ``levels <= k``.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from photoevents.detect.novelty import HALF_WIDTH, novelty
from photoevents.detect.timeline import Bools, Floats, Levels

PEAK_THRESHOLD = 0.5
"""Half the novelty of a perfect boundary. The paper thresholds its peaks but gives no figure."""

REACH_PHOTOS = HALF_WIDTH
"""A gap's level depends on its own two photos and on this many more on each side."""

# Long timelines are worked in blocks that fit the processor's cache.
_BLOCK_GAPS = 1 << 14


def peaks(scores: Floats, *, threshold: float = PEAK_THRESHOLD) -> Bools:
    """Local maxima above a threshold. A plateau peaks at its first gap, and an end can be a peak.

    Examples
    --------
    >>> peaks(np.array([0.9, 0.2, 0.3, 0.2, 0.7, 0.7])).tolist()
    [True, False, False, False, True, False]
    """
    found = scores > threshold
    found[1:] &= scores[1:] > scores[:-1]
    found[:-1] &= scores[:-1] >= scores[1:]
    return found


def levels_from_novelty(novelties: Iterable[Floats], seconds: Floats, *, threshold: float = PEAK_THRESHOLD) -> Levels:
    """The tree from any novelty scores, given coarsest first, each of shape (n - 1,).

    Returns
    -------
    int8, shape (n - 1,)
        The coarsest level at which each gap is a peak, or the number of scales where it never is.
        A gap of 0 seconds never is, since the order of its two photos means nothing.
    """
    lasts = np.diff(seconds) > 0
    unclaimed = np.ones(len(lasts), dtype=np.bool_)
    levels = np.zeros(len(lasts), dtype=np.int8)
    for scores in novelties:
        unclaimed &= ~(peaks(scores, threshold=threshold) & lasts)
        levels += unclaimed
    return levels


def time_levels(seconds: Floats, scales_seconds: Sequence[float], *, threshold: float = PEAK_THRESHOLD) -> Levels:
    """The tree of sorted times, with the scales given coarsest first. See `levels_from_novelty`."""
    levels = np.empty(max(len(seconds) - 1, 0), dtype=np.int8)
    for start in range(0, len(levels), _BLOCK_GAPS):
        first = max(start - REACH_PHOTOS, 0)
        block = seconds[first : start + _BLOCK_GAPS + 1 + REACH_PHOTOS]
        found = levels_from_novelty((novelty(block, k) for k in scales_seconds), block, threshold=threshold)
        levels[start : start + _BLOCK_GAPS] = found[start - first :][:_BLOCK_GAPS]
    return levels
