"""How one person photographs, month by month.

Ten photos are an outing for one person and an ordinary Tuesday for another. And one library can hold
years of holidays from a camera, then years of daily life from a phone, which no one scale fits.
"""

from collections.abc import Sequence

import numpy as np

from photoevents.detect.auto.bouts import day_of, new_moments, run_starts
from photoevents.detect.auto.scale import FINEST_LEVEL, MONTH_SECONDS, Evidence
from photoevents.detect.incremental import Habit
from photoevents.detect.timeline import Floats, Ints
from photoevents.times import DAY

# The ordinary day is the median of this many days on each side, so a long journey doesn't become it.
_ORDINARY_DAYS = 75
# A shorter timeline is padded with empty days, since it may be nothing but one holiday.
_LEAST_DAYS = 44
# A period has its own scale only if this many months on each side point this many levels away.
_SCALE_MONTHS, _LEAST_SHIFT = 6, 2
# Those months must hold this many of the finest segments, or cover this much time.
_LEAST_SEGMENTS, _LEAST_COVERED_SECONDS = 30, 9 * MONTH_SECONDS


def find_habits(seconds: Floats, evidence: Evidence, level: int) -> tuple[Habit, ...]:
    """One track's habits in time order, from its evidence by month and the library's level."""
    months = evidence.months
    ordinary = _ordinary_weights(seconds, months)
    found = np.column_stack((ordinary, _level_shifts(evidence, ordinary, level)))
    changes = run_starts(np.count_nonzero(np.diff(found, axis=0), axis=1) > 0)
    return tuple(Habit(float(months[m] * MONTH_SECONDS), *found[m].tolist()) for m in changes)


def habits_at(habits: Sequence[Habit], seconds: Floats) -> tuple[Ints, Ints]:
    """The ordinary weight and the level shift at each time. Both are 0 where no habit is known."""
    known = habits or [Habit(0.0)]
    which = np.searchsorted([habit.since_seconds for habit in known[1:]], seconds, side="right")
    weights, shifts = np.array([(habit.ordinary_weight, habit.level_shift) for habit in known]).T
    return weights[which], shifts[which]


def _ordinary_weights(seconds: Floats, months: Ints) -> Ints:
    day = day_of(seconds)
    starts = run_starts(np.diff(day) > 0)
    days, weights = day[starts], np.add.reduceat(1 + new_moments(seconds), starts)
    middles = (months * MONTH_SECONDS + MONTH_SECONDS // 2) // DAY
    lows = np.searchsorted(days, middles - _ORDINARY_DAYS)
    highs = np.searchsorted(days, middles + _ORDINARY_DAYS)
    # The median has half of the window's days above it, so only the days with photos need sorting.
    halves = np.maximum(days[highs - 1] - days[lows] + 1, _LEAST_DAYS) // 2
    ordinary = np.zeros(len(months), dtype=np.int64)
    for month in np.flatnonzero(highs - lows > halves):
        ordinary[month] = np.sort(weights[lows[month] : highs[month]])[-halves[month] - 1]
    return ordinary


def _level_shifts(evidence: Evidence, ordinary: Ints, level: int) -> Ints:
    """The library's level can be far out for a period: years of daily photos count as one coarse segment."""
    around = evidence.around(_SCALE_MONTHS)
    daily = ordinary > 0
    shifts = np.where(daily, FINEST_LEVEL, around.levels()) - level
    ample = around.segments(FINEST_LEVEL) >= _LEAST_SEGMENTS
    ample |= around.covered_seconds >= _LEAST_COVERED_SECONDS
    return np.where(daily | (ample & (np.abs(shifts) >= _LEAST_SHIFT)), shifts, 0)
