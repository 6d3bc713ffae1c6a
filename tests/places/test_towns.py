import math
from zoneinfo import available_timezones

import numpy as np
import pytest

from photoevents.detect.geo import distance_km as distances_km
from photoevents.places.towns import DATA, STEPS_PER_DEGREE, distance_km, nearest_town
from photoevents.places.zones import zone_at


@pytest.mark.parametrize(
    ("position", "zone"),
    [
        ((38.72, -9.14), "Europe/Lisbon"),
        ((40.68, -73.95), "America/New_York"),
        ((27.7, 85.3), "Asia/Kathmandu"),
        ((-25.34, 131.04), "Australia/Darwin"),
        ((78.2, 15.6), "Arctic/Longyearbyen"),
        ((-16.8, 179.99), "Pacific/Fiji"),
        ((-16.8, -179.99), "Pacific/Fiji"),
        ((-16.8, -180), "Pacific/Fiji"),
    ],
)
def test_zone_is_that_of_the_nearest_town(position, zone):
    assert zone_at(*position) == zone


@pytest.mark.parametrize("position", [(30, -45), (-45, -130), (90, 0), (math.nan, 0), (91, 0), (0, math.inf)])
def test_open_sea_and_impossible_positions_have_no_zone(position):
    assert zone_at(*position) is None


def test_every_zone_is_known_to_python():
    with np.load(DATA) as data:
        assert set(data["zones"].tobytes().decode().split()) <= available_timezones()


def test_search_agrees_with_measuring_every_town():
    with np.load(DATA) as data:
        lat, lon = data["lat"] / STEPS_PER_DEGREE, data["lon"] / STEPS_PER_DEGREE
    random = np.random.default_rng(0)
    anywhere = random.uniform((-90, -180), (90, 180), (60, 2))
    date_line = np.column_stack([random.uniform(-50, 75, 30), random.choice([-179.9, 179.9], 30)])
    towns = random.choice(len(lat), 30)
    for position in np.vstack([anywhere, date_line, np.column_stack([lat[towns] + 0.05, lon[towns]])]).tolist():
        least = distances_km(*position, lat, lon).min()
        town = nearest_town(*position)
        if least > 600:
            assert town is None
        else:
            assert distance_km(position, town.position) == pytest.approx(least, abs=0.01)


def test_data_is_small_and_credited():
    assert DATA.stat().st_size < 5_000_000
    assert "Creative Commons Attribution" in DATA.with_name("GEONAMES.md").read_text()
