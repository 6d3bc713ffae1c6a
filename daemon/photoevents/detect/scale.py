"""Choosing a level of the boundary tree (Cooper et al. 2003, Alg. 3, steps 3 and 4).

As printed, the choice is the highest Eq. 8. That is a sum over segments, so it nearly always picks the
finest scale. `Evidence` takes means instead, and bounds and steadies the choice. All owners share the
level, and sums over them are exact, so their order can't change it.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from photoevents.detect.confidence import block_means, confidence
from photoevents.detect.timeline import Floats, Ints, Levels, Timeline
from photoevents.times import DAY, HOUR

MONTH_SECONDS = 30 * DAY
SCALES_SECONDS = tuple(float(HOUR * 2**power) for power in range(11, -1, -1))
"""Twelve scales, halving from 85 days to 1 hour."""

COARSEST_LEVEL, FINEST_LEVEL = SCALES_SECONDS.index(256 * HOUR), SCALES_SECONDS.index(16 * HOUR)
"""The bounds of the choice: a coarser scale joins whole seasons, and a finer one parts single days."""

# Confidence is nearly flat around its maximum, which therefore jumps as photos arrive. The coarsest
# scale that comes this close to it lies on a slope, and moves slowly. Set on the labelled timelines.
_SLACK = 0.1
# A scale can't be judged on a timeline that isn't many times as long. A guess.
_SCALES_PER_TIMELINE = 24


def summed_confidence(
    tracks: Mapping[int, Timeline], levels: Mapping[int, Levels], scales_seconds: Sequence[float]
) -> tuple[float, ...]:
    """Eq. 8 as printed at each scale, added over the owners."""
    return tuple(
        math.fsum(confidence(track.seconds, levels[owner] <= level, scale) for owner, track in tracks.items())
        for level, scale in enumerate(scales_seconds)
    )


@dataclass(frozen=True)
class Evidence:
    """The terms of Eq. 8 at each of `SCALES_SECONDS`, summed over each of p periods.

    Attributes
    ----------
    terms : float64, shape (4, scales, p)
        The sum of the means within segments and their number, then the same between neighbours.
    covered_seconds : float64, shape (p,)
        The length of the timeline, with no gap counted for more than a month.
    """

    terms: Floats
    covered_seconds: Floats

    @classmethod
    def by_month(cls, seconds: Floats, levels: Levels, months: Ints) -> "Evidence":
        """The evidence of one track for each of `months_of` it. A segment counts where it begins."""
        month_of = np.searchsorted(months * MONTH_SECONDS, seconds, side="right") - 1
        terms = np.zeros((4, len(SCALES_SECONDS), len(months)))
        for level, scale in enumerate(SCALES_SECONDS):
            cuts = levels <= level
            within, between = block_means(seconds, cuts, scale)
            begins = month_of[np.append(True, cuts)]
            sums = ((begins, within), (begins, None), (begins[1:], between), (begins[1:], None))
            terms[:, level] = [np.bincount(month, values, len(months)) for month, values in sums]
        covered = np.bincount(month_of[1:], np.minimum(np.diff(seconds), MONTH_SECONDS), len(months))
        return cls(terms, covered.astype(np.float64))

    @classmethod
    def pooled(cls, tracks: Iterable["Evidence"]) -> "Evidence":
        """All tracks and periods as one period."""
        parts = list(tracks)
        totals = np.stack([np.zeros((4, len(SCALES_SECONDS))), *(part.terms.sum(axis=2) for part in parts)])
        covered = max((part.covered_seconds.sum() for part in parts), default=0.0)
        return cls(np.apply_along_axis(math.fsum, 0, totals)[:, :, None], np.array([covered]))

    def windows(self, starts: Ints, stops: Ints) -> "Evidence":
        """One period for each half-open range of these periods."""
        terms = np.cumsum(np.pad(self.terms, ((0, 0), (0, 0), (1, 0))), axis=2)
        covered = np.cumsum(np.append(0, self.covered_seconds))
        return Evidence(terms[:, :, stops] - terms[:, :, starts], covered[stops] - covered[starts])

    def confidence(self) -> Floats:
        """The mean of Eq. 8's first term less the mean of its second, shape (scales, p).

        Both count one more segment that scores nothing. Otherwise a scale that left the timeline in
        one piece would score nearly 1.
        """
        within, segments, between, neighbours = self.terms
        return np.asarray(
            (within / np.maximum(segments, 1) - between / np.maximum(neighbours, 1))
            * segments
            / (segments + 1)
        )

    def level(self) -> Ints:
        """For each period, the coarsest scale within bounds whose confidence is near the best."""
        scores = self.confidence()[COARSEST_LEVEL:]
        scales = np.array(SCALES_SECONDS[COARSEST_LEVEL:])[:, None]
        good = (scores >= scores.max(axis=0) - _SLACK) & (
            scales * _SCALES_PER_TIMELINE <= self.covered_seconds
        )
        good[FINEST_LEVEL - COARSEST_LEVEL] = True
        return np.asarray(COARSEST_LEVEL + good.argmax(axis=0))


def months_of(seconds: Floats) -> Ints:
    """The periods of 30 days that hold photos, numbered from 1970."""
    months = np.floor(seconds / MONTH_SECONDS).astype(np.int64)
    return months[np.diff(months, prepend=months[:1] - 1) > 0]
