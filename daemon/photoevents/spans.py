"""Runs of times that lie close together."""

from collections.abc import Iterable
from itertools import pairwise

from photoevents.times import DAY

PAUSE_SECONDS = 7 * DAY  # the longest pause within one run of photos; a guess, wide enough for a long trip


def spans(times: Iterable[int], *, join_within: int) -> list[tuple[int, int]]:
    """The (first, last) of each run."""
    ordered = sorted(times)
    pauses = [(before, after) for before, after in pairwise(ordered) if after - before > join_within]
    firsts, lasts = ordered[:1] + [after for _, after in pauses], [before for before, _ in pauses] + ordered[-1:]
    return list(zip(firsts, lasts, strict=True))


def merged(ranges: Iterable[tuple[int, int]], *, join_within: int = 0) -> list[tuple[int, int]]:
    """The ranges in order, with those that overlap or nearly do made one."""
    joined: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if joined and first - joined[-1][1] <= join_within:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined
