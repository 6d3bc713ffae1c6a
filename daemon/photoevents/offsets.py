"""The rule for a time in UTC: it takes the offset that was recorded nearest to it, within 48 hours."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from photoevents.times import HOUR

OFFSET_REACH_SECONDS = 48 * HOUR


class NearbyOffsets:
    """The offsets that photos recorded, each with its instant as seconds in UTC."""

    def __init__(self, instants_and_offsets: Iterable[tuple[float, int]]) -> None:
        recorded = sorted(set(instants_and_offsets))
        self._instants = [instant for instant, _ in recorded]
        self._offsets = [offset for _, offset in recorded]

    def nearest(self, utc_seconds: float) -> int | None:
        """The offset in seconds, or None if none is within reach."""
        if not self._instants:
            return None
        index = nearest_index(self._instants, utc_seconds)
        return self._offsets[index] if abs(self._instants[index] - utc_seconds) <= OFFSET_REACH_SECONDS else None


def nearest_index(times: Sequence[float], seconds: float) -> int:
    """Of the nearest among sorted times, which mustn't be empty. The earlier wins a tie."""
    after = bisect_left(times, seconds)
    is_earlier_nearer = after == len(times) or (after > 0 and seconds - times[after - 1] <= times[after] - seconds)
    return after - 1 if is_earlier_nearer else after
