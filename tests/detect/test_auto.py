"""`auto` groups as a person would. In a list of folders, "+party" is a party with snapshots stuck to it."""

from dataclasses import replace

import numpy as np
import pytest

from photoevents.detect.auto import Auto
from photoevents.detect.auto.scale import COARSEST_LEVEL, FINEST_LEVEL
from photoevents.detect.incremental import Analysis
from photoevents.detect.measures import boundary_scores
from photoevents.detect.timeline import Timeline
from photoevents.times import DAY, HOUR
from tests.detect.lives import BERLIN, HAMBURG, LISBON, MUNICH, NOWHERE, Life, published

AUTO = Auto()


@pytest.fixture(params=range(3))
def seed(request):
    return request.param


@pytest.fixture(params=[True, False], ids=["positions", "no positions"])
def life(request, seed):
    return Life(seed, positions=request.param)


def albums(life, days):
    """The outings of someone who takes no snapshots."""
    for day in days:
        life.shoot(f"day {day}", day, (13, 16), 15)
    return [f"day {day}" for day in days]


@pytest.mark.parametrize("daily", [6, 25, 200])
@pytest.mark.parametrize("weeks_at_home", [0, 1, 3, 20])
def test_a_week_in_lisbon_is_one_event(life, daily, weeks_at_home):
    life.weekdays(range(-7 * weeks_at_home, 0)).weekdays(range(7, 7 + 7 * weeks_at_home))
    life.trip("lisbon", range(7), daily=daily + (0 if life.positions else 4))
    folders = life.folders(AUTO)
    assert life.is_whole(AUTO, "lisbon")
    assert folders == ["lisbon"]


def test_a_trip_keeps_its_thin_days_when_it_is_all_there_is(life):
    life.shoot("lisbon", 0, (19, 20), 2, LISBON).trip("lisbon", [1, 2, 4, 5, 6])
    life.shoot("lisbon", 3, (13, 13), 1, LISBON).shoot("lisbon", 7, (9, 9), 1, LISBON)
    assert life.is_whole(AUTO, "lisbon")


def test_a_three_week_holiday_alone_is_neither_home_nor_ordinary(life):
    assert life.trip("lisbon", range(21)).folders(AUTO) == ["lisbon"]


def test_away_from_home_even_a_photo_now_and_then_is_a_trip(seed):
    life = Life(seed).weekdays(range(-21, 0)).trip("lisbon", [0, 1, 5, 6], daily=2)
    assert life.folders(AUTO) == ["lisbon"]


def test_a_camera_without_positions_follows_the_phone(seed):
    life = Life(seed).weekdays(range(-28, 0)).weekdays(range(8, 28))
    life.trip("lisbon", [0, 6], daily=3).trip("lisbon", [3], NOWHERE)
    assert life.folders(AUTO) == ["lisbon"]
    assert life.is_whole(AUTO, "lisbon")


def test_a_stale_position_does_not_split_a_trip(seed):
    life = Life(seed).weekdays(range(-28, 0)).trip("lisbon", range(7)).shoot("lisbon", 3, (14, 14), 1, BERLIN)
    assert life.is_whole(AUTO, "lisbon")


def test_leaving_and_coming_back_are_boundaries(seed):
    life = Life(seed).weekdays(range(-28, 0)).shoot("brunch", 0, (9, 11), 20)
    life.shoot("hamburg", 0, (13, 18), 20, HAMBURG).shoot("dinner", 0, (20, 23), 20)
    assert life.folders(AUTO) == ["brunch", "hamburg", "dinner"]


def test_day_trips_stay_apart_though_no_photo_shows_the_way_home(seed):
    life = Life(seed).weekdays(range(-28, 0)).shoot("north", 5, (11, 16), 30, (53.1, 13.4))
    life.shoot("south", 6, (11, 16), 30, (51.9, 13.4)).shoot("hamburg", 12, (11, 16), 30, HAMBURG)
    assert life.folders(AUTO) == ["north", "south", "hamburg"]


def test_a_long_commute_is_no_trip(seed):
    life = Life(seed).weekdays(range(-140, 0)).weekdays(range(14), (52.0, 13.0))
    assert life.folders(AUTO) == []


@pytest.mark.parametrize("background", ["none", "snapshots", "albums"])
@pytest.mark.parametrize("second", [(6, (13, 17)), (5, (11, 14))], ids=["next day", "same day"])
def test_two_parties_on_one_weekend_are_two(life, background, second):
    earlier = albums(life, range(-400, -20, 30)) if background == "albums" else []
    life.weekdays(range(-70, 70) if background == "snapshots" else ())
    life.shoot("dance", 5, (19, 25), 30).shoot("lunch", *second, 20)
    assert sorted(life.folders(AUTO)) == sorted([*earlier, "dance", "lunch"])


@pytest.mark.parametrize("weeks", [0, 10])
def test_a_big_event_does_not_shatter_at_lunch(life, weeks):
    life.weekdays(range(-7 * weeks, 7 * weeks))
    for hours in [(9, 11.5), (14.5, 17), (19, 23)]:
        life.shoot("wedding", 5, hours, 400)
    assert life.folders(AUTO) == ["wedding"]


def test_a_party_past_midnight_and_into_the_morning_is_one(life):
    life.weekdays(range(-70, 70)).shoot("party", 5, (21, 30), 40)
    assert life.folders(AUTO) == ["party"]
    assert life.is_whole(AUTO, "party")


@pytest.mark.parametrize("weeks", [1, 3, 30])
def test_weekday_snapshots_make_no_event_and_stick_to_none(life, weeks):
    parties = albums(life, range(5, 7 * weeks, 21))
    assert life.weekdays(range(7 * weeks + 5)).folders(AUTO) == parties


def test_a_snapshot_every_few_days_makes_no_event(life):
    trips = [f"trip {start}" for start in (40, 150, 300)]
    for name in trips:
        life.trip(name, range(int(name[5:]), int(name[5:]) + 4))
    for day in np.cumsum(life.random.integers(2, 8, 80)):
        if all(abs(day - int(name[5:])) > 8 for name in trips):
            life.shoot("", day, (life.random.uniform(9, 20),) * 2, 1)
    assert life.folders(AUTO) == trips


def test_a_keen_photographers_ordinary_days_are_no_trip(life):
    for day in [*range(60), *range(67, 120)]:
        life.shoot("", day, (9, 20), life.random.integers(6, 16))
    labels = AUTO.detect(life.trip("lisbon", range(60, 67), daily=80).timeline)
    assert life.is_whole(AUTO, "lisbon")
    assert "lisbon" in life.folders(AUTO)
    assert np.bincount(labels[life.names == ""]).max() < 16


@pytest.mark.parametrize("days", [(0, 1), (0, 1, 2), (0, 2, 4), (0, 1, 7), (0, 1, 14), (0, 3, 40), (0, 90)])
@pytest.mark.parametrize(("count", "hours"), [(6, 0.5), (8, 2), (15, 4), (60, 5)])
def test_the_outings_on_one_card_are_one_event_each(life, days, count, hours):
    for day in days:
        life.shoot(f"day {day}", day, (11, 11 + hours), count)
    assert life.folders(AUTO) == [f"day {day}" for day in days]


def test_home_and_a_trip_may_both_straddle_the_date_line(seed):
    life = Life(seed).weekdays(range(-28, 0, 2), (-16.8, 179.99)).weekdays(range(-27, 0, 2), (-16.8, -179.99))
    life.trip("tour", [0, 1], (-30, 179.9), daily=3).trip("tour", [2, 3], (-30, -179.9), daily=3)
    assert life.folders(AUTO) == ["tour"]
    assert life.is_whole(AUTO, "tour")


def test_after_a_move_the_old_home_is_a_trip_and_the_new_one_is_not(seed):
    life = Life(seed).weekdays([*range(70), *range(77, 203)]).trip("visit", range(70, 74), MUNICH, daily=2)
    life.weekdays([*range(203, 350), *range(357, 400)], MUNICH).trip("return", range(350, 354), BERLIN, daily=2)
    assert life.folders(AUTO) == ["visit", "return"]


def test_late_photos_of_an_afternoon_belong_to_its_outing(life):
    assert life.shoot("outing", 5, (10, 13), 20).shoot("outing", 5, (15, 17), 5).folders(AUTO) == ["outing"]


def test_a_lone_photo_and_a_later_pair_stay_small_groups(life):
    life.shoot("", 3, (12, 12), 1).shoot("", 9, (15, 15.1), 2)
    assert AUTO.detect(life.timeline).tolist() == [0, 1, 1]


def test_a_month_boundary_does_not_split_a_trip(life):
    august_30 = 237
    assert life.trip("trip", range(august_30, august_30 + 4)).folders(AUTO) == ["trip"]


def test_the_finest_granularity_splits_a_trip_into_days(life):
    life.weekdays(range(-28, 0)).trip("lisbon", range(7), daily=40)
    assert life.folders(Auto(granularity=3)) == ["lisbon"] * 7


def test_the_coarsest_granularity_joins_neighbours_but_not_seasons(life):
    albums(life, [0, 1, 3, 100])
    assert life.folders(Auto(granularity=-3)) == ["day 0+day 1+day 3", "day 100"]


def test_events_follow_the_selected_scale():
    timeline, _ = published("scored", "family.csv")
    analysis = Analysis.of(timeline, AUTO)
    counts = [
        replace(analysis, profile=replace(analysis.profile, level=level)).events(AUTO).max()
        for level in range(COARSEST_LEVEL, FINEST_LEVEL + 1)
    ]
    assert counts == sorted(counts)
    assert counts[-1] > 1.2 * counts[0]


def test_two_outings_on_a_day_are_parted_by_their_novelty(life):
    timeline = life.shoot("a", 0, (10, 14), 30).shoot("b", 0, (19, 23), 30).timeline
    analysis = Analysis.of(timeline, AUTO)
    flat = np.full(len(timeline) - 1, len(AUTO.scales_seconds), dtype=np.int8)
    assert analysis.events(AUTO).max() == 1
    assert replace(analysis, levels={0: flat}).events(AUTO).max() == 0


def test_a_thin_day_beside_an_outing_belongs_to_it_only_where_snapshots_are_rare(seed):
    sparse, dense = Life(seed, positions=False), Life(seed, positions=False)
    albums(sparse, range(-400, -20, 30))
    dense.weekdays(range(-100, 0))
    for life in (sparse, dense):
        life.shoot("weekend", 4, (18, 18), 1).shoot("weekend", 5, (12, 16), 20)
    assert sparse.is_whole(AUTO, "weekend")
    assert not dense.is_whole(AUTO, "weekend")


def test_camera_years_and_phone_years_are_each_cut_at_their_own_scale(seed):
    life = Life(seed, positions=False).weekdays(range(1000))
    for day in range(-1500, -400, 45):
        life.shoot(f"weekend {day}", day, (18, 18), 1).shoot(f"weekend {day}", day + 1, (12, 16), 20)
    assert all(life.is_whole(AUTO, name) for name in set(life.names) - {""})
    assert "snapshots" not in life.folders(AUTO)


def test_a_few_old_photos_do_not_coarsen_a_phone_roll():
    roll, _ = published("other", "phone_roll.csv")
    with_old = Timeline.from_seconds([*np.arange(30) * 200 * DAY, *roll.seconds])
    # The first three gaps are compared with the long one before them.
    assert np.array_equal(np.diff(AUTO.detect(with_old)[33:]), np.diff(AUTO.detect(roll)[3:]))


def test_the_scale_and_the_events_hold_steady_as_a_real_phone_roll_grows():
    timeline, _ = published("other", "phone_roll.csv")
    analyses = [Analysis.of(timeline.take(slice(count)), AUTO) for count in range(1, len(timeline), 11)]
    assert len({analysis.profile.level for analysis in analyses}) == 1
    assert np.diff([analysis.events(AUTO).max() for analysis in analyses]).min() >= -8


def test_a_real_phone_roll_has_no_event_of_weeks():
    timeline, _ = published("other", "phone_roll.csv")
    events = np.split(timeline.seconds, np.flatnonzero(np.diff(AUTO.detect(timeline))) + 1)
    assert max(map(np.ptp, events)) < 14 * DAY


@pytest.mark.parametrize("name", ["family", "outings", "trips"])
def test_published_albums_are_found_better_than_by_days_or_a_fixed_gap(name):
    timeline, labels = published("scored", f"{name}.csv")
    by_gap = np.append(0, np.cumsum(np.diff(timeline.seconds) > 36 * HOUR))
    peers = [boundary_scores(labels, found)[2] for found in (timeline.seconds // DAY, by_gap)]
    assert boundary_scores(labels, AUTO.detect(timeline))[2] > max(0.85, *peers)


def test_a_real_journey_of_months_without_positions_is_a_few_events():
    timeline, labels = published("stages", "blog_climbing.csv")
    assert AUTO.detect(timeline).max() <= labels.max()


def test_real_tours_of_a_few_photos_a_day_stay_whole():
    timeline, labels = published("occasions", "albums_bike_tours.csv")
    assert boundary_scores(labels, AUTO.detect(timeline))[2] > 0.95


def test_a_time_lapse_of_days_is_one_event():
    assert AUTO.detect(Timeline.from_seconds(np.arange(0, 20 * DAY, 600))).max() == 0
