"""Clock corrections of photos and dates that are out of the ordinary."""

import pytest

from photoevents.demo import samples
from tests.harness import put, shoot
from tests.library.support import MAY, outline


def test_a_photo_that_has_a_time_but_no_event_is_shifted_alone(home):
    shoot(home.card, "2024-05-03T10:00")
    first, second = "Screenshot_20240503-101000.jpg", "Screenshot_20240503-101100.jpg"
    for name in (first, second):
        put(home.card / name, samples.jpeg(None, camera="", salt=name))
    home.take()
    home.call("shift", photo=f"2024/2024 Screenshots/{first}", by="-1y")
    folders = home.folders()
    assert (folders["2023/2023 Screenshots"], folders["2024/2024 Screenshots"]) == ([first], [second])
    assert outline(home) == [(MAY, 6)]


@pytest.mark.parametrize(("by", "day"), [("-1y", "1999-02-28"), ("+4y", "2004-02-29"), ("-100y", "1900-02-28")])
def test_a_leap_day_is_shifted_to_the_last_day_of_february(home, by, day):
    shoot(home.card, "2000-02-29T10:00")
    home.take()
    (event,) = home.call("shift", camera="Demo", by=by)["events"]
    assert event["start"] == f"{day}T10:00:00"
