import pytest

from photoevents.times import DAY
from photoevents.titles.occasions import interleave, occasion_span


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ([0, 0, 4], True),
        ([0, 0], False),
        ([0, 0, 4.01], False),
        (range(0, 31, 3), True),
        (range(32), False),
        ([], False),
    ],
)
def test_an_occasion_has_enough_photos_in_a_month_without_a_long_pause(days, expected):
    times = [int(day * DAY) for day in days]
    assert occasion_span(reversed(times), min_photos=3) == ((times[0], times[-1]) if expected else (None, None))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ([0, 2, 4, 6], [1, 3, 5], True),
        ([0, 1, 2], [0, 1, 2], True),
        ([0, 1, 2], [5, 6, 7], False),
        ([0, 1, 8, 9], [4, 5, 6], False),
        ([*range(9), 21], [20, *range(22, 30)], False),
        ([0, 0, 0], [0, 0, 0], False),
    ],
)
def test_folders_interleave_if_they_take_turns(one, other, expected):
    assert interleave(one, other) == interleave(other, one) == expected
