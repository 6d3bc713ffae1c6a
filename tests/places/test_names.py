import math
import random

import pytest

from photoevents.places import names
from photoevents.places.names import place_name

LISBON, SINTRA, PORTO, FARO = (38.71, -9.14), (38.80, -9.39), (41.15, -8.61), (37.02, -7.93)
MADRID, PARIS, ROME, BERLIN = (40.42, -3.70), (48.86, 2.35), (41.90, 12.50), (52.52, 13.40)
FLORENCE, SIENA, PISA = (43.77, 11.25), (43.32, 11.33), (43.72, 10.40)
LONDON, GATWICK = (51.51, -0.12), (51.15, -0.18)
DENVER, MOAB, ZION, SEDONA, TUCSON = (
    (39.74, -104.99),
    (38.57, -109.55),
    (37.2, -113),
    (34.87, -111.76),
    (32.2, -111),
)
TOKYO, SYDNEY, LIMA = (35.68, 139.76), (-33.87, 151.21), (-12.05, -77.04)


@pytest.mark.parametrize(
    ("photos", "name"),
    [
        ({(40.68, -73.95): 5}, "New York"),
        ({(51.48, 0.0): 5}, "London"),
        ({(35.44, 139.64): 5}, "Yokohama"),
        ({(45.434, 12.338): 5}, "Venice"),
        ({SINTRA: 9}, "Sintra"),
        ({LISBON: 30, SINTRA: 10}, "Lisbon"),
        ({LISBON: 10, SINTRA: 25}, "Lisbon"),
        ({FLORENCE: 10, SIENA: 10, PISA: 10}, "Tuscany"),
        ({LISBON: 10, PORTO: 10, FARO: 10}, "Portugal"),
        ({MADRID: 15, LISBON: 10}, "Portugal and Spain"),
        ({MADRID: 10, PARIS: 10, ROME: 10, BERLIN: 10}, "Europe"),
        ({PARIS: 10, SYDNEY: 10, TOKYO: 10, LIMA: 10}, "Around the world"),
        ({(39.0, -116.6): 5}, "Nevada"),
        ({(30, -45): 5}, None),
        ({(30, -45): 20, LISBON: 1}, None),
        ({}, None),
        ({(math.nan, math.nan): 9, PARIS: 1}, "Paris"),
    ],
)
def test_an_event_gets_the_smallest_place_that_holds_it(photos, name):
    assert place_name(spread(photos), []) == name


@pytest.mark.parametrize(
    ("photos", "home", "name"),
    [
        ({LONDON: 9}, LONDON, None),
        ({(51.48, 0.0): 9}, LONDON, None),
        ({LONDON: 9, PARIS: 1}, LONDON, None),
        ({GATWICK: 2, LONDON: 1, LISBON: 4}, LONDON, "Lisbon"),
        ({(50.82, -0.14): 6, LONDON: 2}, LONDON, "Brighton"),
        ({MOAB: 5, ZION: 5, SEDONA: 5, TUCSON: 5}, DENVER, "Arizona and Utah"),
        ({MOAB: 5, ZION: 5, SEDONA: 5, TUCSON: 5}, LONDON, "United States"),
    ],
)
def test_home_is_never_named(photos, home, name):
    assert place_name(spread(photos), [TOKYO, home]) == name


def test_the_date_line_does_not_part_a_place_or_hide_home():
    taveuni = [(-16.8, 179.99), (-16.8, -179.99)] * 3
    assert place_name(taveuni, []) == place_name(taveuni[:1], []) is not None
    assert place_name(taveuni[1:2], [taveuni[0]]) is None


@pytest.mark.parametrize("count", [2, 7, 1000])
def test_order_does_not_matter(count):
    rng = random.Random(count)
    positions = [(rng.gauss(46, 1), rng.gauss(8, 2)) for _ in range(count)]
    assert len({place_name(rng.sample(positions, count), []) for _ in range(5)}) == 1


def test_a_huge_event_takes_a_bounded_number_of_lookups():
    rng = random.Random(0)
    positions = [(rng.uniform(44, 48), rng.uniform(0, 5)) for _ in range(10_000)]
    before = names._spot.cache_info().misses
    assert place_name(positions, []) == "France"
    assert names._spot.cache_info().misses - before <= names.MOST_LOOKUPS


def spread(photos):
    return [position for position, count in photos.items() for _ in range(count)]
