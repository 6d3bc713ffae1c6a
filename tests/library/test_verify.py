"""`verify` names each problem, exits 1, and changes nothing."""

import os
import sqlite3
from contextlib import closing

import pytest

from photoevents.service.location import locate
from tests.library.support import JUNE, MAY, edit, move, notice, photo, two_outings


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
