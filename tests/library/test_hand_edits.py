"""What the user does in a file manager stands, whether a daemon sees it happen or finds it later."""

import shutil

import pytest

from photoevents.demo import samples
from tests.harness import put, shoot, wait_for
from tests.library.support import (
    JULY,
    JUNE,
    MAY,
    Follower,
    all_photos,
    arrive,
    at,
    edit,
    move,
    notice,
    outline,
    photo,
    two_outings,
)
from tests.media import builders

SNAPSHOTS = "2024/2024-05 Snapshots"


def with_companions(home):
    put(home.card / "A_0000.MOV", builders.mov(at("2024-05-03T10:00"), offset="+02:00"))
    put(home.card / "A_0000.xmp", builders.xmp(tags=["cake"]))
    return two_outings(home)


def stands(home):
    """Nothing that follows a hand edit moves a file back or copies one again."""
    arranged, follower = home.files(), Follower(home)
    notice(home)
    follower.catch_up()
    home.take()
    home.call("refile")
    assert home.files() == arranged
    assert home.problems() == []


def test_a_renamed_folder_names_its_event_and_takes_later_photos(home):
    may, _ = with_companions(home)
    move(home, MAY, "2024/Lake weekend")
    stands(home)
    arrive(home, shoot(home.inbox, "2024-05-03T11:00", 1))
    assert (home.events()[0]["id"], home.events()[0]["name"]) == (may["id"], "Lake weekend")
    assert home.sizes() == {"2024/Lake weekend": 11, JUNE: 6}


@pytest.mark.parametrize(
    ("folder", "name"),
    [(f"{MAY} Zoo", "Zoo"), ("Trips/Zoo", "Zoo"), ("Trips/2024-05-03", "2024-05-03"), ("2024/May", "May")],
)
def test_an_arrival_notices_the_new_folder_first(home, folder, name):
    may, _ = two_outings(home)
    move(home, MAY, folder)
    arrive(home, shoot(home.inbox, "2024-05-03T11:00", 1))
    assert home.sizes() == {folder: 9, JUNE: 6}
    assert (home.events()[0]["id"], home.events()[0]["name"]) == (may["id"], name)


def test_a_moved_year_takes_its_events_and_its_snapshots(home):
    before = two_outings(home, second=2)
    move(home, "2024", "Archive/2024")
    stands(home)
    arrive(home, shoot(home.inbox, "2024-05-03T11:00", 1) + shoot(home.inbox, "2024-06-08T10:30", 1))
    assert outline(home) == [(f"Archive/{MAY}", 9), ("Archive/2024/2024-06 Snapshots", 3)]
    assert [(event["id"], event["named"]) for event in home.events()] == [(event["id"], False) for event in before]


def test_a_change_of_letter_case_is_a_rename_though_the_old_path_still_opens(home):
    may, _ = two_outings(home)
    home.call("rename", id=may["id"], name="zoo")
    move(home, f"{MAY} zoo", f"{MAY} Zoo")
    (home.library / f"{MAY} zoo").symlink_to(f"{MAY} Zoo")  # stands in for a disk that ignores case
    notice(home)
    assert [home.events()[0][key] for key in ("id", "name", "count")] == [may["id"], "Zoo", 8]
    assert home.call("verify") == {"checked": 14, "problems": [], "notes": []}


def test_two_folders_can_swap_names(home):
    may, june = two_outings(home)
    for source, target in ((MAY, "x"), (JUNE, MAY), ("x", JUNE)):
        move(home, source, target)
    stands(home)
    assert [(event["id"], event["folder"]) for event in home.events()] == [(may["id"], JUNE), (june["id"], MAY)]


def test_emptying_one_folder_into_another_merges_their_events(home):
    may, _ = two_outings(home)
    for name in home.folders()[JUNE]:
        move(home, f"{JUNE}/{name}", f"{MAY}/{name}")
    (home.library / JUNE).rmdir()
    stands(home)
    assert [(event["id"], event["count"]) for event in home.events()] == [(may["id"], 14)]


@pytest.mark.parametrize(
    ("folder", "events"),
    [
        (JUNE, [(JUNE, 7), (MAY, 7)]),
        (f"{JUNE}/best", [(JUNE, 7), (MAY, 7)]),
        (f"{MAY}/best", [(MAY, 8), (JUNE, 6)]),
        ("Portfolio", [(MAY, 8), (JUNE, 6)]),
        ("Cake", [(MAY, 8), (JUNE, 6)]),
        (SNAPSHOTS, [(SNAPSHOTS, 1), (MAY, 7), (JUNE, 6)]),
    ],
)
def test_a_moved_photo_stays_and_its_companions_follow(home, folder, events):
    with_companions(home)
    move(home, f"{MAY}/A_0000.JPG", f"{folder}/A_0000.JPG")
    notice(home)
    assert {"A_0000.JPG", "A_0000.MOV", "A_0000.xmp"} <= set(home.folders()[folder])
    stands(home)
    assert outline(home) == events
    home.lose_database()
    stands(home)
    assert outline(home) == events


@pytest.mark.parametrize("one_by_one", [False, True])
def test_photos_moved_to_a_new_folder_become_an_event_and_the_rest_stays_put(home, one_by_one):
    may, _ = two_outings(home)
    for number in range(3, 8):
        move(home, f"{MAY}/A_{number:04}.JPG", f"2024/Picnic/A_{number:04}.JPG")
        if one_by_one:
            notice(home)
    notice(home)
    assert outline(home) == [(MAY, 3), ("2024/Picnic", 5), (JUNE, 6)]
    assert [(event["id"] == may["id"], event["name"]) for event in home.events()[:2]] == [
        (True, "2024-05-03"),
        (False, "Picnic"),
    ]


def test_two_hundred_moved_and_renamed_photos_are_known_by_content(home):
    shoot(home.card, "2024-05-03T10:00", 210, minutes=1, prefix="A")
    home.take()
    ids = sorted(photo["id"] for photo in all_photos(home).values())
    for number in range(200):
        move(home, f"{MAY}/A_{number:04}.JPG", f"Wedding part {number // 100}/{number}.jpg")
    notice(home)
    stands(home)
    assert outline(home) == [("Wedding part 0", 100), ("Wedding part 1", 100), (MAY, 10)]
    assert sorted(photo["id"] for photo in all_photos(home).values()) == ids


def test_a_sidecar_left_in_a_folder_that_was_then_renamed_follows_its_photo(home):
    put(home.card / "A_0000.xmp", builders.xmp(tags=["cake"]))
    two_outings(home, first=1)
    move(home, f"{SNAPSHOTS}/A_0000.JPG", f"{JUNE}/A_0000.JPG")
    move(home, SNAPSHOTS, "2024/Old")
    notice(home)
    assert home.sizes() == {JUNE: 8}


def test_a_copy_is_a_spare_and_the_photo_lives_on_in_it(home):
    two_outings(home)
    shutil.copy2(home.library / MAY / "A_0001.JPG", put(home.library / "Portfolio/best.jpg", b""))
    stands(home)
    assert outline(home) == [(MAY, 8), (JUNE, 6)]
    (home.library / MAY / "A_0001.JPG").unlink()
    stands(home)
    assert "best.jpg" in all_photos(home)


def test_a_deleted_photo_stays_deleted_until_again(home):
    with_companions(home)
    filed = home.files()
    for path in home.library.glob(f"{MAY}/A_0000.*"):
        path.unlink()
    stands(home)
    assert home.take(mode="move", dry_run=True)["deleted"] == 3
    home.take(again=True)
    assert home.files() == filed


def test_deleting_a_photo_and_its_spare_copy_is_remembered_in_a_rebuild(home):
    two_outings(home)
    shutil.copy2(home.library / MAY / "A_0001.JPG", put(home.library / "Portfolio/A_0001.JPG", b""))
    notice(home)
    for folder in (MAY, "Portfolio"):
        (home.library / folder / "A_0001.JPG").unlink()
    notice(home)
    home.lose_database()
    stands(home)


def test_a_photo_back_from_the_trash_has_its_owner_its_clock_and_its_past(home):
    shoot(home.card, "2024-05-03T10:00", 8, prefix="A")
    home.take(owner="zoe")
    home.call("shift", camera="Demo", by="+1h")
    edit(home.library / MAY / "A_0001.JPG")
    notice(home, MAY)
    before = all_photos(home)["A_0001.JPG"]
    move(home, f"{MAY}/A_0001.JPG", ".Trash-1000/A_0001.JPG")
    notice(home)
    assert outline(home) == [(MAY, 7)]
    move(home, ".Trash-1000/A_0001.JPG", f"{MAY}/A_0001.JPG")
    notice(home)
    for _ in range(2):
        after = all_photos(home)["A_0001.JPG"]
        assert (after["owner"], after["taken"]) == ("zoe", before["taken"])
        arrive(home, sorted(home.card.iterdir()), "zoe")
        assert home.sizes() == {MAY: 8}
        home.lose_database()


def test_restoring_what_dissolved_an_event_brings_the_event_back(home):
    two_outings(home)
    filed = home.files()
    for name in ("B_0000.JPG", "B_0001.JPG"):
        move(home, f"{JUNE}/{name}", f".Trash-1000/{name}")
    notice(home)
    assert home.sizes() == {MAY: 8, "2024/2024-06 Snapshots": 4}
    for name in ("B_0000.JPG", "B_0001.JPG"):
        move(home, f".Trash-1000/{name}", f"{JUNE}/{name}")
    notice(home)
    assert home.files() == filed


def in_place(home, path):
    edit(path)


def by_rename(home, path):
    temporary = shutil.copy2(path, path.with_name(".saving"))
    edit(temporary)
    temporary.replace(path)


def keeping_a_backup(home, path):
    shutil.copy2(path, path.with_name(f"{path.name}_original"))
    edit(path)


def without_metadata(home, path):
    edit(path, samples.jpeg(None, camera=""))


def while_its_folder_is_renamed(home, path):
    without_metadata(home, path)
    move(home, MAY, "2024/Lake")


def and_moved(home, path):
    edit(path)
    move(home, path, f"Portfolio/{path.name}")


@pytest.mark.parametrize(
    "save", [in_place, by_rename, keeping_a_backup, without_metadata, while_its_folder_is_renamed, and_moved]
)
def test_an_edited_photo_is_the_same_photo_and_the_card_keeps_its_original(home, save):
    two_outings(home)
    before = all_photos(home)["A_0001.JPG"]
    save(home, home.library / MAY / "A_0001.JPG")
    edited = home.files()
    assert home.take(mode="move")["edited"] == 1
    assert [path.name for path in home.card.iterdir()] == ["A_0001.JPG"]
    assert home.files() == edited
    after = all_photos(home)["A_0001.JPG"]
    assert [after[key] == before[key] for key in ("id", "event", "taken", "checksum")] == [True, True, True, False]
    assert home.problems() == []


def test_a_slow_save_that_looked_like_a_deletion_is_an_edit(home):
    two_outings(home)
    path = home.library / MAY / "A_0001.JPG"
    move(home, path, ".saving")
    notice(home)
    edit(home.library / ".saving")
    move(home, ".saving", path)
    assert home.take(again=True)["edited"] == 1
    assert home.sizes() == {MAY: 8, JUNE: 6}


def test_a_date_corrected_in_the_file_replaces_the_shift(home):
    two_outings(home)
    home.call("shift", camera="Demo", by="+1h")
    edit(home.library / MAY / "A_0001.JPG", samples.jpeg(at("2024-05-03T11:05")))
    notice(home, MAY)
    assert all_photos(home)["A_0001.JPG"]["taken"] == "2024-05-03T11:05:00"


def test_notes_travel_with_the_folder_and_sidecars_with_the_photo(home):
    may, june = two_outings(home, first=14, second=20)
    put(home.library / MAY / "notes.txt", b"May")
    put(home.library / JUNE / "notes.txt", b"June")
    put(home.library / MAY / "tickets/zoo.pdf", b"%PDF")
    put(home.library / MAY / "A_0000.JPG.xmp", builders.xmp(tags=["darktable"]))
    put(home.library / MAY / "A_0000.JPG.pp3", b"[Version]\nAppVersion=5.9\n")
    shutil.copy2(home.library / MAY / "A_0009.JPG", home.library / MAY / "copy.jpg")
    everything = sorted(home.files().values())
    home.call("rename", id=may["id"], name="Zoo")
    first, _ = home.call("split", id=may["id"], at="2024-05-03T10:25")["events"]
    assert {"A_0000.JPG.xmp", "A_0000.JPG.pp3"} <= set(home.folders()[first["folder"]])
    assert {"notes.txt", "copy.jpg"} <= set(home.folders()[f"{MAY} Zoo"])
    before = home.files()
    home.call("merge", events=[first["id"], may["id"], june["id"]])
    assert set(home.sizes()) == {f"{MAY} to 06-08 Zoo", f"{MAY} to 06-08 Zoo/tickets"}
    assert sorted(home.files().values()) == everything
    assert home.call("verify") == {"checked": 37, "problems": [], "notes": []}
    home.call("undo")
    assert home.files() == before


def test_raw_files_in_a_subfolder_follow_their_photos(home):
    for number in range(12):
        put(home.card / f"A_{number:04}.DNG", builders.dng(at("2024-05-03T10:00", minutes=5 * number)))
    may, _ = two_outings(home, first=12)
    for number in range(12):
        move(home, f"{MAY}/A_{number:04}.DNG", f"{MAY}/RAW/A_{number:04}.DNG")
    arranged = home.files()
    home.call("split", id=may["id"], at="2024-05-03T10:35")
    assert home.sizes() == {MAY: 7, f"{MAY}/RAW": 7, f"{MAY} (2)": 5, f"{MAY} (2)/RAW": 5, JUNE: 6}
    home.call("undo")
    assert home.files() == arranged
    move(home, f"{MAY}/A_0001.JPG", f"{JUNE}/A_0001.JPG")
    notice(home)
    assert home.sizes() == {MAY: 11, f"{MAY}/RAW": 11, JUNE: 8}


def test_a_merge_keeps_two_subfolders_of_one_name_apart(home):
    shoot(home.card / "a", "2024-05-03T10:00", 7, prefix="DSC")
    shoot(home.card / "b", "2024-06-08T10:00", prefix="DSC")
    home.take()
    for folder in (MAY, JUNE):
        move(home, f"{folder}/DSC_0000.JPG", f"{folder}/best/DSC_0000.JPG")
    home.call("merge", events=[event["id"] for event in home.events()])
    merged = f"{MAY} to 06-08"
    assert home.sizes() == {merged: 11, f"{merged}/best": 1, f"{merged}/best (2)": 1}
    assert home.call("verify") == {"checked": 13, "problems": [], "notes": []}


def test_a_correction_notices_a_hand_edit_first(home):
    may, june = two_outings(home)
    move(home, f"{MAY}/A_0007.JPG", f"{JUNE}/A_0007.JPG")
    (renamed,) = home.call("rename", id=june["id"], name="Garden")["events"]
    assert (renamed["count"], renamed["folder"]) == (7, f"{JUNE} Garden")
    move(home, MAY, "Trips/Lake")
    (renamed,) = home.call("rename", id=may["id"], name="Zoo")["events"]
    assert renamed["folder"] == "Trips/2024-05-03 Zoo"
    move(home, "Trips/2024-05-03 Zoo/A_0001.JPG", "Trips/2024-05-03 Zoo/lion.jpg")
    home.cli("move", home.library / "Trips/2024-05-03 Zoo/lion.jpg", "--to", june["id"])
    assert "lion.jpg" in home.folders()[f"{JUNE} Garden"]


def test_an_undated_photo_can_be_given_an_event_and_taken_out_again(home):
    put(home.card / "scan.png", builders.png())
    two_outings(home)
    move(home, "Undated/scan.png", f"{MAY}/scan.png")
    stands(home)
    assert outline(home) == [(MAY, 9), (JUNE, 6)]
    move(home, f"{MAY}/scan.png", "Undated/scan.png")
    stands(home)
    assert outline(home) == [(MAY, 8), (JUNE, 6)]


def test_a_running_daemon_follows_hand_edits_and_finds_those_made_while_it_was_stopped(home, daemon):
    shoot(home.inbox, "2024-07-13T10:00", prefix="C")
    may, june = with_companions(home)
    daemon.start().until(photos=20)

    def wait_for_outline(*expected):
        wait_for(lambda: [(event["folder"], event["count"]) for event in daemon.events()] == list(expected))
        daemon.until()

    def checksum(event, name):
        photos = daemon.call("event", id=event["id"])["photos"]
        return next((p["id"], p["checksum"]) for p in photos if p["path"].endswith(name))

    move(home, MAY, "2024/Lake weekend")
    wait_for_outline(("2024/Lake weekend", 8), (JUNE, 6), (JULY, 6))
    photo(home.inbox / "late.jpg", "2024-05-03T11:00")
    wait_for_outline(("2024/Lake weekend", 9), (JUNE, 6), (JULY, 6))
    move(home, "2024/Lake weekend/A_0000.JPG", f"{JUNE}/A_0000.JPG")
    wait_for_outline((JUNE, 7), ("2024/Lake weekend", 8), (JULY, 6))
    assert home.sizes()[JUNE] == 9
    move(home, f"{JULY}/C_0000.JPG", ".Trash-1000/C_0000.JPG")
    wait_for_outline((JUNE, 7), ("2024/Lake weekend", 8), (JULY, 5))
    move(home, ".Trash-1000/C_0000.JPG", f"{JULY}/C_0000.JPG")
    wait_for_outline((JUNE, 7), ("2024/Lake weekend", 8), (JULY, 6))
    for save in (in_place, by_rename):
        before = checksum(june, "B_0001.JPG")
        save(home, home.library / JUNE / "B_0001.JPG")
        wait_for(lambda before=before: checksum(june, "B_0001.JPG") != before)
        assert checksum(june, "B_0001.JPG")[0] == before[0]
    move(home, "2024", "Last year")
    wait_for_outline(("Last year/2024-06-08", 7), ("Last year/Lake weekend", 8), ("Last year/2024-07-13", 6))
    daemon.stop()

    (home.library / "Last year/2024-07-13/C_0001.JPG").unlink()
    move(home, "Last year/Lake weekend", "Lake")
    photo(home.inbox / "later.jpg", "2024-05-03T11:05")
    daemon.start()
    wait_for_outline(("Last year/2024-06-08", 7), ("Lake", 9), ("Last year/2024-07-13", 5))
    assert daemon.events()[1]["id"] == may["id"]
    assert daemon.call("verify")["problems"] == []
    daemon.stop()
