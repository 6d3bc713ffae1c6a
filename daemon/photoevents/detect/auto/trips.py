"""The evidence that several days are one trip: being away from home, or a run of full days."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photoevents.detect.auto.bouts import Bouts
from photoevents.detect.geo import distance_km
from photoevents.detect.homes import HOME_KM, Home, km_from_home
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline, run_starts
from photoevents.times import DAY, HOUR

# A bout without positions borrows the closest one within a day, or within four between two away.
_BORROW_SECONDS, _BORROW_AWAY_SECONDS = DAY, 4 * DAY
# Without positions, a trip is four full days in five, or three long ones running. Two or three outings
# on consecutive days are common at home, and so stay apart.
_FULL_DAYS, _FULL_WINDOW_DAYS = 4, 5
_LONG_DAYS, _LONG_HOURS = 3, 6.0


@dataclass(frozen=True)
class Whereabouts:
    """Where each of b bouts took place.

    Attributes
    ----------
    lat, lon : float64, shape (b,)
        NaN where the position is unknown.
    from_home_km : float64, shape (b,)
        NaN where the position or the home is unknown.
    """

    lat: Floats
    lon: Floats
    from_home_km: Floats

    @classmethod
    def of(cls, track: Timeline, bouts: Bouts, homes: Sequence[Home]) -> Whereabouts:
        """Place each bout at a typical one of its positions, or at one that it borrows."""
        placed = np.flatnonzero(np.isfinite(track.lat + track.lon))
        if not len(placed):
            return cls(*np.full((3, len(bouts.first)), np.nan))
        low, high = np.searchsorted(placed, bouts.first), np.searchsorted(placed, bouts.last, side="right")
        before, after = placed.take(low - 1, mode="clip"), placed.take(high, mode="clip")
        since = np.where(low > 0, bouts.begin - track.seconds[before], np.inf)
        until = np.where(high < len(placed), track.seconds[after] - bouts.end, np.inf)
        enclosed = np.maximum(since, until) <= _BORROW_AWAY_SECONDS
        for neighbour in (before, after):
            enclosed &= km_from_home(track.take(neighbour), homes) > HOME_KM
        known = (high > low) | (np.minimum(since, until) <= _BORROW_SECONDS) | enclosed
        source = np.where(high > low, _typical(track, placed, low, high), np.where(since <= until, before, after))
        lat, lon = np.where(known, [track.lat[source], track.lon[source]], np.nan)
        return cls(lat, lon, km_from_home(Timeline(track.seconds[source], lat, lon), homes))

    @property
    def at_home(self) -> Bools:
        return self.from_home_km <= HOME_KM

    @property
    def away(self) -> Bools:
        return self.from_home_km > HOME_KM


def _typical(track: Timeline, placed: Ints, low: Ints, high: Ints) -> Ints:
    """The middle photo of each range of ``placed``, unless two around it agree that it is a stray."""
    early, middle, late = (placed.take(low + (high - low) * q // 4, mode="clip") for q in (1, 2, 3))
    to_middle, to_late = (
        distance_km(track.lat[early], track.lon[early], track.lat[other], track.lon[other]) for other in (middle, late)
    )
    return np.asarray(np.where(to_middle > to_late + HOME_KM, early, middle))


def in_run_of_full_days(bouts: Bouts, full_weight: Ints, at_home: Bools) -> Bools:
    """Which gaps between bouts lie inside a run of days full enough to be a trip.

    Parameters
    ----------
    full_weight : int64, shape (b,)
        For each bout, the weight that makes its day full.
    at_home : bool, shape (b,)
        At home only long days count, as those of a festival.

    Returns
    -------
    bool, shape (b - 1,)
    """
    first = run_starts(np.diff(bouts.day) > 0)
    last = np.append(first[1:], len(bouts.day)) - 1
    # A burst or two doesn't fill a day, however many photos it has.
    spread = bouts.end[last] - bouts.begin[first] >= _LONG_HOURS * HOUR
    lasted = spread | (np.add.reduceat(bouts.moments, first) > 0)
    full = lasted & (np.add.reduceat(bouts.weight, first) >= full_weight[first])
    long = np.add.reduceat(bouts.hours, first) >= _LONG_HOURS
    # Each window that holds enough such days adds 1 at its first bout, and takes it off again at its last.
    depth = np.zeros(len(bouts.day), dtype=np.int64)
    for counted, least, window in (
        (full & ~np.logical_and.reduceat(at_home, first), _FULL_DAYS, _FULL_WINDOW_DAYS),
        (full & long, _LONG_DAYS, _LONG_DAYS),
    ):
        days = bouts.day[first[counted]]
        opens = np.flatnonzero(days[least - 1 :] - days[: max(len(days) - least + 1, 0)] < window)
        depth[first[counted][opens]] += 1
        depth[last[counted][opens + least - 1]] -= 1
    return np.cumsum(depth)[:-1] > 0
