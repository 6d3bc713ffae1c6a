"""`verify` names each problem, exits 1, and changes nothing."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from photoevents.service.location import locate
from tests.library.support import JUNE, MAY, all_photos, edit, move, notice, photo, two_outings
from tests.store.test_formats import stored  # noqa: F401


def flip_a_bit(path):
    before, content = path.stat(), bytearray(path.read_bytes())
    content[-20] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def assert_reported(home, kind, name):
    before = home.files(), home.events(), home.call("status")["seq"]
    for _ in range(2):
        (line, _) = home.cli("verify", expect=1).stdout.splitlines()
        assert line.startswith(f"{kind}: ")
        assert name in line
    assert (home.files(), home.events(), home.call("status")["seq"]) == before


@pytest.mark.parametrize(
    ("harm", "kind"),
    [
        (flip_a_bit, "Damaged"),
        (lambda path: edit(path, path.read_bytes()[:-200]), "Damaged"),
        (lambda path: path.write_bytes(b""), "Damaged"),
        (lambda path: path.unlink(), "Missing"),
        (lambda path: photo(path.with_name("A_0001.JPG.stray.jpg"), "2024-05-03T10:01"), "Stray"),
    ],
)
def test_a_bad_file_is_named(home, harm, kind):
    two_outings(home)
    harm(home.library / MAY / "A_0001.JPG")
    assert_reported(home, kind, f"{MAY}/A_0001.JPG")


def test_damage_is_found_in_a_folder_that_was_renamed_and_is_never_taken_for_an_edit(home):
    two_outings(home)
    flip_a_bit(home.library / MAY / "A_0001.JPG")
    move(home, MAY, "Lake")
    for _ in range(2):
        assert [(p["kind"], p["path"]) for p in home.problems()] == [("damaged", f"{home.library}/Lake/A_0001.JPG")]
        notice(home)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("UPDATE photos SET level = 0 WHERE id = 3", "boundary tree"),
        ("UPDATE photos SET cut = 1 WHERE id = 3", "cuts"),
        ("UPDATE events SET count = 3 WHERE id = 1", "disagree"),
    ],
)
def test_a_database_that_differs_from_a_recomputation_is_reported(home, statement, words):
    two_outings(home)
    with closing(sqlite3.connect(locate(str(home.library)).database)) as database, database:
        database.execute(statement)
    assert_reported(home, "Database", words)


def test_moves_and_edits_are_noted_and_are_no_problem(home):
    two_outings(home)
    edit(home.library / MAY / "A_0001.JPG")
    move(home, f"{MAY}/A_0002.JPG", f"{JUNE}/A_0002.JPG")
    (report,) = home.cli_json("verify")
    assert [(note["kind"], os.path.relpath(note["path"], home.library)) for note in report["notes"]] == [
        ("edited", f"{MAY}/A_0001.JPG"),
        ("moved", f"{JUNE}/A_0002.JPG"),
    ]


def retag(path, old=b"Demo Camera", new=b"Demo Kamera"):
    """Change the metadata and keep the modification time, as `exiftool -P` does."""
    before, content = path.stat(), path.read_bytes()
    assert old in content
    path.write_bytes(content.replace(old, new, 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def warnings(home):
    return home.cli_json("status")[0]["warnings"]


def test_known_damage_shows_in_status_until_the_file_is_whole_again(home):
    two_outings(home)
    flip_a_bit(path := home.library / MAY / "A_0001.JPG")
    assert warnings(home) == []
    home.cli("verify", expect=1)
    path.touch()
    notice(home, MAY)
    home.lose_database()
    assert [warning.partition(" is damaged")[0] for warning in warnings(home)] == [str(path)]
    shutil.copy2(home.card / path.name, path)
    home.cli("verify")
    assert warnings(home) == []


@pytest.mark.parametrize("change", [(), (b"\xff\xd8", b"\xff\xd8\xff\xfe\x00\x04hi")], ids=["same size", "longer"])
@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_change_of_the_metadata_alone_is_an_edit_whatever_its_time(home, change, rebuilt):
    two_outings(home)
    retag(home.library / MAY / "A_0001.JPG", *change)
    files = home.files()
    if rebuilt:
        home.lose_database()
    home.cli("verify")
    assert (home.take()["edited"], home.files(), warnings(home)) == (1, files, [])
    assert home.call("verify")["notes"] == []


def test_verify_gives_the_files_of_format_1_their_pictures_digests(stored):  # noqa: F811
    stored.cli("verify")
    retag(next(stored.library.glob("2024/*party/*3.JPG")))
    assert "Edited: " in stored.cli("verify").output


def test_in_format_1_a_corrected_date_is_an_edit_at_once(stored):  # noqa: F811
    retag(next(stored.library.glob("2024/*party/P*3.JPG")), b"10:15:00", b"10:16:00")
    assert "Edited: " in stored.cli("verify").output


def test_a_photo_that_is_retouched_renamed_and_moved_unseen_is_the_same_photo(home):
    two_outings(home)
    before = all_photos(home)["A_0001.JPG"]["id"]
    (home.library / MAY / "A_0001.JPG").unlink()
    photo(home.library / "Portfolio/sunset.jpg", "2024-05-03T10:05")
    summary = home.take()
    assert (summary["edited"], summary["deleted"], all_photos(home)["sunset.jpg"]["id"]) == (1, 0, before)


def test_damage_is_found_in_a_copy_of_the_library_that_lost_its_modification_times(home):
    two_outings(home)
    home.library = shutil.copytree(home.library, home.root / "copy", copy_function=shutil.copy)
    flip_a_bit(home.library / MAY / "A_0001.JPG")
    edit(home.library / MAY / "A_0002.JPG")
    for _ in range(2):
        findings = [line.partition(": ")[0] for line in home.cli("verify", expect=1).stdout.splitlines()]
        assert findings[:-1] == ["Edited", "Damaged"]
