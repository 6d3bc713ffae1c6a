import random
from datetime import datetime

import pytest
from msgspec.structs import replace

from photoevents.localtime import REACH_SECONDS, local_times
from photoevents.media.facts import Clock, Facts, Kind
from photoevents.times import DAY, HOUR, MINUTE, to_seconds
from tests.media.support import machine_zone

JULY = to_seconds(datetime(2021, 7, 10, 6, 0))  # in UTC
VIDEO = Facts(Kind.VIDEO, JULY, Clock.UTC)
TOKYO = {"lat": 35.68, "lon": 139.77}


@pytest.fixture(autouse=True)
def machine_at_plus_two():
    with machine_zone("XYZ-2"):
        yield


def shot(hours_later, zone, camera, **facts):
    """A photo whose clock and offset together give the true instant."""
    return Facts(
        Kind.IMAGE, JULY + int((hours_later + zone) * HOUR), offset_seconds=zone * HOUR, camera=camera, **facts
    )


def outing(hours_later, zone, camera, count=6, minutes=10, **facts):
    return [shot(hours_later + number * minutes / 60, zone, camera, **facts) for number in range(count)]


def zones(photos, *others, owners=None):
    """The offsets that the photos get, and the shifts that are offered for them, in hours."""
    times = local_times([*photos, *(photo for group in others for photo in group)], owners)[: len(photos)]
    for photo, local in zip(photos, times, strict=True):
        assert local.seconds - local.offset_seconds == photo.seconds - (photo.offset_seconds or 0)
    return {(local.offset_seconds / HOUR, local.offered_shift_seconds / HOUR) for local in times}


@pytest.mark.parametrize("facts", [VIDEO, shot(0, 0, "camera")])
def test_the_position_comes_first_and_knows_summer_time(facts):
    in_new_york = replace(facts, lat=40.71, lon=-74.0)
    assert zones([in_new_york], [shot(0, 9, "iPhone")]) == {(-4, 0)}
    assert zones([replace(in_new_york, seconds=JULY + 180 * DAY)]) == {(-5, 0)}


@pytest.mark.parametrize("side", [-1, 1])
def test_a_time_in_utc_takes_the_nearest_offset_within_48_hours(side):
    assert zones([VIDEO], [shot(2 * side, 1, "iPhone"), shot(-3 * side, -6, "iPhone")]) == {(1, 0)}
    assert zones([VIDEO], [shot(48 * side, 9, "iPhone")]) == {(9, 0)}
    assert zones([VIDEO], [shot(49 * side, 9, "iPhone")]) == {(2, 0)}


def test_a_true_zero_stands_though_a_photo_from_tokyo_follows():
    london = [*outing(0, 0, "Canon"), *outing(0.1, 0, "Nikon"), VIDEO]
    assert zones(london, [shot(46, 9, "iPhone", **TOKYO)]) == {(0, 0)}


@pytest.mark.parametrize("phone", ["iPhone", "Unheard-of"])
@pytest.mark.parametrize(("home", "away"), [(0, 2), (2, 9), (2, -7), (2, 3)])
def test_a_camera_on_home_time_falls_in_with_the_other_device(phone, home, away):
    camera, other = outing(0.02, home, "Canon"), outing(0, away, phone)
    assert zones([*camera, *other, VIDEO]) == {(away, 0)}


def test_a_phone_in_london_draws_a_camera_to_zero():
    assert zones(outing(0, 2, "Canon") + outing(0, 0, "Pixel 8")) == {(0, 0)}


def test_a_position_shows_which_of_two_cameras_is_right():
    assert zones(outing(0, -5, "Canon") + outing(0, 9, "Nikon", **TOKYO)) == {(9, 0)}


def test_a_clock_that_was_changed_without_its_zone_stands():
    assert zones(outing(7, 2, "Canon"), outing(0, 9, "iPhone")) == {(2, 0)}


def test_two_phones_in_two_zones_are_both_right():
    assert zones(outing(0, 2, "Pixel 8"), outing(0, 9, "iPhone")) == {(2, 0)}


def test_a_camera_that_follows_its_travels_keeps_each_offset():
    assert zones([shot(0, 0, "Canon")], [shot(1, 1, "Canon")]) == {(0, 0)}


def test_a_shift_is_only_offered_where_it_is_unclear():
    both_fit = outing(0, 9, "iPhone") + outing(-7, 9, "iPhone")
    assert zones(outing(0, 2, "Canon"), both_fit) == {(2, 7)}
    assert zones(outing(0, 2, "Canon"), outing(5, 9, "iPhone")) == {(2, 7)}
    assert zones(outing(0, 2, "Canon"), outing(0, 9, "iPhone"), owners=[1] * 6 + [2] * 6) == {(2, 7)}


def test_a_whole_trip_moves_but_not_the_days_at_home_around_it():
    rng = random.Random(3)

    def days(numbers, zone, camera, local_zone):
        hours = (day * 24 + rng.uniform(3, 15) - local_zone for day in numbers for _ in range(12))
        return [shot(hour, zone, camera) for hour in hours]

    phone = days([-2, 9], 2, "iPhone", 2) + days([0, 1, 2, 4, 5, 6], 9, "iPhone", 9)
    trip, at_home = days(range(7), 2, "Canon", 9), days([-2, 9], 2, "Canon", 2)
    assert zones(trip, at_home, phone) == {(9, 0)}
    assert zones(at_home, trip, phone) == {(2, 0)}


def test_a_time_depends_neither_on_order_nor_on_photos_out_of_reach():
    rng = random.Random(5)
    devices = [(2, "Canon"), (9, "iPhone"), (0, "Nikon"), (2, "iPhone")]
    photos = [shot(rng.uniform(0, 900), *rng.choice(devices)) for _ in range(150)]
    photos += [replace(VIDEO, seconds=JULY + rng.randrange(900 * HOUR)) for _ in range(30)]
    for photo, local in zip(photos, local_times(photos), strict=True):
        near = [other for other in photos if abs(other.seconds - photo.seconds) <= REACH_SECONDS + MINUTE]
        rng.shuffle(near)
        assert local_times(near)[near.index(photo)] == local
