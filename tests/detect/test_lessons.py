"""Learning a person's taste from their events."""

import msgspec
import numpy as np
import pytest

from photoevents.detect.auto import Auto
from photoevents.detect.auto.taste import Taste
from photoevents.detect.labels import Example
from photoevents.detect.measures import boundary_scores
from photoevents.detect.timeline import Timeline
from tests.detect.lives import HAMBURG, Life, published


def example(life, labelled=lambda name: True):
    names = life.names
    labels = np.unique(names, return_inverse=True)[1]
    return Example(life.timeline, np.where([bool(name) and labelled(name) for name in names], labels, -1))


def holidays(*, by_day, owners=1):
    """Ten holidays, filed whole or day by day."""
    life = Life(positions=False)
    for start in range(0, 600, 60):
        for day in range(start, start + 5):
            life.trip(f"{day if by_day else start}", [day], owner=start // 60 % owners)
    return life


@pytest.mark.parametrize("owners", [1, 2])
def test_four_trips_split_into_days_teach_the_rest(owners):
    life = holidays(by_day=True, owners=owners)
    lesson = Auto().lesson([example(life, lambda name: int(name) < 240)], least_occasions=3)
    assert (lesson.taste, lesson.events, lesson.f_after) == (Taste(days=True), 20, 1)
    assert lesson.f_before < 0.5
    assert lesson.summary.startswith("In your events, each day is an event. The F-score on 20 events")
    assert len(life.folders(Auto(taste=lesson.taste))) == 50


def test_one_step_coarser_gives_the_trips_back():
    assert len(holidays(by_day=True).folders(Auto(taste=Taste(days=True), granularity=-1))) == 10


def test_one_split_trip_teaches_only_when_asked():
    first_trip = example(holidays(by_day=True), lambda name: int(name) < 60)
    assert Auto().fit([first_trip]).taste == Taste(days=True)
    assert not Auto().lesson([first_trip], least_occasions=3).accepted


def test_merged_weekends_teach_to_join_outings_but_not_snapshots():
    life = Life().weekdays(range(280))
    for day in range(5, 280, 28):
        life.shoot(f"{day:03}", day, (12, 16), 30).shoot(f"{day:03}", day + 1, (11, 15), 30)
    lesson = Auto().lesson([example(life, lambda name: int(name) < 110)], least_occasions=3)
    assert len(life.folders(Auto())) == 20
    assert life.folders(Auto(taste=lesson.taste)) == [f"{day:03}" for day in range(5, 280, 28)]


def test_tours_split_by_town_teach_that_moves_divide_and_nights_do_not():
    life = Life().weekdays(day for day in range(300) if day % 50 > 6)
    for start in range(0, 300, 50):
        life.trip(f"{start:03} south", [start, start + 1, start + 2])
        life.trip(f"{start:03} north", [start + 3, start + 4], HAMBURG)
    taught = Auto().fit([example(life, lambda name: name < "200")])
    assert taught.taste.stop_km
    assert life.folders(taught) == sorted(set(life.names) - {""}, key=lambda name: (name[:3], "north" in name))


def test_events_that_already_fit_teach_nothing():
    lesson = Auto().lesson([example(holidays(by_day=False))])
    assert (lesson.accepted, lesson.f_before) == (False, 1)


def test_one_odd_holiday_is_not_a_habit():
    timeline, labels = example(holidays(by_day=False))
    labels[:125] = 100 + np.arange(125) // 25
    assert not Auto().lesson([Example(timeline, labels)]).accepted


@pytest.mark.parametrize("labels", [[], [-1, -1], [0, 1, 2]])
def test_too_few_labels_is_a_result(labels):
    timeline = Timeline.from_seconds(np.arange(len(labels)))
    lesson = Auto().lesson([Example(timeline, np.array(labels, dtype=int))])
    assert (lesson.accepted, lesson.events) == (False, len(set(labels) - {-1}))


def test_a_taste_survives_json_and_says_all_that_it_holds():
    taste = Taste(lean=-1, joined_hours=48, days=True, stops=0, longest_gap_hours=6, stop_km=10)
    assert msgspec.json.decode(msgspec.json.encode(taste), type=Taste) == taste
    assert taste.description.count(", and ") == 5


def test_it_learns_that_a_real_photographer_files_by_stop():
    lesson = Auto().lesson([Example(*published("other", "trips_by_stop.csv"))], least_occasions=3)
    assert lesson.accepted
    assert lesson.f_after > lesson.f_before + 0.1


def test_a_real_photographers_first_stops_teach_their_later_ones():
    timeline, labels = published("stages", "blog_sights.csv")
    third = len(labels) // 3
    taught = Auto().fit([Example(timeline.take(slice(third)), labels[:third])])
    before, after = (boundary_scores(labels[third:], auto.detect(timeline)[third:])[2] for auto in (Auto(), taught))
    assert after > before + 0.1
