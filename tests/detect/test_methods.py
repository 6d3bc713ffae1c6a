"""What every method must do."""

import subprocess
import sys
from dataclasses import replace
from datetime import datetime
from functools import cache

import numpy as np
import pytest

from photoevents.analysis.timeline_csv import read_csv
from photoevents.detect.labels import Example, renumber
from photoevents.detect.measures import boundary_scores
from photoevents.detect.methods import METHODS, Learner, make_detector
from photoevents.detect.ordering import time_order
from photoevents.detect.timeline import Timeline
from photoevents.errors import BadInput
from photoevents.times import DAY, to_seconds
from tests.shared_data import shared

every_method = pytest.mark.parametrize("name", METHODS)
NOON = to_seconds(datetime(2026, 3, 1, 12))


def parties(count=8, photos=30):
    """Parties 40 days apart, each by its own photographer in its own town."""
    labels = np.repeat(np.arange(count), photos)
    seconds = NOON + labels * 40.0 * DAY + np.tile(np.arange(photos), count) * 60
    return Example(Timeline(seconds, 40.0 + labels, 10.0 + labels, owner=labels), labels)


@cache
def detector(name):
    return make_detector(name, examples=[parties()] if METHODS[name].learns else [])


def detect(name, timeline):
    if timeline.features is None:
        timeline = replace(timeline, features=np.ones((len(timeline), 3)))
    labels = detector(name).detect(timeline)
    assert (labels.dtype, labels.shape) == (np.int64, (len(timeline),))
    assert labels.tolist() == renumber(labels).tolist()
    return labels


@every_method
@pytest.mark.parametrize("count", [0, 1, 2, 3, 50])
def test_photos_of_one_moment_are_one_event(name, count):
    assert detect(name, Timeline.from_seconds([NOON] * count)).tolist() == [0] * count


@every_method
def test_a_burst_of_ten_thousand_is_one_event(name):
    assert detect(name, Timeline.from_seconds(NOON + np.arange(10_000) / 8)).max() == 0


@every_method
def test_plain_parties_are_found(name):
    timeline, labels = parties(count=11, photos=25)
    assert detect(name, timeline).tolist() == labels.tolist()


@every_method
def test_a_photo_from_the_year_2_is_its_own_event(name):
    seconds = np.append(to_seconds(datetime(2, 1, 1)), NOON + np.arange(30) * 60.0)
    timeline = replace(Timeline.from_seconds(seconds), owner=np.array([0] + [1] * 30))
    assert detect(name, timeline).tolist() == [0] + [1] * 30


@every_method
def test_reset_clocks_do_not_stop_a_method(name):
    records = read_csv(shared("timelines", "other", "sed2013_sample.csv"))
    labels = detect(name, records.timeline)
    assert labels[0] != labels[-1]
    assert labels.max() < len(labels) / 5
    assert boundary_scores(records.labels, labels)[2] > 0


@every_method
def test_the_order_of_arrival_does_not_matter(name):
    random, count = np.random.default_rng(1), 400
    gaps = random.choice([0, 60, 3 * DAY], count, p=[0.5, 0.4, 0.1])
    photos = Timeline(
        NOON + np.cumsum(gaps, dtype=float),
        random.choice([np.nan, 40, 50], count),
        np.full(count, 8.0),
        owner=random.integers(3, size=count),
        tags=[frozenset(random.choice(list("abcd"), 2)) for _ in range(count)],
        features=random.normal(size=(count, 4)),
    )
    results = set()
    for _ in range(3):
        arrival = random.permutation(count)
        order = arrival[time_order(photos.take(arrival))]
        results.add(tuple(detect(name, photos.take(order))[np.argsort(order)]))
    assert len(results) == 1


@pytest.mark.parametrize("name", [name for name, method in METHODS.items() if method.graded])
def test_granularity_goes_from_coarse_to_fine(name):
    gaps = np.random.default_rng(2).lognormal(6, 3, 3000)
    timeline = replace(Timeline.from_seconds(np.cumsum(gaps)), features=np.zeros((3000, 1)))
    coarse, usual, fine = (make_detector(name, granularity=g).detect(timeline).max() for g in (-2, 0, 2))
    assert coarse < usual <= fine


@every_method
def test_the_registry_knows_which_methods_learn(name):
    assert isinstance(make_detector(name), Learner) == METHODS[name].learns


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("magic", {}, "no method 'magic'"),
        ("auto", {"granularity": float("nan")}, "from -3 to 3"),
        ("two-means", {"granularity": 1}, "has no granularity"),
        ("threshold", {"examples": [parties()]}, "takes no training data"),
        ("lvq", {"examples": [parties(count=1)]}, "needs two events"),
    ],
)
def test_options_that_cannot_apply_are_refused(name, options, message):
    with pytest.raises(BadInput, match=message):
        make_detector(name, **options)


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("cli.detect cli.evaluate cli.plot detect.methods", "numpy"),
        ("detect.auto", "scipy"),
        ("detect.auto", "photoevents.detect.lvq"),
        ("places.names places.zones", "scipy"),
    ],
)
def test_imports_stay_light(modules, unwanted):
    imports = ", ".join(f"photoevents.{module}" for module in modules.split())
    assert subprocess.call([sys.executable, "-c", f"import sys, {imports}; sys.exit({unwanted!r} in sys.modules)"]) == 0
