"""A time as one place in a file states it, and the many ways that it is spelled."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple
lazy from email.utils import parsedate_to_datetime

from photoevents.media.facts import Clock
from photoevents.media.zones import MAX_OFFSET_SECONDS
from photoevents.times import DAY, HOUR, MINUTE

SECONDS_1904_TO_1970 = 2_082_844_800
_EPOCH_DAY = date(1970, 1, 1).toordinal()
_FIRST_SECOND = (date(1826, 1, 1).toordinal() - _EPOCH_DAY) * DAY  # the first photograph
_LAST_SECOND = (date(2200, 1, 1).toordinal() - _EPOCH_DAY) * DAY

_EXIF = re.compile(r"(\d{4}:\d\d:\d\d) ([01]\d|2[0-3]):([0-5]\d):([0-5]\d)", re.ASCII)  # as cameras write it
# The other patterns are compiled on first use, which keeps this module quick to import.
_NUMERIC = (
    r"(?ai)\s*(\d{4})[-:/.] ?(\d\d?)[-:/.] ?(\d\d?)(?!\d)"
    r"(?:[T\s:/_]+(\d\d?)[:.-] ?(\d\d?)(?:[:.-] ?(\d\d?)(?:[.,]\d+)?)?\s*([AP]M)?\s*(Z|[-+]\d\d?:?\d*)?)?"
)
_COMPACT = r"(?a)(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(?:\.\d+)?()(Z|[-+][\d:]+)?|$)"
_OFFSET = r"(?a)\s*([-+])(\d\d?)(?::?(\d\d))?(?!\d)"


class Stamp(NamedTuple):
    """The time fields of `Facts`."""

    seconds: int
    clock: Clock = Clock.LOCAL
    offset_seconds: int | None = None


def stamp_at(seconds: int, clock: Clock = Clock.LOCAL, offset_seconds: int | None = None) -> Stamp | None:
    """None for a time that no photo has, such as a counter's zero as any time zone shows it."""
    is_zero = -DAY < seconds < DAY or -DAY < seconds + SECONDS_1904_TO_1970 < DAY
    if is_zero or not _FIRST_SECOND <= seconds < _LAST_SECOND:
        return None
    return Stamp(seconds, clock, offset_seconds)


def calendar_seconds(year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0) -> int | None:
    """None if there is no such day or time. Some phones call the first hour of a day 24."""
    if hour > 24 or minute > 59 or second > 60:
        return None
    try:
        days = date(year, month, day).toordinal() - _EPOCH_DAY
    except ValueError:
        return None
    return days * DAY + hour % 24 * HOUR + minute * MINUTE + second


@lru_cache(maxsize=64)
def parse_offset(text: str | None) -> int | None:
    if not text:
        return None
    if text in ("Z", "z"):
        return 0
    match = re.match(_OFFSET, text)
    if not match or int(match[3] or 0) > 59:
        return None
    seconds = int(match[2]) * HOUR + int(match[3] or 0) * MINUTE
    if seconds > MAX_OFFSET_SECONDS:
        return None
    return -seconds if match[1] == "-" else seconds


def parse_stamp(text: str, offset: str | None = None) -> Stamp | None:
    """A date in EXIF's, ISO 8601's, C's or e-mail's spelling. A bare time, year or month is none."""
    if not text:
        return None
    if (plain := _EXIF.fullmatch(text)) and (midnight := _midnight(plain[1])) is not None:
        seconds_in_day = int(plain[2]) * HOUR + int(plain[3]) * MINUTE + int(plain[4])
        return stamp_at(midnight + seconds_in_day, Clock.LOCAL, parse_offset(offset))
    match = re.match(_NUMERIC, text) or re.match(_COMPACT, text)
    if not match:
        return _parse_words(text)
    year, month, day, hour, minute, second, half, own_offset = match.groups()
    hours = int(hour or 0)
    if half:
        hours = hours % 12 + (12 if half.upper() == "PM" else 0)
    seconds = calendar_seconds(int(year), int(month), int(day), hours, int(minute or 0), int(second or 0))
    if seconds is None:
        return None
    if hour is None:
        return stamp_at(seconds, Clock.DAY)
    return stamp_at(seconds, Clock.LOCAL, parse_offset(own_offset or offset))


@lru_cache(maxsize=64)
def _midnight(day: str) -> int | None:
    """Of `2021:07:10`. A card's photos share a few days."""
    return calendar_seconds(*map(int, day.split(":")))


def _parse_words(text: str) -> Stamp | None:
    """As in `Mon Mar 10 15:04:43 2003` and `Mon, 10 Mar 2003 15:04:43 +0100`."""
    # The parser would take "PM" for a time zone and be twelve hours out.
    if len(text) > 64 or not re.search(r"\b\d{4}\b", text) or re.search(r"(?i)\b[AP]M\b", text):
        return None
    try:
        moment = parsedate_to_datetime(text)
    except ValueError, OverflowError:
        return None
    seconds = calendar_seconds(*moment.timetuple()[:6])
    return None if seconds is None else stamp_at(seconds, Clock.LOCAL, parse_offset(f"{moment:%z}"))


def most_exact(stamps: Iterable[Stamp]) -> Stamp | None:
    """The first of these. If that is only a day, a later one that falls on the day gives the time."""
    day = None
    for stamp in stamps:
        if stamp.clock is Clock.DAY:
            day = day or stamp
        elif day is None or 0 <= stamp.seconds - day.seconds < DAY:
            return stamp
    return day
