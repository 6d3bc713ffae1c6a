import random
from datetime import datetime

import pytest

from photoevents.localtime import Donor, local_time, needs_offset, useful_donors
from photoevents.media.facts import Clock, Facts, Kind
from photoevents.times import DAY, HOUR, MINUTE, to_seconds
from tests.media.support import machine_zone

JULY = to_seconds(datetime(2021, 7, 10, 13, 1))
VIDEO = Facts(Kind.VIDEO, JULY, Clock.UTC)
KEPT_ON_UTC = Facts(Kind.IMAGE, JULY, offset_seconds=0, camera="camera")


@pytest.fixture(autouse=True)
def machine_at_plus_nine():
    with machine_zone("XYZ-9"):
        yield


def offset_hours(facts, *donors):
    """Each donor is its distance in hours, its offset in hours, and its camera."""
    taken, offset = local_time(facts, [Donor(JULY + at * HOUR, hours * HOUR, by) for at, hours, by in donors])
    assert taken == facts.seconds + offset
    return offset / HOUR


def test_only_utc_and_a_recorded_zero_need_an_offset():
    assert needs_offset(VIDEO)
    assert needs_offset(KEPT_ON_UTC)
    assert not needs_offset(KEPT_ON_UTC._replace(offset_seconds=None))
    assert not needs_offset(KEPT_ON_UTC._replace(offset_seconds=HOUR))
    assert not needs_offset(Facts(Kind.IMAGE, JULY, Clock.DAY))
    assert not needs_offset(Facts(Kind.IMAGE))


@pytest.mark.parametrize("facts", [VIDEO, KEPT_ON_UTC])
def test_the_position_comes_first_and_knows_summer_time(facts):
    in_new_york = facts._replace(lat=40.71, lon=-74.0)
    assert offset_hours(in_new_york, (0, 2, "phone")) == -4
    assert offset_hours(in_new_york._replace(seconds=JULY + 180 * DAY)) == -5


def test_the_nearest_recorded_offset_comes_next():
    assert offset_hours(VIDEO, (-5, 1, "phone"), (0, 0, "camera"), (3, -6, None), (4, 2, "phone")) == -6
    assert offset_hours(VIDEO, (-2, 1, "phone"), (3, -6, "phone")) == 1


@pytest.mark.parametrize("side", [-1, 1])
def test_an_offset_reaches_48_hours(side):
    assert offset_hours(VIDEO, (48 * side, 2, "phone")) == 2
    assert offset_hours(VIDEO, (49 * side, 2, "phone")) == 9


def test_a_recorded_zero_beats_the_machines_zone():
    assert offset_hours(VIDEO, (30, 0, "phone")) == 0
    assert offset_hours(KEPT_ON_UTC) == 0


def test_a_camera_kept_on_utc_falls_in_beside_a_phone():
    phone = Donor(JULY - MINUTE, 2 * HOUR, "phone")
    assert local_time(KEPT_ON_UTC, [phone]) == (to_seconds(datetime(2021, 7, 10, 15, 1)), 2 * HOUR)


def test_a_camera_that_follows_its_travels_keeps_its_zero():
    assert offset_hours(KEPT_ON_UTC, (5, 1, "camera")) == 0


def test_dropping_useless_donors_changes_no_result():
    rng = random.Random(5)
    donors = sorted(
        Donor(JULY + rng.choice((0, 10, 11, 30)) * DAY + rng.randrange(DAY), offset, "phone")
        for offset in [0] * 500 + [HOUR]
    )
    useful = useful_donors(reversed(donors))
    assert len(useful) < 20
    for seconds in range(JULY - 3 * DAY, JULY + 35 * DAY, HOUR):
        facts = VIDEO._replace(seconds=seconds)
        assert local_time(facts, useful) == local_time(facts, donors)
