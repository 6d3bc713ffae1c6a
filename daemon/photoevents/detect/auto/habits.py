"""How one person photographs, month by month.

Ten photos are an outing for one person and an ordinary Tuesday for another. And one library can hold
years of holidays from a camera, then years of daily life from a phone, which no one scale fits.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from photoevents.detect.auto.bouts import EVENT_PHOTOS, day_of, new_moments
from photoevents.detect.auto.scale import FINEST_LEVEL, MONTH_SECONDS, Evidence
from photoevents.detect.crowds import telling_photos
from photoevents.detect.incremental import Habit
from photoevents.detect.timeline import Bools, Floats, Ints, run_starts
from photoevents.times import DAY

# The ordinary day is the median of this many days on each side, so a long journey doesn't become it.
_ORDINARY_DAYS = 75
# A shorter timeline is padded with empty days, since it may be nothing but one holiday.
_LEAST_DAYS = 44
# A period has its own scale only if this many months on each side point this many levels away.
_SCALE_MONTHS, _LEAST_SHIFT = 6, 2
# Those months must hold this many of the finest segments, or cover this much time.
_LEAST_SEGMENTS, _LEAST_COVERED_SECONDS = 30, 9 * MONTH_SECONDS
# The share of snapshots is that among this many days with photos on each side, within five years.
_SHARE_DAYS, _SHARE_REACH_DAYS = 60, 5 * 365
# Daily photos are a way of life once this many days have some, within this many on each side.
_LASTING_DAYS, _LASTING_REACH_DAYS = 100, 150


def find_habits(seconds: Floats, evidence: Evidence, level: int) -> tuple[Habit, ...]:
    """One track's habits in time order, from its evidence by month and the library's level."""
    seconds, months = seconds[telling_photos(seconds)], evidence.months
    middles = (months * MONTH_SECONDS + MONTH_SECONDS // 2) // DAY
    day = day_of(seconds)
    starts = run_starts(np.diff(day) > 0)
    days, photos = day[starts], np.diff(starts, append=len(seconds))
    moments = np.add.reduceat(new_moments(seconds), starts, dtype=np.int64)
    ordinary = _ordinary_weights(days, photos + moments, middles)
    percent = _snapshot_percent(days, (photos < EVENT_PHOTOS) & (moments == 0), middles)
    lows, highs = np.searchsorted(days, [middles - _LASTING_REACH_DAYS, middles + _LASTING_REACH_DAYS])
    lasting = highs - lows >= _LASTING_DAYS
    columns = ordinary, _level_shifts(evidence, ordinary, level), percent, lasting  # the fields of `Habit`
    found = np.column_stack(columns)
    changes = run_starts(np.count_nonzero(np.diff(found, axis=0), axis=1) > 0)
    return tuple(Habit(float(months[m] * MONTH_SECONDS), *(column[m].item() for column in columns)) for m in changes)


class Habits(NamedTuple):
    """The fields of `Habit` at each of some times.

    Two months with photos on most days may be one journey. So they count as daily life, and full days count
    as ordinary, only at home or once they have lasted.
    """

    ordinary_weight: Ints
    level_shift: Ints
    snapshot_share: Floats
    daily_life: Bools


def habits_at(habits: Sequence[Habit], seconds: Floats, at_home: Bools) -> Habits:
    """The habit at each time. All is 0 where none is known."""
    known = habits or [Habit(0.0)]
    which = np.searchsorted([habit.since_seconds for habit in known[1:]], seconds, side="right")
    table = np.array([(h.ordinary_weight, h.level_shift, h.snapshot_percent, h.lasting) for h in known])
    weights, shifts, percent, lasting = table[which].T
    daily_life = (weights > 0) & ((lasting == 1) | at_home)
    ordinary = np.where(daily_life | (weights < EVENT_PHOTOS), weights, 0)
    return Habits(ordinary_weight=ordinary, level_shift=shifts, snapshot_share=percent / 100, daily_life=daily_life)


def _snapshot_percent(days: Ints, only_snapshots: Bools, middles: Ints) -> Ints:
    """In steps of 5, so that one more day seldom changes it."""
    nearest = np.searchsorted(days, middles)
    lows = np.maximum(nearest - _SHARE_DAYS, np.searchsorted(days, middles - _SHARE_REACH_DAYS))
    highs = np.minimum(nearest + _SHARE_DAYS, np.searchsorted(days, middles + _SHARE_REACH_DAYS))
    totals = np.append(0, np.cumsum(only_snapshots))
    return np.asarray(5 * np.round(20 * (totals[highs] - totals[lows]) / (highs - lows)), dtype=np.int64)


def _ordinary_weights(days: Ints, weights: Ints, middles: Ints) -> Ints:
    lows = np.searchsorted(days, middles - _ORDINARY_DAYS)
    highs = np.searchsorted(days, middles + _ORDINARY_DAYS)
    # The median has half of the window's days above it, so only the days with photos need sorting.
    halves = np.maximum(days[highs - 1] - days[lows] + 1, _LEAST_DAYS) // 2
    ordinary = np.zeros(len(middles), dtype=np.int64)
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
