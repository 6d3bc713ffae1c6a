"""Reads a column of times, however they are spelled, as seconds on the wall clock.

The order of day, month and year is settled for the whole column, and never guessed. Each distinct date
and time of day is parsed once, which keeps a million rows quick.
"""

import math
import re
from datetime import date, datetime
from functools import lru_cache

import numpy as np

from photoevents.analysis.csv_layout import BadCell
from photoevents.analysis.csv_numbers import is_blank
from photoevents.detect.timeline import Floats
from photoevents.offsets import NearbyOffsets
from photoevents.times import DAY, HOUR, MINUTE

_DATE_ORDERS = ("dmy", "mdy", "ymd")

_EPOCH = datetime(1970, 1, 1)
_UTC = math.inf  # in place of an offset: the time is an instant, and its local time isn't recorded
_LONGEST = 80
_SPREADSHEET_EPOCH_DAYS = 25569  # 1970-01-01 as a spreadsheet counts days
_NOT_A_TIME = "is not a date and time. Write it as in 2026-08-14T09:30:00."
_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_FILLERS = re.compile(r"\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|at|of)\b|(?<=\d)(?:st|nd|rd|th)\b|[年月日]")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_PARTS = re.compile(r"\d+|[^\W\d_]+")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:[t_ -]?(\d\d)(\d\d)(\d\d)(.*))?")
_DATE_THEN_CLOCK = re.compile(r"(.{5,}?)[t_ ](\d\d?(?:[:h]\d\d|\.\d\d(?:\.\d\d)?(?![.\d])| ?[ap]\.?m).*)")
_YEAR_LAST = re.compile(r"(.*) (\d\d:\d\d:\d\d(?: [a-z]+)?) (\d{4})")
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:[.,]\d+)?))?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?P<zone>[a-z]{1,5})? ?(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
)

type Reading = tuple[str, float, float]  # a date still to be read, seconds to add to it, and the offset or NaN


def read_times(cells: list[str], date_order: str | None = None) -> Floats:
    """Seconds on the wall clock, NaN for a blank cell. `date_order` is "dmy", "mdy" or "ymd"."""
    try:
        return np.array([_plain_iso(cell) for cell in cells], dtype=np.float64)
    except ValueError:
        pass
    dates, seconds, offsets = zip(*map(_reading, cells), strict=True)
    # Reversed, so that each date keeps the first cell that has it.
    first_cells = dict(zip(reversed(dates), reversed(cells), strict=True))
    midnights = _midnights({text: first_cells[text] for text in dict.fromkeys(dates) if text}, date_order)
    times = np.array([midnights.get(text, 0) for text in dates]) + np.array(seconds, dtype=np.float64)
    return _localised(times, np.array(offsets))


def _plain_iso(cell: str) -> float:
    """The usual case, in which a cell can be read without the others."""
    if not cell:
        return math.nan
    # fromisoformat would take some counts of milliseconds for dates.
    if cell[4:5] != "-" or cell[-1] == "Z":
        raise ValueError(cell)
    moment = datetime.fromisoformat(cell)
    return ((moment.replace(tzinfo=None) if moment.tzinfo else moment) - _EPOCH).total_seconds()


def _reading(cell: str) -> Reading:
    if is_blank(cell):
        return "", math.nan, math.nan
    text = " ".join(cell.casefold().split()).removeprefix("'")
    if len(text) > _LONGEST:
        raise BadCell(cell, _NOT_A_TIME)
    try:
        return _date_and_clock(text)
    except ValueError:
        raise BadCell(cell, _NOT_A_TIME) from None


def _date_and_clock(text: str) -> Reading:
    if found := _COMPACT.fullmatch(text):
        day = "-".join(found.group(1, 2, 3))
        return day, *_clock(":".join(found.group(4, 5, 6)) + found[7] if found[4] else "0:00")
    if found := _DATE_THEN_CLOCK.fullmatch(text):
        if text[-5:-4] == " " and (late := _YEAR_LAST.fullmatch(text)):
            return f"{late[1]} {late[3]}", *_clock(late[2])
        return found[1], *_clock(found[2])
    if _NUMBER.fullmatch(text):
        return _count(float(text.replace(",", ".")))
    return text, 0, math.nan


def _count(number: float) -> Reading:
    """A spreadsheet's days, or Unix seconds or milliseconds. Over a photo's years the ranges don't meet."""
    if 20_000 <= number < 80_000:
        return "", round((number - _SPREADSHEET_EPOCH_DAYS) * DAY), math.nan
    for per_second in (1, 1000):
        if 1e8 <= number / per_second < 5e9:
            return "", number / per_second, _UTC
    raise ValueError(number)


@lru_cache(maxsize=2**17)
def _clock(text: str) -> tuple[float, float]:
    """Seconds since midnight, and the offset."""
    clock = _CLOCK.fullmatch(text)
    if not clock:
        raise ValueError(text)
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    second = float((clock["second"] or "0").replace(",", "."))
    if hour > (12 if clock["half"] else 23) or minute > 59 or second >= 61:
        raise ValueError(text)
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = _UTC if clock["zone"] in ("z", "utc", "gmt") else math.nan
    if clock["sign"]:
        size = int(clock["hours"]) * HOUR + int(clock["minutes"] or 0) * MINUTE
        offset = -size if clock["sign"] == "-" else size
    return hour * HOUR + minute * MINUTE + second, offset


def _midnights(cells: dict[str, str], date_order: str | None) -> dict[str, int]:
    """The seconds of each date, in the one order that fits them all. `cells` has a cell for each date."""
    readings: dict[str, dict[str, int]] = {order: {} for order in ([date_order] if date_order else _DATE_ORDERS)}
    for text, cell in cells.items():
        days = {order: day for order in readings if (day := _date(text, order))}
        if not days:
            raise BadCell(cell, _misfit(text, date_order))
        readings = {order: readings[order] for order in days}
        for order, day in days.items():
            readings[order][text] = (day - _EPOCH.date()).days * DAY
    for text, cell in cells.items():
        if len({reading[text] for reading in readings.values()}) > 1:
            choices = (f"--date-order {order} for {_date(text, order)}" for order in readings)
            raise BadCell(cell, f"is ambiguous. Pass {', or '.join(choices)}.")
    return next(iter(readings.values()))


def _misfit(text: str, date_order: str | None) -> str:
    if not any(_date(text, order) for order in _DATE_ORDERS):
        return _NOT_A_TIME
    if date_order:
        return f"is not a date in the order {date_order}. Check --date-order."
    return "has its day and month in another order than the dates above it. Write them all in one order."


def _date(text: str, order: str) -> date | None:
    """The date, if it can be read in this order. A leading year or a month's name settles it by itself."""
    parts = _PARTS.findall(_FILLERS.sub(" ", text))
    if len(parts) != 3:
        return None
    if names := [i for i, part in enumerate(parts) if not part.isdecimal()]:
        months = [n for n, name in enumerate(_MONTHS, 1) if name.startswith(parts[names[0]])]
        if len(months) != 1:
            return None
        parts[names[0]] = str(months[0])
        order = "mdy" if names[0] == 0 else "dmy"
    if len(parts[0]) == 4:
        order = "ymd"
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    try:
        return date(_year(year), int(month), int(day))
    except ValueError, OverflowError:
        return None


def _year(digits: str) -> int:
    if len(digits) == 2:
        return datetime.strptime(digits, "%y").year
    if len(digits) != 4:
        raise ValueError(digits)
    return int(digits)


def _localised(seconds: Floats, offsets: Floats) -> Floats:
    """Move each UTC time to the clock of the nearest time with an offset, if there is one within reach."""
    in_utc, recorded = np.flatnonzero(offsets == _UTC), np.flatnonzero(np.isfinite(offsets))
    if not len(in_utc) or not len(recorded):
        return seconds
    instants = seconds[recorded] - offsets[recorded]
    nearby = NearbyOffsets(zip(instants.tolist(), offsets[recorded].astype(int).tolist(), strict=True))
    seconds[in_utc] += [nearby.nearest(instant) or 0 for instant in seconds[in_utc].tolist()]
    return seconds
