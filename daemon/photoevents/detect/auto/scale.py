"""Choosing a level of the boundary tree (Cooper et al. 2003, Alg. 3, steps 3 and 4).

As printed, the choice is the highest Eq. 8. That is a sum over segments, so it nearly always picks the
finest scale. `Evidence` takes means instead, and bounds and steadies the choice. All owners share the
level, and their order can't change it.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from photoevents.detect.confidence import block_means
from photoevents.detect.timeline import Floats, Ints, Levels, distinct
from photoevents.times import DAY, HOUR

MONTH_SECONDS = 30 * DAY
SCALES_SECONDS = tuple(float(HOUR * 2**power) for power in range(11, -1, -1))
"""Twelve scales, halving from 85 days to 1 hour."""

COARSEST_LEVEL, FINEST_LEVEL = SCALES_SECONDS.index(256 * HOUR), SCALES_SECONDS.index(16 * HOUR)
"""The bounds of the choice: a coarser scale joins whole seasons, and a finer one parts single days."""

SLACK = 0.09
"""How far below the best confidence the chosen scale may be. Set on the labelled timelines.

Confidence is nearly flat around its maximum, which therefore jumps as photos arrive. The coarsest scale
that comes close to it lies on a slope, and moves slowly.
"""

# The library's level changes only when the evidence passes the slack by this much.
_MARGIN = 0.01
# A scale can't be judged on a timeline that isn't several times as long.
_SCALES_PER_TIMELINE = 8


@dataclass(frozen=True)
class Evidence:
    """The terms of Eq. 8 at each of `SCALES_SECONDS`, for each of the p months that hold photos.

    Attributes
    ----------
    months : int64, shape (p,)
        Periods of 30 days, numbered from 1970, in order.
    terms : float64, shape (4, scales, p)
        The sum of the means within segments and their number, then the same between neighbours.
    covered_seconds : float64, shape (p,)
        The length of the timeline, with no gap counted for more than a month.
    """

    months: Ints
    terms: Floats
    covered_seconds: Floats

    @classmethod
    def of(cls, seconds: Floats, levels: Levels) -> Evidence:
        """The evidence of one track that isn't empty. A segment counts in the month where it begins."""
        months, month_of = np.unique(np.floor(seconds / MONTH_SECONDS).astype(np.int64), return_inverse=True)
        terms = np.zeros((4, len(SCALES_SECONDS), len(months)))
        for level, scale in enumerate(SCALES_SECONDS):
            cuts = levels <= level
            within, between = block_means(seconds, cuts, scale)
            begins = month_of[np.append(True, cuts)]
            sums = ((begins, within), (begins, None), (begins[1:], between), (begins[1:], None))
            terms[:, level] = [np.bincount(month, values, len(months)) for month, values in sums]
        covered = np.bincount(month_of[1:], np.minimum(np.diff(seconds), MONTH_SECONDS), len(months))
        return cls(months, terms, covered.astype(np.float64))

    @classmethod
    def pooled(cls, tracks: Collection[Evidence]) -> Evidence:
        """The evidence of all owners together. With none, it is one empty month."""
        months = distinct(np.concatenate([track.months for track in tracks] or [np.zeros(1, np.int64)]))
        terms, covered = np.zeros((4, len(SCALES_SECONDS), len(months))), np.zeros(len(months))
        # Sums of floats depend on their order, which therefore must not come from the owners' numbers.
        for track in sorted(tracks, key=lambda track: track.terms.tobytes()):
            at = np.searchsorted(months, track.months)
            terms[:, :, at] += track.terms
            covered[at] = np.maximum(covered[at], track.covered_seconds)
        return cls(months, terms, covered)

    def so_far(self) -> Evidence:
        """For each month, the evidence of it and of all before it."""
        return Evidence(self.months, self.terms.cumsum(axis=2), self.covered_seconds.cumsum())

    def around(self, reach_months: int) -> Evidence:
        """For each month, the evidence of it and of so many months on each side."""
        first = np.searchsorted(self.months, self.months - reach_months)
        last = np.searchsorted(self.months, self.months + reach_months, side="right") - 1
        totals = self.so_far()
        terms = totals.terms[:, :, last] - (totals.terms - self.terms)[:, :, first]
        covered = totals.covered_seconds[last] - (totals.covered_seconds - self.covered_seconds)[first]
        return Evidence(self.months, terms, covered)

    def segments(self, level: int) -> Floats:
        """How many segments each month has at a level."""
        return np.asarray(self.terms[1, level])

    def confidence(self) -> Floats:
        """The mean of Eq. 8's first term less the mean of its second, shape (scales, p).

        It is shrunk as if by one more segment that scores nothing. Otherwise a scale that left the
        timeline in one piece would score nearly 1.
        """
        within, segments, between, neighbours = self.terms
        difference = within / np.maximum(segments, 1) - between / np.maximum(neighbours, 1)
        return np.asarray(difference * segments / (segments + 1))

    def levels(self, *, slack: float = SLACK) -> Ints:
        """For each month, the coarsest scale within bounds whose confidence is near the best."""
        scores = self.confidence()[COARSEST_LEVEL:]
        scales = np.array(SCALES_SECONDS[COARSEST_LEVEL:])[:, None]
        good = scores >= scores.max(axis=0) - slack
        good &= scales * _SCALES_PER_TIMELINE <= self.covered_seconds
        good[FINEST_LEVEL - COARSEST_LEVEL] = True
        return np.asarray(COARSEST_LEVEL + good.argmax(axis=0))

    def steady_level(self) -> int:
        """The level of the whole timeline.

        The timeline is replayed month by month, and the level moves only when the evidence so far is
        against it by a margin. That is hysteresis, with no memory of any earlier choice.
        """
        totals = self.so_far()
        lenient, strict = totals.levels(slack=SLACK + _MARGIN), totals.levels(slack=SLACK - _MARGIN)
        level = FINEST_LEVEL
        for coarsest, finest in zip(lenient, strict, strict=True):
            level = min(max(level, coarsest), finest)
        return int(level)
