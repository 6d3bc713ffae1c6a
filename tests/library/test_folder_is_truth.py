"""The library's folder holds every checksum and decision. Of it and a database, whichever is behind catches up."""

import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from blake3 import blake3

from photoevents.filing import record
from photoevents.filing.marker import ID, RECORD
from photoevents.service.location import locate
from photoevents_store.record import SUBJECTS
from tests.faults.injecting import files_opened
from tests.harness import COMMAND, put, shoot, wait_for
from tests.library.support import JULY, JUNE, MAY, Follower, all_photos, arrive, edit, move, outline, two_outings
from tests.library.test_verify import flip_a_bit
from tests.store.test_formats import stored  # noqa: F401


@pytest.fixture
def elsewhere(home, monkeypatch):
    """Inside it, commands run on another computer, which has a database of its own."""

    @contextmanager
    def elsewhere():
        with monkeypatch.context() as patch:
            patch.setenv("XDG_DATA_HOME", str(home.root / "other computer"))
            yield

    return elsewhere


def findings(home):
    (report,) = home.cli_json("verify", expect=1)
    return sorted((problem["kind"], os.path.basename(problem["path"])) for problem in report["problems"])


def restore(backup, folder):
    shutil.rmtree(folder)
    shutil.copytree(backup, folder, symlinks=True)


def recorded_rows(home):
    with home.opened() as library:
        return list(library.store.record.all())


def test_a_rebuild_reads_no_photo_and_gives_the_same_rows(home):
    may, _ = two_outings(home)
    put(home.card / os.fsdecode(b"f\xeate.jpg"), next(home.card.iterdir()).read_bytes() + b"more")
    shoot(home.card, "2024-07-13T10:00", position=(38.123456789012345, -9.1))
    home.take(owner="ana")
    home.call("rename", id=may["id"], name="Zoo \N{GIRAFFE FACE}")
    edit(home.library / JUNE / "B_0001.JPG")
    (home.library / JUNE / "B_0002.JPG").unlink()
    home.take()
    home.days_later = 30
    home.call("rescale")
    before = recorded_rows(home)
    home.lose_database()
    with files_opened(home.library / "2024") as opened:
        home.call("status")
    assert (recorded_rows(home), opened) == (before, set())


def test_every_table_is_recorded_or_known_to_be_a_cache(home):
    """A new table fails here until somebody has decided which it is."""
    local = "actions|former_.*|spared|changes|steps|sources|checks|looks|.*_words.*|(un)?recorded|record_writes"
    with home.opened() as library:
        tables = library.store.db.column("SELECT name FROM sqlite_master WHERE type = 'table'")
    assert {name for name in tables if not re.fullmatch(f"{local}|sqlite_.*|_sqlite_.*", name)} == SUBJECTS.keys()


@pytest.mark.parametrize("first", [[], ["status"]])
def test_verify_without_the_database_names_damaged_cut_off_and_deleted_files(home, first):
    two_outings(home)
    flip_a_bit(home.library / MAY / "A_0001.JPG")
    os.truncate(cut := home.library / MAY / "A_0002.JPG", cut.stat().st_size - 30)
    (home.library / JUNE / "B_0003.JPG").unlink()
    home.lose_database()
    for command in first:
        home.cli(command)
    assert findings(home) == [("damaged", "A_0001.JPG"), ("damaged", "A_0002.JPG"), ("missing", "B_0003.JPG")]


@pytest.mark.parametrize("stored", [1], indirect=True)
def test_the_checksums_of_a_format_1_library_reach_its_folder_at_the_first_write(stored):  # noqa: F811
    files, party = stored.files(), stored.events()[1]
    stored.take()
    assert stored.files() == files
    flip_a_bit(stored.library / party["folder"] / "P05031000_0003.JPG")
    stored.lose_database()
    assert findings(stored) == [("damaged", "P05031000_0003.JPG")]
    assert (stored.library / ID).read_bytes()[:100].isspace()  # all that release 0.1.0 reads of it
    assert (stored.library / ID).read_text().strip() == locate(str(stored.library)).library_id


def test_a_record_of_a_newer_format_is_refused_untouched(home, monkeypatch):
    two_outings(home)
    with monkeypatch.context() as patch:
        patch.setattr(record, "FORMAT", 3)
        with (home.library / RECORD).open("ab") as file:
            file.writelines(record.Addition([], after=""))
    before = (home.library / RECORD).read_bytes()
    assert "Upgrade photoevents" in home.cli("import", home.card, expect=2).output
    assert (home.library / RECORD).read_bytes() == before


def test_the_record_stays_in_proportion_and_an_arrival_adds_only_its_own(home):
    may, june = two_outings(home, first=60)
    path, sizes = home.library / RECORD, []
    for _ in range(25):
        home.call("merge", events=[may["id"], june["id"]])
        home.call("undo")
        sizes.append(path.stat().st_size)
    assert max(sizes) < 60_000
    assert sizes != sorted(sizes)
    before = path.stat().st_size
    arrive(home, shoot(home.inbox, "2024-05-03T11:01", 1))
    assert path.stat().st_size - before < 2000
    shown = outline(home)
    home.lose_database()
    assert (outline(home), home.problems()) == (shown, [])


def test_whichever_line_of_the_record_is_damaged_a_rebuild_has_every_photo(home):
    may, _ = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    files, lines = home.files(), (home.library / RECORD).read_bytes().splitlines(keepends=True)
    for number in range(len(lines)):
        (home.library / RECORD).write_bytes(b"".join([*lines[:number], bytes(40), b"\n", *lines[number + 1 :]]))
        home.lose_database()
        assert (outline(home), home.problems(), home.files()) == ([(f"{MAY} Zoo", 8), (JUNE, 6)], [], files), number
        assert b"\0" not in (home.library / RECORD).read_bytes()


@pytest.mark.parametrize(
    "harm",
    [
        Path.unlink,
        lambda path: os.truncate(path, 900),
        lambda path: path.write_bytes(path.read_bytes().replace(b"A_", b"X_")),
    ],
)
def test_a_lost_or_damaged_record_is_written_again_from_the_database(home, harm):
    two_outings(home)
    home.call("shift", photo=all_photos(home)["B_0000.JPG"]["id"], by="+1h")
    before = all_photos(home)
    harm(home.library / RECORD)
    home.cli("verify")
    home.lose_database()
    assert all_photos(home) == before


def test_after_an_older_backup_is_restored_newer_photos_are_filed_again_and_decisions_stand(home):
    may, _ = two_outings(home)
    (home.library / JUNE / "B_0000.JPG").unlink()
    home.take()
    shutil.copytree(home.library, home.root / "backup")
    shoot(home.card, "2024-07-13T10:00", 7, prefix="C")
    home.take()
    (home.library / JULY / "C_0000.JPG").unlink()
    home.take()
    home.call("rename", id=may["id"], name="Zoo")
    files = home.files()
    restore(home.root / "backup", home.library)
    assert home.take()["deleted"] == 2
    assert (home.files(), home.problems()) == (files, [])
    home.lose_database()
    assert (home.events()[0]["name"], home.take()["deleted"]) == ("Zoo", 2)


@pytest.mark.parametrize("options", ["-a", "-r"])
def test_older_years_that_are_restored_without_the_record_delete_nothing_for_good(home, options):
    two_outings(home)
    subprocess.run(["cp", "-a", home.library / "2024", home.root], check=True)
    shoot(home.card, "2024-07-13T10:00")
    shoot(home.card, "2024-05-03T10:01", 1)
    home.take()
    files = home.files()
    shutil.rmtree(home.library / "2024")
    subprocess.run(["cp", options, home.root / "2024", home.library], check=True)
    assert (home.take()["safe"], home.files()) == (True, files)


@pytest.mark.parametrize("template", ["{year}/{dates} {name}", "{dates} {name}"])
def test_losing_everything_at_once_is_no_decision(home, template):
    home.changed_settings["event_folder"] = template
    shoot(home.card, "2023-03-04T10:00", prefix="C")
    _, may, _ = two_outings(home)
    (home.library / may["folder"] / "A_0000.JPG").unlink()
    home.take()
    files = home.files()
    for folder in home.library.glob("2*"):
        shutil.rmtree(folder)
    assert home.take()["deleted"] == 1
    assert home.files() == files


@pytest.mark.parametrize("folders", [[MAY], [MAY, JUNE], ["2024"]])
def test_deleting_events_or_one_year_of_several_stands(home, folders):
    shoot(home.card, "2023-03-04T10:00", prefix="C")
    two_outings(home)
    for folder in folders:
        shutil.rmtree(home.library / folder)
    files = home.files()
    assert home.take()["deleted"] == 20 - len(files)
    assert home.files() == files


def test_a_deletion_stands_although_the_only_year_is_renamed_with_it(home):
    two_outings(home)
    (home.library / MAY / "A_0000.JPG").unlink()
    move(home, "2024", "Our year")
    assert home.take()["deleted"] == 1


def test_deleting_the_only_event_stands(home):
    shoot(home.card, "2024-05-03T10:00")
    home.take()
    shutil.rmtree(home.library / MAY)
    assert (home.take()["deleted"], home.files()) == (6, {})


def test_all_years_back_from_the_trash_have_their_owners(home):
    shoot(home.card, "2024-05-03T10:00")
    home.take(owner="ana")
    move(home, "2024", "../trash")
    assert home.cli_json("events") == []
    move(home, "../trash", "2024")
    home.cli("events")
    assert {photo["owner"] for photo in all_photos(home).values()} == {"ana"}


def test_two_computers_in_turn_take_in_each_others_decisions(home, elsewhere):
    may, june = two_outings(home)
    follower = Follower(home)
    follower.catch_up()
    for turn, day in enumerate(["2024/2024-06-09", "2024/2024-06-10"]):
        with elsewhere():
            home.cli("shift", "--photo", all_photos(home)["B_0001.JPG"]["id"], "--by", "+1d")
            (home.library / home.events()[0]["folder"] / f"A_000{turn}.JPG").unlink()
            home.cli("events")
            there = all_photos(home)
        assert home.take()["deleted"] == turn + 1
        assert (all_photos(home), home.events()[1]["folder"], home.problems()) == (there, day, [])
        assert ("updated", june["id"]) in follower.catch_up()
        home.cli("rename", may["id"], f"Zoo {turn}")
        with elsewhere():
            assert [event["name"] for event in home.cli_json("events")][:1] == [f"Zoo {turn}"]


def test_an_older_database_catches_up(home):
    may, _ = two_outings(home)
    data = Path(locate(str(home.library)).data_folder)
    shutil.copytree(data, home.root / "older", symlinks=True)
    home.cli("shift", "--photo", all_photos(home)["B_0001.JPG"]["id"], "--by", "+1h")
    (home.library / MAY / "A_0000.JPG").unlink()
    shoot(home.card, "2024-07-13T10:00")
    home.take()
    for _ in range(30):  # until the record has been written anew
        home.call("split", id=may["id"], at="2024-05-03T10:20")
        home.call("undo")
    before = all_photos(home)
    restore(home.root / "older", data)
    assert home.take()["deleted"] == 1
    assert (all_photos(home), home.problems()) == (before, [])


def test_a_second_computer_is_refused_while_the_first_runs(home, daemon, elsewhere):
    two_outings(home)
    daemon.start().until(photos=14)
    with elsewhere():
        assert "Another computer" in home.cli("import", home.card, expect=2).output
        second = subprocess.run(
            [*COMMAND, "run", home.inbox, "--library", home.library], capture_output=True, timeout=30
        )
        assert (second.returncode, b"Another computer" in second.stderr) == (2, True)
    daemon.stop()
    with elsewhere():
        home.cli("import", home.card)


def test_a_backup_that_is_used_while_the_library_is_unplugged_is_a_library_as_it_lies(home):
    may, _ = two_outings(home)
    library, backup = home.library, shutil.copytree(home.library, home.root / "backup")
    shoot(home.card, "2024-07-13T10:00")
    home.take()
    home.call("rename", id=may["id"], name="Zoo")
    home.call("shift", photo=all_photos(home)["P07131000_0000.JPG"]["id"], by="+1h")
    before = all_photos(home), outline(home)
    library.rename(home.root / "drawer")
    home.library = backup
    home.cli("verify")
    assert home.sizes() == {MAY: 8, JUNE: 6}
    home.library = (home.root / "drawer").rename(library)
    backup.rename(home.root / "drawer")
    assert (all_photos(home), outline(home), home.take()["safe"]) == (*before, True)


@pytest.mark.parametrize("stored", [1], indirect=True)
def test_an_upgrade_takes_in_what_format_1_recorded_on_another_computer(stored):  # noqa: F811
    (deleted,) = shoot(stored.inbox, "2024-09-07T10:00", 1)
    shifted = next(stored.library.glob("2024/*Snapshots/*.JPG"))
    checksums = [blake3(path.read_bytes()).hexdigest(16) for path in (deleted, shifted)]
    with (stored.library / RECORD).open("a") as file:
        print(json.dumps({"about": "file", "checksum": checksums[0], "state": "deleted"}), file=file)
        print(
            json.dumps({"about": "photos", "owner": "ana", "shift_seconds": 7, "checksums": checksums[1:]}), file=file
        )
    assert stored.take(stored.inbox)["deleted"] == 1
    photo = all_photos(stored)[shifted.name]
    assert (photo["owner"], photo["taken"][-2:]) == ("ana", "07")


def test_a_daemon_files_again_what_is_deleted_year_by_year(home, daemon):
    for year in (2022, 2023, 2024):
        shoot(home.inbox, f"{year}-05-03T10:00", prefix=str(year))
    daemon.start().until(photos=18)
    files = home.files()
    for year, left in (("2022", 12), ("2023", 6)):
        shutil.rmtree(home.library / year)
        daemon.until(photos=left)
    shutil.rmtree(home.library / "2024")
    daemon.until(photos=18)
    daemon.stop()
    assert home.files() == files


def test_after_a_rebuild_a_late_card_still_takes_a_party_out_of_snapshots(home):
    shoot(home.card, "2024-05-03T18:00", 3, minutes=30)
    home.take()
    home.lose_database()
    shoot(home.card, "2024-05-03T18:01", 40, minutes=1)
    home.take()
    assert home.sizes() == {MAY: 43}


@pytest.mark.parametrize("accident", ["deleted", "deleted, and the database too", "restored"])
def test_photos_that_are_filed_again_after_an_accident_have_their_names_and_pins(home, accident):
    shoot(home.card, "2023-03-04T10:00", prefix="C")
    home.take()
    shutil.copytree(home.library, home.root / "backup")
    _, may, june = two_outings(home, first=14)
    home.call("split", id=may["id"], at="2024-05-03T10:40")
    home.call("rename", id=may["id"], name="Zoo")
    home.call("shift", photo=all_photos(home)["B_0000.JPG"]["id"], by="+1d")
    home.call("move", photos=[all_photos(home)["A_0013.JPG"]["id"]], event=june["id"])
    move(home, "2024/2024-06-09", "2024/Lake")
    shoot(home.card, "2024-05-03T09:55", 1)
    home.take()
    files, named = home.files(), [(event["id"], event["name"]) for event in home.events() if event["named"]]
    if accident == "restored":
        restore(home.root / "backup", home.library)
    else:
        for year in home.library.glob("2*"):
            shutil.rmtree(year)
    home.cli("events")
    if "database" in accident:
        home.lose_database()
    assert home.take()["safe"]
    assert [(event["id"], event["name"]) for event in home.events() if event["named"]] == named
    assert (home.files(), home.problems()) == (files, [])


def test_a_daemon_files_again_what_a_restored_backup_lacks(home, daemon):
    shoot(home.inbox, "2024-05-03T10:00")
    daemon.start().until(photos=6)
    shutil.copytree(home.library, home.root / "backup")
    shoot(home.inbox, "2024-07-13T10:00")
    daemon.until(photos=12)
    files = home.files()
    restore(home.root / "backup", home.library)
    wait_for(lambda: len(list(home.library.glob("2024/*/*"))) == 12)
    daemon.until(photos=12, paused=None)
    daemon.stop()
    assert (home.files(), home.problems()) == (files, [])
