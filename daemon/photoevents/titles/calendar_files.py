"""Reading .ics files into plain entries. Parsing one takes seconds, so the result is cached until the file changes."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any, NamedTuple

import msgspec
lazy import icalendar
lazy import recurring_ical_events

from photoevents.caches import cache_folder, write_private
from photoevents.media.byte_reader import MIB, open_regular
from photoevents.text import one_line
from photoevents.times import to_seconds

MOST_BYTES = 64 * MIB  # twenty years of a busy calendar have about 10 MB
_FIRST_YEAR = 1970
_OCCASIONAL = ("MONTHLY", "YEARLY")


class Entry(NamedTuple):
    """One occurrence. Its times are on its own wall clock, as in `photoevents.times`."""

    start: int
    end: int
    title: str
    offset_seconds: int | None = None  # None for whole days and for times without a zone
    is_utc: bool = False  # the wall clock is UTC, which says nothing about where it took place


class _Cached(msgspec.Struct):
    version: tuple[int, int, int, int]
    entries: list[Entry]
    problem: str | None


def read_calendars(paths: Iterable[str]) -> tuple[list[Entry], dict[str, str]]:
    """The entries in these files and folders, and by path what is wrong with any that can't be read whole."""
    entries, problems = [], {}
    for path in calendar_files(paths):
        try:
            found = _read_cached(path)
        except OSError as error:
            problems[path] = f"it can't be read: {error.strerror}"
            continue
        entries += found.entries
        if found.problem:
            problems[path] = found.problem
    return entries, problems


def version_of(paths: Iterable[str]) -> str:
    """A text that changes whenever one of the calendars does."""
    version = hashlib.blake2b(digest_size=16)
    for path in calendar_files(paths):
        version.update(os.fsencode(path))
        with suppress(OSError):
            found = os.stat(path)
            version.update(b"%d %d %d" % (found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    return version.hexdigest()


def calendar_files(paths: Iterable[str]) -> Iterator[str]:
    """Each file that is named, and each .ics file below a folder that is."""
    for path in paths:
        if not os.path.isdir(path):
            yield path
        for folder, _, names in os.walk(path):
            visible = sorted(name for name in names if not name.startswith("."))
            yield from (f"{folder}/{name}" for name in visible if name.lower().endswith(".ics"))


def _read_cached(path: str) -> _Cached:
    found, last_year = os.stat(path), date.today().year + 1
    version = found.st_size, found.st_mtime_ns, found.st_ctime_ns, last_year
    cache = cache_folder() / "calendars-1" / hashlib.blake2b(os.fsencode(path), digest_size=16).hexdigest()
    with suppress(OSError, msgspec.DecodeError):
        if (cached := msgspec.msgpack.decode(cache.read_bytes(), type=_Cached)).version == version:
            return cached
    if found.st_size > MOST_BYTES:
        return _Cached(version, [], f"it is larger than {MOST_BYTES // MIB} MB")
    with open_regular(path) as file:
        cached = _Cached(version, *_parse(file.read(), last_year))
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(cache, msgspec.msgpack.encode(cached))
    return cached


def _parse(content: bytes, last_year: int) -> tuple[list[Entry], str | None]:
    entries: list[Entry] = []
    problem = None
    try:
        calendars = icalendar.Calendar.from_ical(content, multiple=True)
    except Exception as error:  # a damaged file brings out errors of every sort
        return [], f"it is no valid calendar ({one_line(str(error))[:100]})"
    for calendar in calendars:
        for series in _series(calendar):
            try:
                entries += _occurrences(calendar, series, last_year)
            except Exception as error:
                problem = f'its entry "{_title(series[0])}" is not valid ({one_line(str(error))[:100]})'
    return entries, problem if calendars else "it is empty or cut off"


def _series(calendar: Any) -> Iterable[list[Any]]:
    """Each entry with its changed occurrences. Of a weekly or daily one, only those that were given another title."""
    by_id: dict[object, list[Any]] = {}
    for event in calendar.walk("VEVENT"):
        by_id.setdefault(str(event.get("UID", id(event))), []).append(event)
    for series in by_id.values():
        routines = {_title(event) for event in series if _is_routine(event)}
        if occasional := [event for event in series if _title(event) not in routines]:
            yield occasional


def _is_routine(event: Any) -> bool:
    rules = event.get("RRULE", [])
    for rule in rules if isinstance(rules, list) else [rules]:
        if isinstance(rule, dict):
            is_frequent = rule.get("FREQ", [""])[0] not in _OCCASIONAL
            if is_frequent or not {"BYHOUR", "BYMINUTE", "BYSECOND"}.isdisjoint(rule):
                return True
    return False


def _occurrences(calendar: Any, series: list[Any], last_year: int) -> Iterator[Entry]:
    """One series at a time, so that a broken entry spoils no other."""
    alone = icalendar.Calendar(calendar)
    alone.subcomponents = series
    for event in recurring_ical_events.of(alone).between(_FIRST_YEAR, last_year + 1):
        if (title := _title(event)) and str(event.get("STATUS", "")).upper() != "CANCELLED":
            start, end = (_as_datetime(event[field].dt) for field in ("DTSTART", "DTEND"))
            offset = start.utcoffset()
            if offset is None:
                yield Entry(to_seconds(start), to_seconds(end), title)
            else:
                end = end.astimezone(start.tzinfo)
                is_utc = start.tzinfo is UTC or start.tzname() == "UTC"
                yield Entry(to_seconds(start), to_seconds(end), title, int(offset.total_seconds()), is_utc)


def _title(event: Any) -> str:
    return one_line(str(event.get("SUMMARY", "")))


def _as_datetime(moment: date) -> datetime:
    return moment if isinstance(moment, datetime) else datetime.combine(moment, time())
