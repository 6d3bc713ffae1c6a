"""With `part_folder`, each day or stop of a trip has a subfolder."""

import shutil

import pytest

from tests.harness import put, shoot
from tests.library.support import LISBON, arrive, move, notice, outline

PORTO = (41.15, -8.61)
TRIP = "2024/2024-05-03 to 05-05 Portugal"
DAYS = {"2024-05-03 Lisbon": 12, "2024-05-04 Lisbon": 12, "2024-05-05 Porto": 12}


def day(home, number, position, count=12, hour=10):
    return shoot(home.card, f"2024-05-{number:02}T{hour}:00", count, minutes=20, position=position)


def inside(home, folder):
    return {path.removeprefix(folder).strip("/"): n for path, n in home.sizes().items() if path.startswith(folder)}


def empty_folders(home):
    folders = (path for path in home.library.rglob("*") if path.is_dir() and ".photoevents" not in path.parts)
    return [path for path in folders if not any(path.iterdir())]


@pytest.fixture
def trip(home):
    home.changed_settings = {"part_folder": "{dates} {name}"}
    for month in (1, 2, 3, 4, 6, 7, 8):
        for number in (6, 20):
            shoot(home.card, f"2024-{month:02}-{number:02}T10:00", 2, position=(52.52, 13.4))
    day(home, 3, LISBON), day(home, 4, LISBON), day(home, 5, PORTO)
    home.take()
    yield next(event for event in home.events() if event["folder"] == TRIP)
    assert (home.problems(), empty_folders(home)) == ([], [])


def test_each_part_has_a_subfolder_and_the_event_keeps_its_own(home, trip):
    assert (inside(home, TRIP), trip["count"]) == (DAYS, 36)


def test_a_trip_that_arrives_day_by_day_ends_up_the_same(home, trip):
    put(home.library / TRIP / "notes.txt", b"trams")
    arrive(home, day(home, 6, PORTO))
    assert inside(home, "2024/2024-05-03 to 05-06 Portugal") == DAYS | {"2024-05-06 Porto": 12, "": 1}


@pytest.mark.parametrize("template", ["", "{name}"])
def test_a_settled_event_keeps_its_subfolders_until_refile(home, trip, template):
    home.days_later = 30
    home.changed_settings = {"part_folder": template}
    day(home, 4, LISBON, 1, hour=15)
    home.take()
    before = home.files()
    assert inside(home, TRIP) == DAYS | {"2024-05-04 Lisbon": 13}
    home.call("refile")
    assert inside(home, TRIP) == ({"Lisbon": 12, "Lisbon (2)": 13, "Porto": 12} if template else {"": 37})
    home.call("undo")
    assert home.files() == before


def test_corrections_take_the_subfolders_along_and_can_be_undone(home, trip):
    steps = [home.files()]
    home.call("rename", id=trip["id"], name="Spring")
    assert inside(home, "2024/2024-05-03 to 05-05 Spring") == DAYS
    steps.append(home.files())
    events = home.call("split", id=trip["id"], at="2024-05-05")["events"]
    first, second = (event["folder"] for event in events)
    assert (inside(home, first), inside(home, second)) == ({"2024-05-03 Lisbon": 12, "2024-05-04 Lisbon": 12}, {"": 12})
    steps.append(home.files())
    (merged,) = home.call("merge", events=[event["id"] for event in events])["events"]
    assert inside(home, merged["folder"]) == DAYS
    for before in reversed(steps):
        home.call("undo")
        assert home.files() == before


def test_folders_that_are_renamed_by_hand_stand_and_get_the_late_photos(home, trip):
    move(home, TRIP, "2024/Holiday")
    notice(home)
    move(home, "2024/Holiday/2024-05-04 Lisbon", "2024/Holiday/Belém")
    notice(home)
    arrive(home, day(home, 4, LISBON, 1, hour=15) + day(home, 6, PORTO))
    expected = {"2024-05-03 Lisbon": 12, "Belém": 13, "2024-05-05 Porto": 12, "2024-05-06 Porto": 12}
    assert inside(home, "2024/Holiday") == expected
    assert ("2024/Holiday", 49) in outline(home)


@pytest.mark.parametrize("target", ["", "2024-05-05 Porto"])
def test_a_photo_that_is_moved_by_hand_within_the_event_stays_there(home, trip, target):
    move(home, f"{TRIP}/2024-05-03 Lisbon/P05031000_0000.JPG", f"{TRIP}/{target}/P05031000_0000.JPG")
    notice(home)
    arrive(home, day(home, 4, LISBON, 1, hour=15))
    assert (home.library / TRIP / target / "P05031000_0000.JPG").exists()
    assert (TRIP, 37) in outline(home)


@pytest.mark.parametrize("loses_record", [False, True])
def test_a_rebuild_knows_the_subfolders_for_parts(home, trip, loses_record):
    before, events = home.files(), outline(home)
    home.lose_database()
    if loses_record:
        shutil.rmtree(home.library / ".photoevents")
    notice(home)
    assert (home.files(), outline(home)) == (before, events)
    arrive(home, day(home, 4, LISBON, 1, hour=15))
    assert inside(home, TRIP) == DAYS | {"2024-05-04 Lisbon": 13}
    home.changed_settings = {}
    home.call("refile")
    assert inside(home, TRIP) == {"": 37}


@pytest.mark.parametrize("by", ["-1d", "+400d"])
def test_undoing_a_shift_that_renamed_the_event_leaves_no_part_behind(home, trip, by):
    arrive(home, shoot(home.card, "2024-05-03T11:00", 8, position=LISBON, camera="Other"))
    before = home.files()
    home.call("shift", camera="Other", by=by)
    home.call("undo")
    assert home.files() == before
