from datetime import datetime

import pytest

from photoevents.times import HOUR, to_seconds
from photoevents.titles.calendar_files import read_calendars
from photoevents.titles.calendars import Calendar

EVENING = [to_seconds(datetime(2026, 9, 5, 19, 10)) + 600 * step for step in range(10)]


def entry(title, start="20260905T190000", end="20260905T210000", *more, kind="", uid=None):
    lines = [f"UID:{uid or title + start}", f"SUMMARY:{title}", f"DTSTART{kind}:{start}", f"DTEND{kind}:{end}", *more]
    return "\r\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT", ""])


def days(title, start, end, *more):
    return entry(title, start, end, *more, kind=";VALUE=DATE")


def ics(*entries):
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(entries)}END:VCALENDAR\r\n"


@pytest.fixture
def title(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def title_for(*entries, times=EVENING, offset_seconds=None):
        (tmp_path / "a.ics").write_text(ics(*entries))
        found, problems = read_calendars([str(tmp_path)])
        assert (problems, read_calendars([str(tmp_path)])[0]) == ({}, found)
        return Calendar(found).title_for(times, offset_seconds=offset_seconds)

    return title_for


def test_the_closest_fit_names_the_event(title):
    birthday = days("Ben's birthday", "19900905", "19900906", "RRULE:FREQ=YEARLY")
    assert title(birthday, entry("Choir concert")) == "Choir concert"
    assert title(birthday) == "Ben's birthday"
    trip = [EVENING[0] + 5 * HOUR * step for step in range(30)]
    assert title(birthday, entry("Dinner"), days("Crete", "20260905", "20260913"), times=trip) == "Crete"


@pytest.mark.parametrize(
    "entries",
    [
        [entry("Rehearsal", "20260103T190000", "20260103T210000", "RRULE:FREQ=WEEKLY")],
        [entry("Tick", "19700101T000000", "19700101T000001", "RRULE:FREQ=SECONDLY")],
        [entry("Rehearsal", f"202609{day:02}T190000", f"202609{day:02}T210000") for day in (5, 12, 19, 26)],
        [days("School holidays", "20260801", "20260915")],
        [entry("Call Ben", "20260905T193000", "20260905T194000")],
        [entry("Lunch", "20260905T120000", "20260905T140000")],
        [entry("Concert", "20260905T190000", "20260905T210000", "STATUS:CANCELLED")],
        [entry("Club", "20260105T190000", "20260105T210000", "RRULE:FREQ=MONTHLY", "EXDATE:20260905T190000")],
    ],
)
def test_what_names_nothing(title, entries):
    assert title(*entries) is None


def test_one_evening_of_a_weekly_series_with_its_own_title_does(title):
    weekly = entry("Rehearsal", "20260103T190000", "20260103T210000", "RRULE:FREQ=WEEKLY", uid="1")
    concert = entry("Concert", "20260905T190000", "20260905T210000", "RECURRENCE-ID:20260905T190000", uid="1")
    assert title(weekly, concert) == "Concert"


def test_zones(title):
    in_tokyo = entry("Sumo", kind=";TZID=Asia/Tokyo")
    assert title(in_tokyo) == title(in_tokyo, offset_seconds=9 * HOUR) == "Sumo"
    assert title(in_tokyo, offset_seconds=2 * HOUR) is None
    assert title(entry("Sumo", "20260905T100000Z", "20260905T120000Z"), offset_seconds=9 * HOUR) == "Sumo"


def test_what_is_broken_is_reported_and_the_rest_is_read(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    whole = ics(entry("Concert"))
    contents = {"cut": whole[:70], "text": "hello", "empty": "", "mixed": ics(entry("Bad", "soon"), entry("Good"))}
    for name, content in contents.items():
        (tmp_path / f"{name}.ics").write_text(content)
    entries, problems = read_calendars([str(tmp_path), str(tmp_path / "missing.ics")])
    assert [entry.title for entry in entries] == ["Good"]
    assert set(problems) == {str(tmp_path / f"{name}.ics") for name in (*contents, "missing")}
