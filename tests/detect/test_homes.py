import numpy as np
import pytest

from photoevents.detect.geo import distance_km
from photoevents.detect.homes import find_homes, home_at
from photoevents.times import DAY
from tests.detect.lives import BERLIN, LISBON, MONDAY, MUNICH, Life


def places(life):
    return [(home.lat, home.lon) for home in find_homes(life.timeline)]


def test_distances_are_great_circles():
    km = distance_km([0, 0, 0, np.nan], [0, 179.5, 0, 0], [90, 0, 0, 0], [0, -179.5, 180, 0])
    assert km == pytest.approx([10007.5, 111.2, 20015.1, np.nan], abs=0.1, nan_ok=True)


def test_home_is_where_photos_recur_and_not_where_most_were_taken():
    assert places(Life().weekdays(range(21)).trip("", range(21, 42), daily=100)) == [(52.5, 13.4)]


@pytest.mark.parametrize("days", [range(7), range(21), [*range(7), *range(365, 372)]])
def test_holidays_alone_make_no_home(days):
    assert places(Life().trip("", days)) == []


def test_there_is_no_home_without_positions():
    assert places(Life(positions=False).weekdays(range(100))) == []


def test_a_summer_away_is_no_move():
    life = Life().weekdays(range(200)).weekdays(range(200, 270), LISBON).weekdays(range(270, 400))
    assert places(life) == [(52.5, 13.4)]


@pytest.mark.parametrize("day", [196, 203, 210, 217, 224])
def test_a_move_is_dated_to_its_first_day(day):
    homes = find_homes(Life().weekdays(range(day), BERLIN).weekdays(range(day, day + 90), MUNICH).timeline)
    moved = MONDAY + day * DAY
    assert [home_at(homes, seconds).lat for seconds in (-1e12, moved - 1, moved, 1e12)] == [
        52.5,
        52.5,
        48.1,
        48.1,
    ]
