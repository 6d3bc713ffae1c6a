"""Where one person lives, over the years: the place where their photos recur in the most months."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photoevents.detect.geo import distance_km
from photoevents.detect.timeline import Floats, Ints, Timeline, distinct
from photoevents.times import DAY, HOUR

HOME_KM = 40.0
"""How far everyday life reaches from home. A guess: a large city with its suburbs."""

_MONTH_DAYS = 30
_CELLS_PER_DEGREE = 10
_MOST_PLACES = 24
# Another place must lead by this many months to become home, so a long holiday isn't a move.
_MOVE_MONTHS = 2.0
# A home has this many separate stays over this many days, or as many days of a few photos. All guesses.
_LEAST_STAYS, _LEAST_DAYS, _EVERYDAY_PHOTOS = 3, 10, 4


@dataclass(frozen=True)
class Home:
    """A home, from a wall-clock time until the next one begins. The first also covers all earlier times."""

    since_seconds: float
    lat: float
    lon: float


def home_at(homes: Sequence[Home], seconds: float) -> Home:
    """The one that applies at a time, of one or more homes in time order."""
    return homes[max(bisect_right(homes, seconds, key=lambda home: home.since_seconds) - 1, 0)]


def km_from_home(track: Timeline, homes: Sequence[Home]) -> Floats:
    """Each photo's distance from the home of its time, shape (n,). NaN without a position or a home."""
    if not homes:
        return np.full(len(track), np.nan)
    since, lat, lon = np.array([(home.since_seconds, home.lat, home.lon) for home in homes]).T
    which = np.searchsorted(since[1:], track.seconds, side="right")
    return distance_km(track.lat, track.lon, lat[which], lon[which])


def find_homes(track: Timeline) -> tuple[Home, ...]:
    """One owner's homes in time order, to a tenth of a degree. There is none where no place recurs.

    Each month votes for the places seen in it, and the homes are the sequence of places with the
    most votes, less a cost for each move (the Viterbi algorithm).
    """
    seen = _sightings(track)
    days = (seen.seconds // DAY).astype(np.int64)
    photo_days = np.floor(track.seconds / DAY).astype(np.int64)
    places = [place for place in _places(seen, days) if _recurs(days[place.sightings], photo_days)]
    if not places:
        return ()
    months, month_of = np.unique(days // _MONTH_DAYS, return_inverse=True)
    votes = np.column_stack([_votes(days[place.sightings], months) for place in places])
    path = _best_path(votes)
    homes = [Home(float(days[0] * DAY), places[path[0]].lat, places[path[0]].lon)]
    for month in np.flatnonzero(np.diff(path)) + 1:
        old, new = places[path[month - 1]], places[path[month]]
        moving_day = days[_moved_in(old.sightings, new.sightings, month_of, month)]
        homes.append(Home(float(moving_day * DAY), new.lat, new.lon))
    return tuple(sorted(homes, key=lambda home: home.since_seconds))


@dataclass(frozen=True)
class _Place:
    lat: float
    lon: float
    sightings: Ints


def _sightings(track: Timeline) -> Timeline:
    """The first position of every six hours, so that the number of photos carries no weight."""
    placed = np.flatnonzero(np.isfinite(track.lat + track.lon))
    first = placed[np.diff(track.seconds[placed] // (6 * HOUR), prepend=-np.inf) > 0]
    return Timeline(track.seconds[first], track.lat[first], track.lon[first])


def _places(seen: Timeline, days: Ints) -> list[_Place]:
    """The map cells seen in the most weeks, each with the unclaimed sightings within reach of it."""
    # A complex number holds both coordinates of a cell, so that one `unique` finds the cells.
    rounded = np.round(seen.lat * _CELLS_PER_DEGREE) + 1j * np.round(seen.lon * _CELLS_PER_DEGREE)
    cells, cell_of = np.unique(rounded, return_inverse=True)
    lat, lon = cells.real / _CELLS_PER_DEGREE, cells.imag / _CELLS_PER_DEGREE
    week_and_cell = distinct(days // 7 * len(cells) + cell_of)
    weeks = np.bincount(week_and_cell % max(len(cells), 1))
    places: list[_Place] = []
    while weeks.any() and len(places) < _MOST_PLACES:
        best = weeks.argmax()
        claimed = (weeks > 0) & (distance_km(lat, lon, lat[best], lon[best]) <= HOME_KM)
        places.append(_Place(float(lat[best]), float(lon[best]), np.flatnonzero(claimed[cell_of])))
        weeks[claimed] = 0
    return places


def _recurs(days: Ints, photo_days: Ints) -> bool:
    """Whether the days on which a place was seen look like living there, rather than one or two holidays."""
    days = distinct(days)
    stays = 1 + np.count_nonzero(np.diff(days) > 2)
    photos = np.searchsorted(photo_days, days, side="right") - np.searchsorted(photo_days, days)
    returned_to = stays >= _LEAST_STAYS and days[-1] - days[0] >= _LEAST_DAYS
    everyday = len(days) >= _LEAST_DAYS and np.mean(photos <= _EVERYDAY_PHOTOS) >= 0.5
    return bool(returned_to or everyday or len(days) > _MONTH_DAYS)


def _votes(days: Ints, months: Ints) -> Floats:
    """Half a vote for a month with one sighting, rising to a whole one where they spread over all of it."""
    fifths = distinct(days // (_MONTH_DAYS // 5))
    counts = np.bincount(np.searchsorted(months, fifths // 5), minlength=len(months))
    return np.where(counts > 0, (counts + 3) / 8, 0.0)


def _best_path(votes: Floats) -> Ints:
    """The place of each month, from votes of shape (months, places)."""
    totals = votes.copy()
    for month in range(1, len(votes)):
        totals[month] += np.maximum(totals[month - 1], totals[month - 1].max() - _MOVE_MONTHS)
    path: Ints = totals.argmax(axis=1)
    for month in range(len(votes) - 2, -1, -1):
        if totals[month, path[month + 1]] >= totals[month, path[month]] - _MOVE_MONTHS:
            path[month] = path[month + 1]
    return path


def _moved_in(old: Ints, new: Ints, month_of: Ints, month: np.integer) -> int:
    """The sighting at the new home, near the month of the move, that leaves the fewest on the wrong side."""
    near = new[np.searchsorted(month_of[new], month - 1) :]
    near = near[: max(int(np.searchsorted(month_of[near], month + 1, side="right")), 1)]
    return int(near[np.argmin(np.searchsorted(new, near) - np.searchsorted(old, near))])
