"""The local time of photos whose files don't settle it: times in UTC, and cameras left on home time.

A result depends only on the photos within `REACH_SECONDS` of it, and not on their order.
"""

import re
import time
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
lazy from zoneinfo import ZoneInfo

from photoevents.media.facts import Clock, Facts
from photoevents.offsets import OFFSET_REACH_SECONDS, NearbyOffsets, nearest_index
from photoevents.times import HOUR, MINUTE
lazy from photoevents.places.zones import zone_at

# A time in UTC borrows from a camera, whose other photos vote, each by the device nearest to it.
REACH_SECONDS = 3 * OFFSET_REACH_SECONDS + 28 * HOUR

# These four are guesses.
_AMONG_SECONDS = 2 * HOUR  # so close to another device's photo, a photo is among that device's
_MARGIN_SECONDS = 5 * MINUTE  # clocks drift, so a smaller difference between two readings shows nothing
_STAY_SECONDS = 24 * HOUR  # how long a camera is taken to stay in a zone that it was seen in
_DOUBT_SECONDS = 12 * HOUR  # a device in another zone within this time makes a camera's time doubtful

_PHONES = (
    r"(?i)phone|ipad|pixel|nexus|galaxy|\b(?:SM|GT)-\w|huawei|honor|xiaomi|redmi|poco|oneplus|oppo|realme|vivo|"
    r"motorola|nokia|xperia|\bXQ-|\bLGE?\b|\bHTC|\basus|nothing|tecno|infinix|\bZTE"
)


class LocalTime(NamedTuple):
    """Where a photo belongs on the timeline."""

    seconds: int | None  # the wall clock where it was taken
    offset_seconds: int | None
    offered_shift_seconds: int = 0  # a change of zone that its neighbours suggest, but don't prove


class _Credit(IntEnum):
    """How likely a recorded offset is to be that of the place."""

    ZERO = 0  # also what a camera records whose zone was never set
    HOME = 1  # the computer's own
    ABROAD = 2  # someone set it on purpose
    CERTAIN = 3  # a phone's, which follows the network, or one that the photo's position bears out


class _Shot(NamedTuple):
    """A photo that recorded an offset."""

    utc_seconds: int
    offset_seconds: int
    credit: _Credit
    camera: str
    owner: int
    position: int  # in the list of photos


class _Comparison(NamedTuple):
    """A camera's photo beside those of a device that recorded another offset."""

    shot: _Shot
    witness: _Shot  # that device's nearest photo
    apart_as_instants: int  # seconds to it, if the camera's offset is true and its clock shows home time
    apart_as_clocks: int  # seconds to that device's nearest photo, if the camera's clock shows local time


def needs_offset(facts: Facts) -> bool:
    """Whether the time is in UTC, or may be: a recorded +00:00 can be from a camera that is kept on UTC."""
    if facts.seconds is None:
        return False
    return facts.clock is Clock.UTC or (facts.clock is Clock.LOCAL and facts.offset_seconds == 0)


def local_times(photos: Sequence[Facts], owners: Sequence[int] | None = None) -> list[LocalTime]:
    """Each photo's local time, in the order given. `owners` tells whose each is, if they are several people's."""
    times = [_by_own_position(facts) for facts in photos]
    recorded = [index for index, facts in enumerate(photos) if _recorded_offset(facts) is not None]
    if len({times[index].offset_seconds for index in recorded}) > 1:
        shots = sorted(_shot(photos[index], times[index], owners[index] if owners else 0, index) for index in recorded)
        for index, local in _times_away_from_home(shots):
            times[index] = local
    in_utc = [index for index, facts in enumerate(photos) if facts.clock is Clock.UTC]
    if in_utc:
        lenders = (times[index] for index in recorded if not times[index].offered_shift_seconds)
        nearby = NearbyOffsets(_instant_and_offset(local) for local in lenders)
        for index in in_utc:
            times[index] = _by_neighbours(times[index], nearby)
    return times


def _recorded_offset(facts: Facts) -> int | None:
    return facts.offset_seconds if facts.clock is Clock.LOCAL and facts.seconds is not None else None


def _instant_and_offset(local: LocalTime) -> tuple[int, int]:
    assert local.seconds is not None
    assert local.offset_seconds is not None
    return local.seconds - local.offset_seconds, local.offset_seconds


def _by_own_position(facts: Facts) -> LocalTime:
    if facts.seconds is not None and needs_offset(facts):
        offset = _offset_at_position(facts, facts.seconds)
        if offset is not None:
            return LocalTime(facts.seconds + offset, offset)
    return LocalTime(facts.seconds, facts.offset_seconds)


def _by_neighbours(in_utc: LocalTime, nearby: NearbyOffsets) -> LocalTime:
    if in_utc.seconds is None or in_utc.offset_seconds is not None:
        return in_utc
    offset = nearby.nearest(in_utc.seconds)
    if offset is None:
        offset = time.localtime(in_utc.seconds).tm_gmtoff
    return LocalTime(in_utc.seconds + offset, offset)


def _offset_at_position(facts: Facts, utc_seconds: int) -> int | None:
    if facts.lat is None or facts.lon is None:
        return None
    zone = _zone_near(round(facts.lat, 3), round(facts.lon, 3))
    offset = datetime.fromtimestamp(utc_seconds, ZoneInfo(zone)).utcoffset() if zone else None
    return None if offset is None else int(offset.total_seconds())


@lru_cache(maxsize=1024)
def _zone_near(lat: float, lon: float) -> str | None:
    return zone_at(lat, lon)


def _shot(facts: Facts, local: LocalTime, owner: int, index: int) -> _Shot:
    utc_seconds, offset = _instant_and_offset(local)
    if _is_phone(facts.camera or "") or _offset_at_position(facts, utc_seconds) == offset:
        credit = _Credit.CERTAIN
    elif offset == 0:
        credit = _Credit.ZERO
    else:
        credit = _Credit.HOME if offset == time.localtime(utc_seconds).tm_gmtoff else _Credit.ABROAD
    return _Shot(utc_seconds, offset, credit, facts.camera or "", owner, index)


@lru_cache(maxsize=64)
def _is_phone(camera: str) -> bool:
    return bool(re.search(_PHONES, camera))


def _times_away_from_home(shots: list[_Shot]) -> Iterator[tuple[int, LocalTime]]:
    """The photos of cameras whose zone isn't, or may not be, that of the place. `shots` are in time order."""
    cameras: defaultdict[tuple[str, int, _Credit, int], list[_Shot]] = defaultdict(list)
    for shot in shots:
        if shot.credit is not _Credit.CERTAIN:
            cameras[shot.camera, shot.offset_seconds, shot.credit, shot.owner].append(shot)
    for (camera, _, credit, _), own in cameras.items():
        witnesses = [shot for shot in shots if shot.camera != camera and shot.credit >= credit]
        for comparisons in _compared(own, witnesses).values():
            yield from _verdicts(comparisons)


def _compared(own: list[_Shot], witnesses: list[_Shot]) -> dict[int, list[_Comparison]]:
    """By offset, a camera's photos whose nearest witness recorded that offset and not the camera's."""
    instants = [shot.utc_seconds for shot in witnesses]
    by_offset: defaultdict[int, list[_Comparison]] = defaultdict(list)
    for shot in own if witnesses else ():
        witness = witnesses[nearest_index(instants, shot.utc_seconds)]
        apart = abs(witness.utc_seconds - shot.utc_seconds)
        if witness.offset_seconds != shot.offset_seconds and apart <= OFFSET_REACH_SECONDS:
            if_local = shot.utc_seconds + shot.offset_seconds - witness.offset_seconds
            apart_as_clocks = abs(instants[nearest_index(instants, if_local)] - if_local)
            by_offset[witness.offset_seconds].append(_Comparison(shot, witness, apart, apart_as_clocks))
    return by_offset


def _verdicts(comparisons: list[_Comparison]) -> Iterator[tuple[int, LocalTime]]:
    """Each photo is judged by the votes of the camera's photos around it."""
    # The times of the photos that may vote, of those that vote for each reading, and of those among the other's.
    near = [c.shot.utc_seconds for c in comparisons if min(c.apart_as_instants, c.apart_as_clocks) <= _AMONG_SECONDS]
    for_home = [c.shot.utc_seconds for c in comparisons if _is_closer(c.apart_as_instants, c.apart_as_clocks)]
    for_local = [c.shot.utc_seconds for c in comparisons if _is_closer(c.apart_as_clocks, c.apart_as_instants)]
    among = [c.shot.utc_seconds for c in comparisons if c.apart_as_instants <= _AMONG_SECONDS]
    for shot, witness, apart, _ in comparisons:
        voters, home, local = (
            _count_around(shot, times, OFFSET_REACH_SECONDS) for times in (near, for_home, for_local)
        )
        if _wins(local, home, voters):
            continue  # its clock was changed, though not its zone
        # Another person's device may really be elsewhere, but a zero says little against it.
        is_outranked = witness.credit > shot.credit and (witness.owner == shot.owner or shot.credit is _Credit.ZERO)
        if is_outranked and _wins(home, local, voters) and _is_during(shot, among):
            yield shot.position, LocalTime(shot.utc_seconds + witness.offset_seconds, witness.offset_seconds)
        elif apart <= _DOUBT_SECONDS:
            shift = witness.offset_seconds - shot.offset_seconds
            yield shot.position, LocalTime(shot.utc_seconds + shot.offset_seconds, shot.offset_seconds, shift)


def _is_closer(apart_seconds: int, other_apart_seconds: int) -> bool:
    return apart_seconds <= _AMONG_SECONDS and other_apart_seconds > 2 * apart_seconds + _MARGIN_SECONDS


def _wins(votes: int, other_votes: int, voters: int) -> bool:
    """By three to one, and with a quarter of all who could vote. Where both readings fit, few do."""
    return votes > 0 and votes >= 3 * other_votes and 4 * votes >= voters


def _count_around(shot: _Shot, times: list[int], reach: int) -> int:
    return bisect_right(times, shot.utc_seconds + reach) - bisect_left(times, shot.utc_seconds - reach)


def _is_during(shot: _Shot, among: list[int]) -> bool:
    """Whether the camera was among the other device's photos close to this time, or both before and after it."""
    after = bisect_left(among, shot.utc_seconds)
    gaps = [abs(seconds - shot.utc_seconds) for seconds in among[max(0, after - 1) : after + 1]]
    return bool(gaps) and (min(gaps) <= _STAY_SECONDS or (len(gaps) == 2 and max(gaps) <= OFFSET_REACH_SECONDS))
