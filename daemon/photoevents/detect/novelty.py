"""Novelty: how much the photos before a gap differ from those after it (Cooper et al. 2003, Eq. 2 and 3).

The similarity matrix is never built. A kernel of width ``w`` touches only its first ``w`` diagonals.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from photoevents.detect.timeline import Floats, Ints

HALF_WIDTH = 6
"""Photos on each side of a gap that the kernel sees: the paper's 12 x 12."""

# Products of smaller similarities would reach the subnormal floats, which are slow.
_LEAST_EXPONENT = -60.0


def checkerboard(half_width: int = HALF_WIDTH) -> Floats:
    """The Gaussian checkerboard kernel of the paper's Figure 5, scaled so that a perfect boundary scores 1.

    The paper gives no width for the taper. Its standard deviation here is ``half_width / 2``.

    Returns
    -------
    float64, shape (2 * half_width, 2 * half_width)
    """
    offsets = np.arange(-half_width, half_width) + 0.5
    taper = np.sign(offsets) * np.exp(-0.5 * (offsets / (half_width / 2)) ** 2)
    kernel = np.outer(taper, taper)
    return np.asarray(kernel / kernel[kernel > 0].sum())


def time_similarity(apart_seconds: Floats, scale_seconds: float) -> Floats:
    """Eq. 2, ``exp(-|ti - tj| / K)``, for each difference of times."""
    return np.exp(np.maximum(np.abs(apart_seconds) / -scale_seconds, _LEAST_EXPONENT))


def kernel_novelty(similarity: Callable[[Ints, Ints], Floats], count: int, *, half_width: int = HALF_WIDTH) -> Floats:
    """Eq. 3 for any symmetric similarity.

    Parameters
    ----------
    similarity
        Given two index arrays ``i`` and ``j`` of one length, the values ``S[i, j]``.
    count
        The number of photos, n.

    Returns
    -------
    float64, shape (n - 1,)
    """
    if count < 2:
        return np.zeros(0)
    photos = np.pad(np.arange(count), half_width - 1, mode="edge")
    diagonals = (similarity(photos[: len(photos) - d], photos[d:]) for d in range(2 * half_width))
    return _correlate(diagonals, checkerboard(half_width), count - 1)


def novelty(seconds: Floats, scale_seconds: float, *, half_width: int = HALF_WIDTH) -> Floats:
    """Eq. 3 with the time similarity of Eq. 2: ``v(i) = sum over l, m of S(i + l, i + m) g(l, m)``.

    The ends are padded by repeating the first and the last photo. Each value depends only on the
    ``half_width`` photos on each side of its gap.

    Parameters
    ----------
    seconds : float64, shape (n,)
        Sorted times.
    scale_seconds
        K, the time over which similarity falls to 1/e.

    Returns
    -------
    float64, shape (n - 1,)
        From 0, where nothing changes, to 1, between two tight and distant groups.

    Examples
    --------
    >>> novelty(np.array([0.0, 0.0, 1e6, 1e6]), 3600).round(2).tolist()
    [0.53, 1.0, 0.53]
    """
    if len(seconds) < 2:
        return np.zeros(0)
    steps = time_similarity(np.pad(np.diff(seconds), half_width - 1), scale_seconds)
    return _correlate(_time_diagonals(steps, 2 * half_width), checkerboard(half_width), len(seconds) - 1)


def _time_diagonals(steps: Floats, width: int) -> Iterator[Floats]:
    """Over sorted times the exponential factorises, so each diagonal follows from the one before."""
    diagonal = np.ones(len(steps) + 1)
    yield diagonal
    for distance in range(width - 1):
        diagonal = diagonal[:-1] * steps[distance:]
        yield diagonal


def _correlate(diagonals: Iterable[Floats], kernel: Floats, gaps: int) -> Floats:
    total = np.zeros(gaps)
    for distance, diagonal in enumerate(diagonals):
        weights = np.diagonal(kernel, distance)
        if distance:
            total += np.correlate(diagonal, 2 * weights)
        elif (diagonal == 1).all():
            total += weights.sum()
        else:
            total += np.correlate(diagonal, weights)
    return total
