"""Runs of times that lie close together."""

from collections.abc import Iterable

from photoevents.times import DAY

PAUSE_SECONDS = 7 * DAY  # the longest pause within one run of photos; a guess, wide enough for a long trip


def spans(times: Iterable[int], *, join_within: int) -> list[tuple[int, int]]:
    """The (first, last) of each run."""
    return merged(((time, time) for time in times), join_within=join_within)


def merged(ranges: Iterable[tuple[int, int]], *, join_within: int = 0) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if joined and first - joined[-1][1] <= join_within:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined
