"""The world's towns of 1,000 people or more, and the one nearest to a position.

The towns are sorted by band of latitude and then by longitude, so those near a position lie in a few
runs that a binary search finds. The file is read at the first look-up. It isn't compressed, since inflating it
took as long as all the rest of that look-up.
"""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Position = tuple[float, float]  # latitude and longitude in degrees

DATA = Path(__file__).with_name("geonames.npz")
EARTH_KM = 6371.0
STEPS_PER_DEGREE = 1000
_BANDS_PER_DEGREE = 4
_BAND_WIDTH = 400  # any number above 360 keeps the bands' keys apart
# Most positions are settled by the first circle. The last is wide enough for the Sahara and the outback.
_SEARCH_KM = (12, 60, 600)


class Town(NamedTuple):
    """A town. A suburb has its own position and zone, and everything else of its city."""

    position: Position
    zone: str
    rank: int  # of the city by population, from 0 for the largest; it tells namesakes apart too
    city: str
    region: str  # empty where GeoNames has no name
    country: str
    continent: str


def distance_km(a: Position, b: Position) -> float:
    """Along the Earth's surface, by the haversine formula."""
    lat_a, lat_b = math.radians(a[0]), math.radians(b[0])
    across = math.cos(lat_a) * math.cos(lat_b) * math.sin(math.radians(b[1] - a[1]) / 2) ** 2
    return 2 * EARTH_KM * math.asin(min(1.0, math.sqrt(math.sin((lat_b - lat_a) / 2) ** 2 + across)))


def is_position(lat: float, lon: float) -> bool:
    """False for NaN too."""
    return -90 <= lat <= 90 and -180 <= lon <= 180


def search_keys(lat: NDArray[np.float64], lon: NDArray[np.float64]) -> NDArray[np.float64]:
    """What the towns are sorted by."""
    return np.asarray(np.floor(lat * _BANDS_PER_DEGREE) * _BAND_WIDTH + lon)


def nearest_town(lat: float, lon: float) -> Town | None:
    """None if no town lies within 600 km, or if this is no position."""
    if not is_position(lat, lon):
        return None
    towns = _load()
    for radius_km in _SEARCH_KM:
        if (row := towns.nearest(lat, lon, radius_km)) is not None:
            return towns.town(row)
    return None


class _Names:
    """A list of names kept as one string of bytes, at a sixth of the memory of a list of strings."""

    def __init__(self, lines: NDArray[np.uint8]) -> None:
        self._text = lines.tobytes()
        self._starts = np.append(0, np.flatnonzero(lines == ord("\n")) + 1).astype(np.int32)

    def __getitem__(self, number: int) -> str:
        return self._text[self._starts.item(number) : self._starts.item(number + 1) - 1].decode()


class _Towns:
    def __init__(self, path: Path) -> None:
        with np.load(path) as data:
            lat, lon = data["lat"] / STEPS_PER_DEGREE, data["lon"] / STEPS_PER_DEGREE
            self._zone, self._city, self._region = data["zone"], data["city"], data["region"]
            self._zones, self._cities = _Names(data["zones"]), _Names(data["cities"])
            self._areas = [_Names(data[key]) for key in ("regions", "countries", "continents")]
        self._keys = search_keys(lat, lon)
        self._lat, self._lon = np.radians(lat, dtype=np.float32), np.radians(lon, dtype=np.float32)

    def town(self, row: int) -> Town:
        position = math.degrees(self._lat.item(row)), math.degrees(self._lon.item(row))
        rank = self._city.item(row)
        areas = (names[self._region.item(row)] for names in self._areas)
        return Town(position, self._zones[self._zone.item(row)], rank, self._cities[rank], *areas)

    def nearest(self, lat: float, lon: float, radius_km: float) -> int | None:
        angle = radius_km / EARTH_KM
        ends = self._keys.searchsorted(_key_ranges(lat, lon, angle)).tolist()
        runs = [np.arange(start, stop) for start, stop in zip(ends[::2], ends[1::2], strict=True)]
        rows = np.concatenate(runs)
        if not len(rows):
            return None
        lat, lon, lats = math.radians(lat), math.radians(lon), self._lat[rows]
        across = math.cos(lat) * np.cos(lats) * np.sin((self._lon[rows] - lon) / 2) ** 2
        haversines = np.sin((lats - lat) / 2) ** 2 + across
        best = haversines.argmin()
        return int(rows[best]) if haversines[best] <= math.sin(angle / 2) ** 2 else None


def _key_ranges(lat: float, lon: float, angle: float) -> list[float]:
    """Pairs of keys that enclose every town within `angle` radians."""
    height = math.degrees(angle)
    if abs(lat) + height >= 90:
        spans = [-181.0, 181.0]
    else:
        width = math.degrees(math.asin(math.sin(angle) / math.cos(math.radians(lat))))
        west, east = lon - width, lon + width
        spans = [max(west, -181), min(east, 181)]
        if west < -180:
            spans += [west + 360, 181]
        if east > 180:
            spans += [-181, east - 360]
    south, north = (math.floor(edge * _BANDS_PER_DEGREE) for edge in (lat - height, lat + height))
    return [band * _BAND_WIDTH + end for band in range(south, north + 1) for end in spans]


@cache
def _load() -> _Towns:
    return _Towns(DATA)
