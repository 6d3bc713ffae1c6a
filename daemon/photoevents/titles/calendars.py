"""Choosing the calendar entry that fits an event's photos.

The limits here are guesses at what a person would accept, not measurements.
"""

import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from photoevents.times import DAY, HOUR
from photoevents.titles.calendar_files import Entry

_LONGEST_SECONDS = 62 * DAY
_SLACK_SECONDS = HOUR  # people come early and stay late
_LEAST_SHARE = 0.5  # of the photos, which the entry must hold
_ROUTINE_COUNT, _ROUTINE_SECONDS = 4, 24 * DAY  # one title this often, this close to an entry, is a habit


class Calendar:
    """All the entries of a person's calendars, by time."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = sorted({entry for entry in entries if entry.end - entry.start <= _LONGEST_SECONDS}, key=_order)
        self._starts = [entry.start for entry in self._entries]
        self._days_by_title = defaultdict(set)
        for entry in self._entries:
            self._days_by_title[entry.title.casefold()].add(entry.start // DAY)

    def title_for(self, times: Sequence[int], *, offset_seconds: int | None = None) -> str | None:
        """The title that fits photos with these sorted wall-clock times best, if any does.

        `offset_seconds` is the photos' offset from UTC, where it is known.
        """
        first = bisect_left(self._starts, times[0] - _LONGEST_SECONDS)
        last = bisect_right(self._starts, times[-1] + 2 * DAY)
        fits = [(_fit(times, *_on_photos_clock(entry, offset_seconds)), entry) for entry in self._entries[first:last]]
        fits = [(fit, entry) for fit, entry in fits if fit and not self._is_routine(entry)]
        return max(fits, key=lambda pair: pair[0])[1].title if fits else None

    def _is_routine(self, entry: Entry) -> bool:
        """Some programs write each week's occurrence as an entry of its own."""
        days = self._days_by_title[entry.title.casefold()]
        return sum(abs(day * DAY - entry.start) <= _ROUTINE_SECONDS for day in days) >= _ROUTINE_COUNT


def _order(entry: Entry) -> tuple[int, int, str]:
    return entry.start, entry.end, entry.title


def _on_photos_clock(entry: Entry, offset_seconds: int | None) -> tuple[int, int]:
    """Photos without an offset were taken in the entry's own zone or, if that is UTC, in this machine's."""
    if entry.offset_seconds is None:
        return entry.start, entry.end
    if offset_seconds is None:
        offset_seconds = time.localtime(entry.start).tm_gmtoff if entry.is_utc else entry.offset_seconds
    shift = offset_seconds - entry.offset_seconds
    return entry.start + shift, entry.end + shift


def _fit(times: Sequence[int], start: int, end: int) -> float:
    """From 0, for an entry that names nothing, to 1 for one that spans just these photos."""
    length, span = end - start, times[-1] - times[0]
    if length >= DAY:
        days = times[-1] // DAY - times[0] // DAY + 1
        is_far_longer, slack = length > (2 * days + 1) * DAY + HOUR, 0
    else:
        is_far_longer, slack = length > max(8 * span, 6 * HOUR), min(_SLACK_SECONDS, length // 2)
    share = (bisect_right(times, end + slack) - bisect_left(times, start - slack)) / len(times)
    overlaps = start <= times[-1] and times[0] < end
    if not overlaps or is_far_longer or 4 * length < span or length <= 0 or share < _LEAST_SHARE:
        return 0
    common = min(end, times[-1]) - max(start, times[0])
    together = max(end, times[-1]) - min(start, times[0])
    return share * (common + HOUR) / (together + HOUR)
