import msgspec
import numpy as np
import pytest

from photoevents.detect.auto import Auto
from photoevents.detect.timeline import Timeline
from photoevents.detect.tuning import tune
from tests.detect.lives import Life, published


def holidays(*, by_day, owners=1):
    """Ten holidays, filed whole or day by day."""
    life = Life(positions=False)
    for start in range(0, 600, 60):
        for day in range(start, start + 5):
            life.trip(f"{day if by_day else start}", [day], owner=start // 60 % owners)
    return life.timeline, np.unique(life.names, return_inverse=True)[1]


@pytest.mark.parametrize("owners", [1, 2])
def test_it_learns_that_someone_files_trips_by_day(owners):
    timeline, labels = holidays(by_day=True, owners=owners)
    tuned = tune(timeline, labels, base=Auto())
    assert (tuned.gain, tuned.events, tuned.tuned_f) == (True, 50, 1)
    assert tuned.base_f < 0.5
    assert "always ends an event" in tuned.summary
    assert np.array_equal(np.diff(tuned.method.detect(timeline)) != 0, np.diff(labels) != 0)
    assert msgspec.json.decode(msgspec.json.encode(tuned.method), type=Auto) == tuned.method


def test_unlabelled_photos_say_nothing():
    timeline, labels = holidays(by_day=True)
    labels[len(labels) // 2 :] = -1
    tuned = tune(timeline, labels, base=Auto())
    assert (tuned.gain, tuned.events) == (True, 25)
    assert tuned.tuned_f > 0.95


def test_settings_that_already_fit_are_kept():
    base = Auto(granularity=-1)
    tuned = tune(*holidays(by_day=False), base=base)
    assert (tuned.gain, tuned.method, tuned.base_f) == (False, base, 1)


def test_one_odd_holiday_is_not_a_habit():
    timeline, labels = holidays(by_day=False)
    labels[:125] = 100 + np.arange(125) // 25
    assert not tune(timeline, labels, base=Auto()).gain


@pytest.mark.parametrize("labels", [[], [-1, -1], [0, 1, 2]])
def test_too_few_labels_is_a_result(labels):
    tuned = tune(Timeline.from_seconds(np.arange(len(labels))), np.array(labels, dtype=int), base=Auto())
    assert (tuned.gain, tuned.method, tuned.events) == (False, Auto(), len(set(labels) - {-1}))
    assert "at least 10" in tuned.summary


def test_it_learns_that_a_real_photographer_files_by_stop():
    tuned = tune(*published("other", "trips_by_stop.csv"), base=Auto())
    assert tuned.gain
    assert tuned.method.stop_km is not None
    assert tuned.tuned_f > tuned.base_f + 0.1
