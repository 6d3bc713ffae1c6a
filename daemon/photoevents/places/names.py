"""An event's place, as a person would say it: the smallest place that holds most of its photos.

The distances and shares below are guesses from how people speak. None is fitted to data.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from photoevents.places.towns import Position, Town, distance_km, is_position, nearest_town

HOME_KM = 25
AIRPORT_KM = 80  # photos this near home are only the start and the end of a longer journey
IN_TOWN_KM = 15  # farther from any town, a photo has a region but no city
OFFSHORE_KM = 250  # farther from any town, a photo has no place at all
DAY_TRIP_KM = 40
BASE_SHARE = 0.2  # of the photos, in a city that lends its name to its surroundings
CITY_SHARE = 0.7  # of the photos, in that city or on day trips from it
AREA_SHARE = 0.8  # of the photos, in the regions or countries that are named
MOST_LOOKUPS = 200


class _Spot(NamedTuple):
    position: Position
    town: Town
    in_town: bool


def place_name(positions: Sequence[Position], homes: Sequence[Position]) -> str | None:
    """Name the place where photos were taken, whatever their order.

    The name is a city ("Lisbon"), a region ("Tuscany"), a country, two of those ("Portugal and Spain") or
    a continent. It is None with no positions, on the open sea, and when most photos are from home.
    """
    away = _away_from_home(_sample(positions), homes)
    spots = [spot for position in away if (spot := _spot(position))]
    if not spots or 2 * len(spots) < len(away):
        return None
    return _city(spots) or _area([spot.town for spot in spots], homes)


def _sample(positions: Sequence[Position]) -> list[Position]:
    """An even sample of the sorted positions, which keeps each place's share of the photos."""
    # Rounded to about a kilometre, so that the photos of one spot share one look-up.
    rounded = {
        (lat, lon): (round(lat * 100) / 100, round(lon * 100) / 100)
        for lat, lon in set(positions)
        if is_position(lat, lon)
    }
    valid = sorted(filter(None, map(rounded.get, positions)))
    if len(valid) <= MOST_LOOKUPS:
        return valid
    return [valid[(2 * i + 1) * len(valid) // (2 * MOST_LOOKUPS)] for i in range(MOST_LOOKUPS)]


def _away_from_home(positions: list[Position], homes: Sequence[Position]) -> list[Position]:
    """The positions that speak for the event: none, if it was at home."""
    if not homes:
        return positions
    from_home = {spot: min(distance_km(spot, home) for home in homes) for spot in set(positions)}
    for limit_km in (AIRPORT_KM, HOME_KM):
        away = [position for position in positions if from_home[position] > limit_km]
        if 2 * len(away) >= len(positions):
            return away
    return []


@lru_cache(maxsize=4096)
def _spot(position: Position) -> _Spot | None:
    town = nearest_town(*position)
    if town is None or (km := distance_km(position, town.position)) > OFFSHORE_KM:
        return None
    return _Spot(position, town, km <= IN_TOWN_KM)


def _city(spots: list[_Spot]) -> str | None:
    """The largest city that was a base for nearly all of the photos."""
    by_city: dict[int, list[_Spot]] = {}
    for spot in spots:
        if spot.in_town:
            by_city.setdefault(spot.town.rank, []).append(spot)
    for rank, inside in sorted(by_city.items()):
        if len(inside) < BASE_SHARE * len(spots):
            continue
        middle = inside[len(inside) // 2]
        near = sum(s.town.rank == rank or distance_km(s.position, middle.position) <= DAY_TRIP_KM for s in spots)
        if near >= CITY_SHARE * len(spots):
            return middle.town.city
    return None


def _area(towns: list[Town], homes: Sequence[Position]) -> str:
    regions = [town.region for town in towns]
    countries = [town.country for town in towns]
    continents = [town.continent for town in towns]
    country = _covering(countries, 1)
    # People don't name their own country where two of its regions will do.
    domestic = country and any((spot := _spot((lat, lon))) and spot.town.country == country for lat, lon in homes)
    return (
        _covering(regions, 2 if domestic else 1)
        or _covering(countries, 2)
        or _covering(continents, 2)
        or "Around the world"
    )


def _covering(names: list[str], at_most: int) -> str | None:
    """The fewest names that cover most photos, sorted so that more photos can't swap them."""
    ranked = sorted(Counter(filter(None, names)).items(), key=lambda item: (-item[1], item[0]))
    for count in range(1, at_most + 1):
        if sum(photos for _, photos in ranked[:count]) >= AREA_SHARE * len(names):
            return " and ".join(sorted(name for name, _ in ranked[:count]))
    return None
