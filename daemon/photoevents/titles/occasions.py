"""What the times of a folder's photos say: whether it holds one occasion, and whether two folders hold the same one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from photoevents.times import DAY

LONGEST_SECONDS = 30 * DAY
LONGEST_PAUSE_SECONDS = 4 * DAY
_LEAST_SWITCHES = 3  # with two, one folder merely lies in a pause of the other
_LEAST_OVERLAP = 0.25  # a guess: one stray photo mustn't join a morning's folder to the afternoon's


def occasion_span(times: Iterable[int], *, min_photos: int) -> tuple[int, int] | tuple[None, None]:
    """The first and the last of the times, if they are one occasion, however detection would cut them.

    The times come in any order. Of a phone's whole roll, only the first month's are looked at.
    """
    seen: list[int] = []
    for time in times:
        if seen and abs(time - seen[0]) > LONGEST_SECONDS:
            return None, None
        seen.append(time)
    seen.sort()
    if len(seen) < min_photos or not seen or seen[-1] - seen[0] > LONGEST_SECONDS:
        return None, None
    has_long_pause = any(later - earlier > LONGEST_PAUSE_SECONDS for earlier, later in pairwise(seen))
    return (None, None) if has_long_pause else (seen[0], seen[-1])


def interleave(one: Sequence[int], other: Sequence[int]) -> bool:
    """Whether two folders' sorted times take turns, as those of two cameras at one party do.

    A time that both have is a turn each way, unless it is a folder's only one, as with scans that have only a day.
    """
    shared = set(one) & set(other)
    turns = sorted((time, side) for side, times in enumerate((one, other)) for time in times if time not in shared)
    switches = sum(earlier[1] != later[1] for earlier, later in pairwise(turns))
    if shared and min(len(set(one)), len(set(other))) > 1:
        switches += 2 * len(shared)
    overlap = max(_share_within(one, other), _share_within(other, one))
    return switches >= _LEAST_SWITCHES and overlap >= _LEAST_OVERLAP


def _share_within(times: Sequence[int], span: Sequence[int]) -> float:
    return (bisect_right(times, span[-1]) - bisect_left(times, span[0])) / len(times)
