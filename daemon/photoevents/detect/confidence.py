"""How well a set of boundaries fits the photos (Cooper et al. 2003, Eq. 8), exactly and in linear time.

The paper calls this step quadratic. Over sorted times the exponential factorises, so one running sum
gives every block of the similarity matrix. Segments are half-open, so that each photo counts once.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from photoevents.detect.novelty import time_similarity
from photoevents.detect.timeline import Bools, Floats, Levels, Timeline, run_starts


def block_means(seconds: Floats, cuts: Bools, scale_seconds: float) -> tuple[Floats, Floats]:
    """The terms of Eq. 8: the mean similarity within each segment, and between each two neighbours.

    With ``r[i]`` the sum of photo i's similarities to itself and to the earlier photos of its segment,
    a segment of m photos sums to ``2 * sum(r) - m``. Two neighbours sum to ``A * B * exp(-gap / K)``,
    where A is the left one's last ``r`` and B sums the right one's similarities to its first photo.

    Parameters
    ----------
    seconds : float64, shape (n,)
        Sorted times.
    cuts : bool, shape (n - 1,)
        The boundaries, which make s segments.

    Returns
    -------
    within : float64, shape (s,)
    between : float64, shape (s - 1,)
    """
    if not len(seconds):
        return np.zeros(0), np.zeros(0)
    starts = run_starts(cuts)
    sizes = np.diff(starts, append=len(seconds))
    steps = time_similarity(np.diff(seconds, prepend=seconds[0]), scale_seconds)
    across = steps[starts[1:]]
    steps[starts] = 0
    running = _recurrence(steps, np.ones(len(seconds)))
    to_first = time_similarity(seconds - np.repeat(seconds[starts], sizes), scale_seconds)
    within = (2 * np.add.reduceat(running, starts) - sizes) / sizes**2
    between = running[starts[1:] - 1] * np.add.reduceat(to_first, starts)[1:] * across
    return within, between / (sizes[:-1] * sizes[1:])


def confidence(seconds: Floats, cuts: Bools, scale_seconds: float) -> float:
    """Eq. 8 as printed: the sum of the means within segments, less the sum of those between neighbours.

    Examples
    --------
    >>> round(confidence(np.array([0.0, 0.0, 1e6, 1e6]), np.array([False, True, False]), 3600), 6)
    2.0
    """
    within, between = block_means(seconds, cuts, scale_seconds)
    return float(within.sum() - between.sum())


def summed_confidence(
    tracks: Mapping[int, Timeline], levels: Mapping[int, Levels], scales_seconds: Sequence[float]
) -> tuple[float, ...]:
    """Eq. 8 as printed at each scale, added over the owners."""
    return tuple(
        math.fsum(confidence(track.seconds, levels[owner] <= level, scale) for owner, track in tracks.items())
        for level, scale in enumerate(scales_seconds)
    )


def _recurrence(factors: Floats, terms: Floats) -> Floats:
    """Solve ``r[i] = terms[i] + factors[i] * r[i - 1]`` in linear work, by folding neighbours into pairs."""
    if len(terms) < 2:
        return terms
    odd = _recurrence(factors[1::2] * factors[:-1:2], terms[1::2] + factors[1::2] * terms[:-1:2])
    result = terms.copy()
    result[1::2] = odd
    result[2::2] += factors[2::2] * odd[: (len(terms) - 1) // 2]
    return result
