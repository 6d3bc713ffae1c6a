"""The dates that people put in the names of folders: a day, a month or a year."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from photoevents.media.facts import Clock
from photoevents.media.namedates import BETWEEN_WORDS, MONTH_NAME, YEAR, days_in, month_number
from photoevents.media.stamps import Stamp, calendar_seconds, stamp_at
from photoevents.times import DAY

_MONTHS = (
    YEAR + r"[-_.年](?P<month>\d\d|\d(?=月))月?(?![-_.]?\d)",
    MONTH_NAME + BETWEEN_WORDS + YEAR + r"(?!\d)",
    YEAR + r"[-_., ]{0,2}" + MONTH_NAME,
)
_LONE_YEAR = r"(?<![^\W_])(?<!\d_)" + YEAR + r"(?![^\W_])"  # but not a camera's 100_1907
_RANGE_END = r"(?: ?(?:--?|\N{EN DASH}|to|bis) ?(?:\d{4}[-.])?\d\d[-.]\d\d|(?:--?|\N{EN DASH})\d\d)(?![^\W_])"
# The date of these is that of copying the files, as in `takeout-20240101T120000Z-001`.
_COPIES = r"(?i)takeout|backup|sicherung|sauvegarde|\b(?:export|import|download|copy|dump)(?:ed|s)?(?![a-z])"
_NESTED = YEAR + r"/(?:(?P=year)[-_.])?(?P<month>\d\d)(?:/(?P<day>\d\d))?(?![^ /])"  # 1998/07/18, or 1998/07 Fair
_SEPARATORS = " -_.,\N{EN DASH}"


class Period(NamedTuple):
    """What a folder's name says of its files' dates."""

    first_seconds: int
    end_seconds: int  # the first midnight after it

    def stamp(self) -> Stamp | None:
        """A day stands for itself, and a month for its first day. A year is too long to date a photo."""
        return stamp_at(self.first_seconds, Clock.DAY) if self.end_seconds - self.first_seconds <= 31 * DAY else None

    def holds(self, seconds: int) -> bool:
        """Whether a wall-clock time lies in the period."""
        return self.first_seconds <= seconds < self.end_seconds


@lru_cache(maxsize=256)
def period_in_folders(folders: Sequence[str]) -> Period | None:
    """The date of the innermost folder that has one. `folders` is a tuple of names, the outermost first."""
    for depth in range(len(folders), 0, -1):
        name = unicodedata.normalize("NFC", folders[depth - 1])
        if (dated := _date_in(name)) and not re.search(_COPIES, name):
            nested = re.match(_NESTED, "/".join(folders[depth - 1 :]))
            return (nested and _period(nested)) or dated[0]
    return None


def without_date(name: str) -> str:
    """A folder's name without its day or month: `Harbour fair` from `1998-07-18 Harbour fair`.

    A lone year stays, since it is often part of a name, as in `Euro 2016`, unless the name begins with it.
    """
    name = unicodedata.normalize("NFC", name)
    if not (dated := _date_in(name)):
        return name
    period, (start, end) = dated
    if period.stamp() is None and start > 0:
        return name
    if last_day := re.compile(_RANGE_END).match(name, end):
        end = last_day.end()
    before, after = name[:start].rstrip(_SEPARATORS), name[end:].lstrip(_SEPARATORS)
    if before.endswith(("(", "[")) and after.startswith((")", "]")):
        before, after = before[:-1].rstrip(_SEPARATORS), after[1:].lstrip(_SEPARATORS)
    return f"{before} {after}".strip()


def _date_in(name: str) -> tuple[Period, tuple[int, int]] | None:
    """The most exact date in a name, and where it is spelled."""
    if not re.search(YEAR, name):  # every date has one, and the other patterns are slow to compile
        return None
    for day in days_in(name):
        if not name[day.end : day.end + 1].isdecimal():
            return Period(day.midnight_seconds, day.midnight_seconds + DAY), (day.start, day.end)
    for pattern in _MONTHS:
        for match in re.finditer(pattern, name, re.IGNORECASE):
            if period := _period(match):
                return period, match.span()
    years = list(re.finditer(_LONE_YEAR, name))
    if len(years) == 1 and (period := _period(years[0])):  # two are a range, as in "1990-1999"
        return period, years[0].span()
    return None


def _period(match: re.Match[str]) -> Period | None:
    fields = match.groupdict()
    year, month = int(fields["year"]), month_number(fields.get("month") or "1")
    first = calendar_seconds(year, month, int(fields.get("day") or 1))
    if first is None:
        return None
    if fields.get("day"):
        return Period(first, first + DAY)
    following = (year, month + 1) if fields.get("month") and month < 12 else (year + 1, 1)
    return Period(first, calendar_seconds(*following, 1) or first)
