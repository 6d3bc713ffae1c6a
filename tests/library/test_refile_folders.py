"""Heaps and hand-made albums in an existing library: `refile`, `refile FOLDER` and `release`."""

import shutil

import pytest

from tests.harness import shoot
from tests.library.support import at, outline, photo


def roll(folder, days):
    for day in range(0, days, 4):
        shoot(folder, at("2023-03-01T10:00", days=day), 5)


@pytest.mark.parametrize(("name", "days"), [("iPhone backup", 110), ("iPhone backup", 12), ("Annas Zeug", 110)])
def test_a_phones_roll_is_no_event_and_swallows_nothing(home, name, days):
    roll(home.library / name, days)
    shoot(home.card, "2023-03-07T14:00", 20)
    home.take()
    count = 5 * len(range(0, days, 4))
    assert home.sizes() == {"2023/2023-03-07": 20, name: count}
    assert home.cli("refile").output.endswith("Moved 0 files.\n")
    assert home.cli("refile", home.library / name).output.endswith(f"Moved {count} files.\n")
    assert all(folder.startswith("2023/2023-") for folder in home.sizes())
    assert not (home.library / name).exists()
    home.cli("undo")
    assert home.sizes() == {"2023/2023-03-07": 20, name: count}


def test_plain_refile_leaves_a_hand_made_album_whose_name_outlives_its_folder(home):
    for month in range(1, 7):
        photo(home.library / "Garden through the year" / f"{month}.jpg", at(f"2020-0{month}-01T10:00"))
    shoot(home.library / "2021" / "05", "2021-05-03T10:00")
    assert home.call("refile")["moved"] == 6
    assert home.sizes() == {"2021/2021-05-03": 6, "Garden through the year": 6}
    assert home.call("refile", folders=["Garden through the year"])["moved"] == 6
    assert len(home.call("events", q="garden")["events"]) == 6


def test_sorting_a_folder_leaves_the_named_ones_inside_it_and_all_outside(home):
    shoot(home.library / "Laptop" / "DCIM" / "100APPLE", "2020-01-01T10:00")
    shoot(home.library / "Laptop" / "Wedding", "2020-06-06T10:00")
    shoot(home.library / "Camera Roll", "2021-01-01T10:00")
    home.take()
    home.cli("refile", "Laptop")
    assert home.sizes() == {"2020/2020-01-01": 6, "Laptop/Wedding": 6, "Camera Roll": 6}
    home.cli("refile", "Laptop/Wedding")
    assert home.sizes() == {"2020/2020-01-01": 6, "2020/2020-06-06": 6, "Camera Roll": 6}
    assert home.problems() == []


@pytest.mark.parametrize("folder", ["Nowhere", "..", "/"])
def test_a_folder_outside_the_library_is_refused(home, folder):
    shoot(home.library / "Wedding", "2020-06-06T10:00")
    home.take()
    assert "is no folder in the library" in home.cli("refile", folder, expect=2).output


def test_release_takes_back_a_merge_and_a_name(home):
    shoot(home.card, "2024-05-03T10:00")
    shoot(home.card, "2024-06-08T10:00")
    home.take()
    before = outline(home)
    (merged,) = home.call("merge", events=[event["id"] for event in home.events()])["events"]
    home.cli("rename", merged["id"], "Both")
    home.cli("release", merged["id"])
    assert outline(home) == before
    home.lose_database()
    assert home.problems() == []
    assert outline(home) == before


def test_a_released_heap_stays_where_it_lies_and_takes_no_new_photos(home):
    roll(home.library / "Heap", 20)
    home.take()
    (home.library / "Heap").rename(home.library / "iPhone backup")
    home.take()
    (heap,) = home.events()
    home.cli("release", heap["id"])
    shoot(home.card, "2023-03-07T14:00")
    home.take()
    assert home.sizes() == {"2023/2023-03-07": 6, "iPhone backup": 25}


def test_a_heap_that_is_copied_in_slowly_stops_being_an_event(home):
    for days in (8, 24, 110):
        roll(home.root / "all", days)
        shutil.copytree(home.root / "all", home.library / "Annas Zeug", dirs_exist_ok=True)
        home.take()
    shoot(home.card, "2023-03-07T14:00", 20)
    home.take()
    assert home.sizes() == {"2023/2023-03-07": 20, "Annas Zeug": 140}
    assert max(event["count"] for event in home.events()) < 40
    assert home.problems() == []
