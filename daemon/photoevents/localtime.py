"""The local time of a file that records only UTC, or that comes from a camera kept on UTC."""

import time
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from photoevents.media.facts import Clock, Facts
from photoevents.times import DAY, HOUR

REACH_SECONDS = 48 * HOUR


class Donor(NamedTuple):
    """A photo with a recorded offset. An inferred offset is never passed on."""

    utc_seconds: int
    offset_seconds: int
    camera: str | None


def useful_donors(donors: Iterable[Donor]) -> list[Donor]:
    """Sorted, and without the +00:00 donors that can't change any result.

    Those only matter by being within reach, so the first and last of each day will do. Without this,
    `local_time` steps over every one of them in its search for another offset.
    """
    kept: list[Donor] = []
    at_zero: dict[int, list[Donor]] = {}
    for donor in donors:
        (kept if donor.offset_seconds else at_zero.setdefault(donor.utc_seconds // DAY, [])).append(donor)
    kept += (pick(day, key=_time_and_offset) for day in at_zero.values() for pick in (min, max))
    return sorted(kept, key=_time_and_offset)


def _time_and_offset(donor: Donor) -> tuple[int, int]:
    return donor.utc_seconds, donor.offset_seconds


def needs_offset(facts: Facts) -> bool:
    """A recorded +00:00 may be true, or may be a camera that is kept on UTC wherever it goes."""
    if facts.seconds is None:
        return False
    return facts.clock is Clock.UTC or (facts.clock is Clock.LOCAL and facts.offset_seconds == 0)


def local_time(facts: Facts, donors: Sequence[Donor]) -> tuple[int, int]:
    """The wall-clock seconds and the offset, for facts that need one. `donors` are sorted by time."""
    assert facts.seconds is not None
    offset = _offset_at_position(facts, facts.seconds)
    if offset is None:
        offset = _borrowed_offset(facts, facts.seconds, donors)
    return facts.seconds + offset, offset


def _offset_at_position(facts: Facts, utc_seconds: int) -> int | None:
    if facts.lat is None or facts.lon is None:
        return None
    from zoneinfo import ZoneInfo

    from photoevents.places.zones import zone_at

    zone = zone_at(facts.lat, facts.lon)
    offset = datetime.fromtimestamp(utc_seconds, ZoneInfo(zone)).utcoffset() if zone else None
    return None if offset is None else int(offset.total_seconds())


def _borrowed_offset(facts: Facts, utc_seconds: int, donors: Sequence[Donor]) -> int:
    first, middle, end = (
        bisect_left(donors, (seconds,))
        for seconds in (utc_seconds - REACH_SECONDS, utc_seconds, utc_seconds + REACH_SECONDS + 1)
    )
    # A camera that recorded +00:00 here and another offset nearby was set to each on purpose.
    is_recorded = facts.clock is Clock.LOCAL
    nearest = []
    for side in (range(middle - 1, first - 1, -1), range(middle, end)):
        for index in side:
            donor = donors[index]
            if donor.offset_seconds and not (is_recorded and donor.camera == facts.camera):
                nearest.append((abs(donor.utc_seconds - utc_seconds), donor.offset_seconds))
                break
    if nearest:
        return min(nearest)[1]
    return 0 if is_recorded or first < end else time.localtime(utc_seconds).tm_gmtoff
