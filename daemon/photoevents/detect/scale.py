"""Choosing one level of the boundary tree for a whole library (Cooper et al. 2003, Alg. 3, steps 3 and 4).

All owners share the level. Sums are exact, so the order of the owners can't change the choice.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from photoevents.detect.confidence import block_means, confidence
from photoevents.detect.timeline import Levels, Timeline

Tracks = Mapping[int, Timeline]
Trees = Mapping[int, Levels]


def summed_confidence(tracks: Tracks, levels: Trees, scales_seconds: Sequence[float]) -> tuple[float, ...]:
    """Eq. 8 as printed at each scale, added over the owners. More segments nearly always score higher."""
    return tuple(
        math.fsum(confidence(track.seconds, levels[owner] <= level, scale) for owner, track in tracks.items())
        for level, scale in enumerate(scales_seconds)
    )


def mean_confidence(tracks: Tracks, levels: Trees, scales_seconds: Sequence[float]) -> tuple[float, ...]:
    """The mean of Eq. 8's first term less the mean of its second, at each scale."""
    scores = []
    for level, scale in enumerate(scales_seconds):
        blocks = [block_means(t.seconds, levels[owner] <= level, scale) for owner, t in tracks.items()]
        within = math.fsum(w.sum() for w, _ in blocks) / max(sum(len(w) for w, _ in blocks), 1)
        between = math.fsum(b.sum() for _, b in blocks) / max(sum(len(b) for _, b in blocks), 1)
        scores.append(within - between)
    return tuple(scores)


def steady_level(scores: Sequence[float], *, coarsest: int, finest: int) -> int:
    """The best level within bounds."""
    return coarsest + int(np.argmax(scores[coarsest : finest + 1]))
