"""Named folders beside strays, corrected dates, `undo` and an export's trash."""

import json
import os
import shutil

import pytest

from photoevents.settings import Inbox
from photoevents_store.albums import Albums
from tests.harness import put, shoot
from tests.library.support import all_photos, at, notice, outline, photo
from tests.media.builders import xmp

PARTY = "2019/2019-06-01 Party"


def copy(paths, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        shutil.copy(path, folder)


@pytest.mark.parametrize("days_later", [0, 30])
def test_undo_takes_back_an_import_that_brought_only_a_name(home, days_later):
    paths = shoot(home.card, "2019-06-01T10:00")
    home.take()
    home.days_later = days_later
    copy(paths, home.root / "old" / "Party")
    home.take(home.root / "old")
    assert home.sizes() == {PARTY: 6}
    home.days_later *= 2
    home.cli("undo")
    assert home.sizes() == {"2019/2019-06-01": 6}
    assert home.call("events", q="party")["events"] == []
    home.take(home.root / "old")
    assert (home.sizes(), home.problems()) == ({PARTY: 6}, [])


def test_undo_gives_back_the_name_that_an_import_took(home):
    shoot(home.card / "Party", "2019-06-01T10:00")
    home.take()
    shoot(home.card / "Party", "2019-09-01T10:00")
    home.take()
    home.cli("undo")
    assert home.sizes() == {PARTY: 6}


def test_undo_leaves_no_event_where_too_few_photos_were(home):
    shoot(home.card / "Party", "2019-06-01T10:00", 3)
    home.take()
    shoot(home.card / "Party", "2019-06-01T11:00", 3)
    home.take()
    home.cli("undo")
    assert home.sizes() == {"2019/2019-06 Snapshots": 3}


def test_a_name_that_comes_and_goes_moves_no_file_that_was_indexed_where_it_lay(home):
    paths = shoot(home.library / "2019" / "2019_06_01", "2019-06-01T10:00")
    copy(paths, home.card / "Party")
    home.take()
    assert [event["name"] for event in home.events()] == ["Party"]
    home.cli("undo")
    assert home.sizes() == {"2019/2019_06_01": 6}


def test_downloads_and_files_with_only_a_modification_time_do_not_undo_an_occasion(home):
    shoot(home.card / "Party", "2019-06-01T10:00")
    photo(home.card / "Party" / "IMG-20190612-WA0001.jpg", None, camera="")
    collage = photo(home.card / "Party" / "collage.jpg", None, camera="")
    os.utime(collage, (at("2019-12-20T10:00").timestamp(),) * 2)
    home.take()
    assert home.sizes() == {PARTY: 6, "2019/2019-06 Snapshots": 1, "2019/2019-12 Snapshots": 1}


def test_a_folder_of_mostly_downloads_is_no_occasion(home):
    shoot(home.card / "Anna", "2019-06-01T10:00")
    for month in range(1, 9):
        photo(home.card / "Anna" / f"IMG-20200{month}12-WA000{month}.jpg", None, camera="")
    home.take()
    assert outline(home)[0] == ("2019/2019-06-01", 6)


def test_photos_whose_dates_are_corrected_one_by_one_never_cost_the_event_its_name(home):
    paths = shoot(home.card / "Party", "2019-06-01T10:00", 7)
    home.take()
    for done, path in enumerate(paths, start=1):
        sidecar = xmp(at("2021-03-01T10:00", minutes=done))
        put(home.library / f"{all_photos(home)[path.name]['path']}.xmp", sidecar)
        notice(home)
        named = [event["count"] for event in home.events() if event["name"] == "Party"]
        assert named == [max(done, 7 - done)]
        if done == 1:
            home.lose_database()
            home.take()
    assert (outline(home), home.problems()) == ([("2021/2021-03-01 Party", 7)], [])


@pytest.mark.parametrize("folder", ["Trash", "Photos from 2019"])
@pytest.mark.parametrize("order", [("kept", "export"), ("export", "kept")])
def test_what_an_export_has_deleted_stays_in_its_event_if_it_was_kept_elsewhere(home, order, folder):
    paths = shoot(home.root / "kept", "2019-06-01T10:00")
    deleted = shoot(home.root / "deleted", "2019-06-01T10:01", 1, prefix="X")
    for export in ("export", "second export"):
        trash = home.root / export / "Takeout" / "Google Photos" / folder
        copy(paths[:2] + deleted, trash)
        for path in paths[:2] + deleted:
            description = {"title": path.name, "trashed": True, "photoTakenTime": {"timestamp": "1559383200"}}
            put(trash / f"{path.name}.json", json.dumps(description | {"url": export}).encode())
    for source in (*order, "second export", *order):
        home.take(home.root / source)
        home.days_later += 10
    assert outline(home) == [("2019/2019-06-01", 6)]
    assert [path for path in home.files() if path.startswith("Trashed") and path.endswith("JPG")] == [
        "Trashed/X_0000.JPG"
    ]
    assert home.problems() == []


def test_a_folder_that_is_renamed_in_its_source_renames_its_event(home):
    shoot(home.card / "Outing", "2019-06-01T10:00")
    home.take()
    for old, new in [("Outing", "Zoo"), ("Zoo", "Outing"), ("Outing", "Party")]:
        (home.card / old).rename(home.card / new)
        home.take()
        assert home.sizes() == {f"2019/2019-06-01 {new}": 6}
    home.cli("undo")
    assert home.sizes() == {"2019/2019-06-01 Outing": 6}
    home.take()
    shoot(home.card / "Outing", "2019-06-02T10:00")
    home.take()
    assert (home.sizes(), home.problems()) == ({PARTY: 6, "2019/2019-06-02 Outing": 6}, [])


def test_a_named_event_has_the_dates_of_most_of_its_photos_while_they_are_corrected(home):
    paths = shoot(home.card, "2019-06-01T10:00", 7)
    shoot(home.card, "2021-03-01T12:00", 2, prefix="B")
    home.take()
    home.cli("rename", home.events()[0]["id"], "Party")
    for done, path in enumerate(paths, start=1):
        put(home.library / f"{all_photos(home)[path.name]['path']}.xmp", xmp(at("2021-03-01T10:00", minutes=done)))
        notice(home)
        assert ((PARTY, 7) if done < 4 else ("2021/2021-03-01 Party", 9)) in outline(home)
    assert home.problems() == []


def test_release_sends_a_screenshot_back_to_the_others(home):
    shoot(home.card, "2019-06-01T10:00")
    photo(home.card / "Screenshot_20190601-101000.jpg", None, camera="")
    home.take()
    event = home.events()[0]["id"]
    home.cli("move", home.library / "2019/2019 Screenshots/Screenshot_20190601-101000.jpg", "--to", event)
    home.cli("release", event)
    assert home.sizes() == {"2019/2019-06-01": 6, "2019/2019 Screenshots": 1}


def test_photos_that_arrive_one_by_one_lengthen_their_occasion_without_reading_it(home, monkeypatch):
    shoot(home.card / "Party", "2019-06-01T10:00")
    home.take()
    with monkeypatch.context() as patch:
        patch.delattr(Albums, "photos_of")
        for day in (3, 6):
            os.rename(*shoot(home.root / "new", f"2019-06-0{day}T10:00", 1), home.card / "Party" / f"{day}.JPG")
            home.take()
    assert home.sizes() == {"2019/2019-06-01 to 06-06 Party": 8}
    shoot(home.card / "Party", "2019-06-11T10:00", 1)
    home.take()
    assert (home.sizes(), home.problems()) == ({"2019/2019-06-01": 6, "2019/2019-06 Snapshots": 3}, [])


def test_an_unchanged_inbox_renames_nothing_that_was_filed_before_folders_gave_names(home, monkeypatch):
    home.changed_settings["inbox"] = (Inbox(str(home.inbox)),)
    shoot(home.inbox / "Party", "2019-06-01T10:00")
    with monkeypatch.context() as patch:
        patch.setattr("photoevents.service.intake.albums.is_chosen_name", lambda *_, **__: False)
        home.take(home.inbox)
    home.take(home.inbox)
    assert home.sizes() == {"2019/2019-06-01": 6}


def test_undoing_the_larger_folder_of_an_occasion_gives_the_name_back_to_the_smaller(home):
    shoot(home.root / "mine" / "Party", "2019-06-01T10:00")
    shoot(home.root / "theirs" / "At the lake", "2019-06-01T10:02", 9, camera="Other")
    home.take(home.root / "mine")
    home.take(home.root / "theirs")
    assert home.sizes() == {"2019/2019-06-01 At the lake": 15}
    home.cli("undo")
    assert home.sizes() == {PARTY: 6}


@pytest.mark.parametrize("place", ["Downloads", "takeout", "Takeout/2024"])
def test_an_albums_title_is_found_in_another_part_wherever_the_parts_lie(home, place):
    first, second = (home.root / place / f"takeout-00{part}/Takeout/Google Photos/Par_ty" for part in (1, 2))
    shoot(first, "2019-06-01T10:00")
    put(second / "metadata.json", b'{"title": "Party"}')
    home.take(home.root / place)
    assert home.sizes() == {PARTY: 6}
