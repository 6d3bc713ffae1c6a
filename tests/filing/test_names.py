"""Folder names from templates, and what is read from them and from people's own."""

from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photoevents.errors import BadInput
from photoevents.filing.folder_roles import Role, read_name, role_of, whole_of
from photoevents.filing.names import Templates, dates_label, numbered, portable_name
from photoevents.times import DAY, to_seconds

START = to_seconds(datetime(2026, 8, 14, 9))


def templates(event="{year}/{dates} {name}", snapshots="{year}/{year}-{month} Snapshots"):
    return Templates(event, snapshots, "Undated")


@pytest.mark.parametrize(
    ("days", "label"), [(0, "2026-08-14"), (7, "2026-08-14 to 08-21"), (141, "2026-08-14 to 2027-01-02")]
)
def test_dates_repeat_only_what_differs(days, label):
    assert dates_label(START, START + days * DAY) == label


@pytest.mark.parametrize(
    ("template", "named", "unnamed"),
    [
        ("{year}/{dates} {name}", "2026/2026-08-14 Lisbon", "2026/2026-08-14"),
        ("{year}/{month}/{day} - {name}", "2026/08/14 - Lisbon", "2026/08/14"),
        ("{name} - {dates}", "Lisbon - 2026-08-14", "2026-08-14"),
        ("{year}/{name}", "2026/Lisbon", "2026/2026-08-14"),
        ("{name}/{dates}", "Lisbon/2026-08-14", "2026-08-14"),
        ("Events/{year}{month}{day}_{name}", "Events/20260814_Lisbon", "Events/20260814"),
    ],
)
def test_a_template_gives_a_folder_that_it_can_read_back(template, named, unnamed):
    for name, folder in (("Lisbon", named), (None, unnamed)):
        assert templates(template).event(START, START, name) == folder
        assert [templates(template).read_event(numbered(folder, n)).name for n in (1, 2)] == [name, name]
    assert templates(template).read_event("2026/2026-08 Snapshots") is None


def test_snapshots_are_known_by_their_name_or_else_by_their_path():
    assert templates().is_snapshots("Archive/2026-08 Snapshots")
    assert not templates().is_snapshots("2026/2026-08-14 Snapshots")
    assert templates(snapshots="Loose/{year}").is_snapshots("Loose/2026")
    assert not templates(snapshots="Loose/{year}").is_snapshots("2026")


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(max_size=200) | st.text("./\\ \x00\x1b-Undone", max_size=12))
def test_any_name_gives_one_harmless_visible_folder(name):
    folder = templates("{name}").event(START, START, name)
    assert folder.isprintable() or "\u200d" in folder
    assert not set(folder) & set('/\\:*?"<>|')
    assert 0 < len(folder.encode()) <= 200
    assert not folder.startswith(".")
    assert folder.lower() != "undone"


@pytest.mark.parametrize("template", ["../{name}", "/{name}", ".hidden", "a//b", "{nmae}", "{name!r}", "{", "Undone/x"])
def test_a_bad_template_is_refused_by_its_settings_name(template):
    with pytest.raises(BadInput, match="event_folder"):
        templates(template)


def test_a_portable_name_keeps_its_extension():
    assert portable_name("12:30?.jpg") == "12_30_.jpg"


@pytest.mark.parametrize(
    ("role", "folders"),
    [
        (Role.CALENDAR, [".", "2019", "2019/06", "2019-06", "03 March", "June 2019", "Camera Uploads"]),
        (Role.PART, ["a/RAW", "a/jpegs", "a/Day 2", "DCIM", "DCIM/100CANON"]),
        (Role.COLLECTION, ["Portfolio", "Favourites", "Best of 2019"]),
        (Role.NAMED, ["Wedding", "2019-06-01", "20190601", "2019-06 Italy", "May Day", "Best of Italy"]),
    ],
)
def test_a_folders_name_tells_its_role(role, folders):
    assert {folder: role_of(folder) for folder in folders} == dict.fromkeys(folders, role)


def test_a_part_belongs_to_the_folder_above_it():
    assert [whole_of(folder) for folder in ("Italy/Day 1/RAW", "Italy/Rome", "RAW")] == ["Italy", "Italy/Rome", "."]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("x/2019-06-01 to 06-08 Italy (2)", "Italy"),
        ("2019_06_01_Party", "Party"),
        ("20190601", None),
        ("Italy 2019", "Italy 2019"),
        ("f\udceate\x1b", "f te"),
    ],
)
def test_a_name_is_what_follows_the_dates(folder, name):
    assert read_name(folder).name == name


def test_a_long_row_of_digits_is_read_at_once():
    assert role_of("1" * 200 + "x") is Role.NAMED
