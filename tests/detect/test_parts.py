"""Parts and reasons, which come from the same strengths as events."""

import numpy as np
import pytest

from photoevents.detect.auto import Auto
from photoevents.detect.incremental import Analysis
from photoevents.detect.reasons import Reason, in_words
from photoevents.detect.similarity import Similarity
from photoevents.detect.strength import PART_GRANULARITY
from photoevents.detect.timeline import Timeline
from photoevents.times import DAY, HOUR
from tests.detect.lives import HAMBURG, LISBON, MUNICH, Life, erratic


def parts(life):
    """The names in each part of the photos that have one."""
    _, labels = Analysis.of(life.timeline, Auto()).events_and_parts(Auto())
    names = life.names
    return ["+".join(sorted(set(names[labels == part]))) for part in np.unique(labels[names != ""])]


@pytest.mark.parametrize("positions", [True, False])
@pytest.mark.parametrize("daily", [8, 25, 200])
def test_a_trips_days_are_its_parts(positions, daily):
    life = Life(positions=positions).weekdays(range(-28, 0))
    for day in range(6):
        life.trip(f"day {day}", [day], daily=daily)
    assert len(life.folders(Auto())) == 1
    assert parts(life) == [f"day {day}" for day in range(6)]


def test_a_few_photos_spread_evenly_over_each_day_still_make_days():
    life = Life().weekdays(range(-28, 0))
    for day in range(5):
        for hour in (9, 12.7, 16.3, 20):
            life.shoot(f"day {day}", day, (hour, hour), 1, LISBON)
    assert parts(life) == [f"day {day}" for day in range(5)]


def test_another_region_on_the_same_day_is_another_part():
    life = Life().weekdays(range(-28, 0)).shoot("hamburg", 0, (8, 12), 6, HAMBURG)
    assert parts(life.shoot("munich", 0, (15, 20), 6, MUNICH)) == ["hamburg", "munich"]


def test_a_wedding_in_one_place_is_one_part():
    life = Life()
    for hours in [(9, 11.5), (14.5, 17), (19, 26)]:
        life.shoot("wedding", 5, hours, 400)
    assert parts(life) == ["wedding"]


def test_a_shared_trip_has_one_part_a_day_whoever_is_up_first():
    life = Life()
    for day in range(5):
        life.shoot(f"day {day}", day, (9, 20), 30, LISBON).shoot(
            f"day {day}", day, (8 + day % 2 * 3, 22), 20, LISBON, 1
        )
    assert parts(life) == [f"day {day}" for day in range(5)]


@pytest.mark.parametrize("method", [Auto, Similarity])
@pytest.mark.parametrize("seed", range(3))
def test_parts_are_a_finer_cut_of_the_same_tree(method, seed):
    analysis = Analysis.of(erratic(seed), method())
    events, labels = analysis.events_and_parts(method())
    assert np.array_equal(events, method().detect(analysis.timeline))
    assert np.array_equal(labels, analysis.events(method(granularity=PART_GRANULARITY)))


def test_no_photos_have_no_parts():
    assert [len(labels) for labels in Analysis.of(Timeline.from_seconds([]), Auto()).events_and_parts(Auto())] == [0, 0]


def test_each_boundary_says_why():
    life = Life().weekdays(range(-28, -2)).shoot("dance", -2, (19, 23), 30).shoot("lunch", -1, (12, 15), 30)
    life.trip("lisbon", range(3)).shoot("dinner", 3, (19, 21), 20).shoot("", 15, (21, 21), 1)
    timeline = life.timeline
    gaps = Analysis.of(timeline, Auto()).gaps_before(Auto())
    said = [
        in_words(gaps.reason[i], timeline.seconds[i] - timeline.seconds[i - 1])
        for i in np.flatnonzero(gaps.strength > -200)
    ]
    assert said[-6:] == [
        "another outing, 13 hours later", "left home", "a new day", "a new day", "came home", "12 days without a photo",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(1, "1 second"), (HOUR, "60 minutes"), (47 * HOUR, "47 hours"), (100 * DAY, "3 months"), (800 * DAY, "2 years")],
)
def test_a_pause_is_told_in_its_own_unit(seconds, words):
    assert in_words(Reason.PAUSE, seconds) == f"{words} without a photo"
