"""Events that are named from the user's calendars."""

import pytest

from tests.harness import shoot
from tests.titles.test_calendars import entry, ics


@pytest.fixture
def calendar(home):
    path = home.root / "family.ics"
    path.write_text(ics(entry("Choir concert"), entry("Dentist", "20260910T100000", "20260910T110000")))
    home.changed_settings["calendars"] = (str(path),)
    return path


def test_a_changed_calendar_renames_only_what_has_not_settled(home, calendar):
    shoot(home.card, "2026-09-05T19:10", 12)
    shoot(home.card, "2026-09-10T10:10", 2)
    home.take()
    assert home.sizes() == {"2026/2026-09-05 Choir concert": 12, "2026/2026-09 Snapshots": 2}
    calendar.write_text(ics(entry("Gala: Bach/Brahms")))
    home.take()
    assert home.events()[0]["name"] == "Gala: Bach/Brahms"
    before = home.sizes()
    home.days_later = 10
    calendar.write_text(ics(entry("Too late")))
    home.take()
    assert home.sizes() == before
    home.call("refile")
    assert "2026/2026-09-05 Too late" in home.sizes()


def test_a_folders_and_a_persons_names_outrank_it(home, calendar):
    shoot(home.card, "2026-09-05T19:10", 12)
    home.take()
    shoot(home.card / "Anna sings", "2026-09-05T19:10", 12)
    home.take()
    assert home.sizes() == {"2026/2026-09-05 Anna sings": 12}
    home.call("rename", id=home.events()[0]["id"], name="Mine")
    calendar.write_text(ics(entry("Other")))
    home.take()
    assert home.sizes() == {"2026/2026-09-05 Mine": 12}


def test_a_broken_calendar_is_reported_and_stops_nothing(home, calendar):
    shoot(home.card, "2026-09-05T19:10", 12)
    home.take()
    calendar.write_text("BEGIN:VCALENDAR\nBEGIN:VEV")
    shoot(home.card, "2026-10-05T19:10")
    reply = home.take()
    assert reply["complete"]
    assert str(calendar) in " ".join(reply["notes"])
    assert str(calendar) in " ".join(home.call("status")["warnings"])
    assert home.sizes() == {"2026/2026-09-05 Choir concert": 12, "2026/2026-10-05": 6}
