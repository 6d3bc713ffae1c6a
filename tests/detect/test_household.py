"""Two people's photos of one thing are one event, and of two things, two."""

from itertools import combinations

import numpy as np
import pytest

from photoevents.detect.auto import Auto
from photoevents.detect.household import REACH_SECONDS, join
from photoevents.detect.timeline import Timeline
from photoevents.times import HOUR
from tests.detect.lives import BERLIN, HAMBURG, LISBON, NOWHERE, Life

AUTO = Auto()
with_and_without_positions = pytest.mark.parametrize(
    "known", [(True, True), (True, False), (False, False)], ids=["both", "one", "neither"]
)


def seen_by(known, *places):
    return [place if has_positions else NOWHERE for has_positions, place in zip(known, places, strict=True)]


@with_and_without_positions
def test_a_trip_together_is_one_event(known):
    life = Life()
    for owner, (home, abroad) in enumerate(
        zip(seen_by(known, BERLIN, BERLIN), seen_by(known, LISBON, LISBON), strict=True)
    ):
        life.weekdays(range(-28, 0), home, owner=owner).trip("lisbon", range(owner, 7), abroad, owner=owner)
    assert life.folders(AUTO)[-1] == "lisbon"
    assert life.is_whole(AUTO, "lisbon")


@with_and_without_positions
def test_a_party_together_is_one_event(known):
    first, second = seen_by(known, BERLIN, BERLIN)
    life = Life().shoot("party", 5, (17, 25), 60, first).shoot("party", 5, (21, 22), 4, second, owner=1)
    assert life.is_whole(AUTO, "party")


@pytest.mark.parametrize("elsewhere", [HAMBURG, (52.40, 13.06)], ids=["far", "next town"])
def test_one_day_in_two_cities_is_two_events(elsewhere):
    life = Life().shoot("zoo", 5, (10, 17), 40).shoot("harbour", 5, (11, 18), 40, elsewhere, owner=1)
    assert life.folders(AUTO) == ["zoo", "harbour"]


@with_and_without_positions
@pytest.mark.parametrize("days", [3, 7])
def test_a_trip_abroad_is_not_joined_to_days_at_home(known, days):
    abroad, home = seen_by(known, LISBON, BERLIN)
    life = Life().trip("lisbon", range(4, 4 + days), abroad).weekdays(range(-28, 28), home, owner=1)
    assert life.shoot("party", 5, (14, 24), 40, home, owner=1).folders(AUTO) == ["lisbon", "party"]


def test_one_owners_segments_come_back_as_they_are():
    assert join(Timeline.from_seconds([0, 1, 2]), np.array([5, 9, 9])).tolist() == [5, 9, 9]


@pytest.mark.parametrize("seed", range(5))
def test_events_are_the_connected_components_of_pairs_judged_alone(seed):
    life = Life(seed)
    for number in range(45):
        start, place = life.random.uniform(0, 6), (BERLIN, BERLIN, HAMBURG, NOWHERE)[life.random.integers(4)]
        hours = (start, start + life.random.exponential(4))
        life.shoot(str(number), number // 3 / 2, hours, life.random.integers(1, 30), place, number % 3)
    timeline, segments = life.timeline, life.names.astype(int)
    expected = np.arange(45)
    for a, b in combinations(range(45), 2):
        pair = np.isin(segments, (a, b))
        if len(set(join(timeline.take(pair), segments[pair]))) == 1:
            first, second = timeline.seconds[segments == a], timeline.seconds[segments == b]
            assert a % 3 != b % 3
            assert max(first[0] - second[-1], second[0] - first[-1]) <= REACH_SECONDS <= 6 * HOUR
            expected[np.isin(expected, expected[[a, b]])] = expected[[a, b]].min()
    assert 1 < len(set(expected)) < 45
    assert np.array_equal(join(timeline, segments), expected[segments])
