import doctest
import importlib
from datetime import date, datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import pytest

from photoevents.detect import find_events
from photoevents.detect.methods import METHODS
from photoevents.detect.threshold import Threshold
from photoevents.errors import BadInput

TIMES = [datetime(2026, 9, 5, 15), datetime(2026, 3, 1, 9), datetime(2026, 9, 5, 16)]


@pytest.mark.parametrize(
    "times",
    [
        TIMES,
        iter(TIMES),
        [moment.date() for moment in TIMES],
        [moment.timestamp() for moment in TIMES],
        np.array(TIMES, dtype="datetime64[ns]"),
        np.array(TIMES, dtype="datetime64[s]").astype(np.int64),
        [moment.replace(tzinfo=timezone(timedelta(hours=n))) for n, moment in enumerate(TIMES)],
    ],
)
def test_any_kind_of_time_in_any_order(times):
    assert find_events(times) == [1, 0, 1]


def test_items_without_a_time_have_no_event():
    assert find_events([None, date(2026, 1, 1), np.nan, np.datetime64("NaT", "s")]) == [-1, 0, -1, -1]
    assert find_events([]) == []


def test_owners_in_two_cities_on_one_day_are_apart():
    times = [datetime(2026, 5, 1, 12, minute) for minute in range(20)]
    assert find_events(times, owners="ab" * 10, positions=[(52.5, 13.4), (38.7, -9.1)] * 10) == [0, 1] * 10


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        (["2026-01-01"], {}, "not a time"),
        ([np.inf], {}, "infinite"),
        (TIMES, {"owners": ["a"]}, "3 times but 1 owners"),
        ([0], {"positions": [(1, 2, 3)]}, "latitude and a longitude"),
        ([0], {"positions": [(120, 2)]}, "in degrees"),
        ([0], {"method": Threshold(), "granularity": 1}, "granularity"),
    ],
)
def test_bad_values_are_named(times, options, message):
    with pytest.raises(BadInput, match=message):
        find_events(times, **options)


def test_the_documented_examples_hold():
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "python.md"), module_relative=False)
    assert result.attempted and not result.failed


def test_the_docstrings_examples_hold():
    names = ["finding", "labels", "measures", "ordering", *(method.module for method in METHODS.values())]
    results = [doctest.testmod(importlib.import_module(f"photoevents.detect.{name}")) for name in names]
    assert sum(result.attempted for result in results) and not any(result.failed for result in results)
