"""A source's earlier or newer form of a photo is kept out only while a whole file stands for it."""

import shutil

import pytest

from photoevents.service.intake.reasons import RETOUCHED
from tests.harness import contents, put, shoot
from tests.library.support import MAY, edit, photo

NAME = "A_0000.JPG"


@pytest.fixture
def first(home):
    """The first photo of a card that has been filed. Another card holds the same photos."""
    path = shoot(home.card, "2024-05-03T10:00", prefix="A")[0]
    shutil.copytree(home.card, home.root / "other")
    home.take()
    return path


@pytest.mark.parametrize("rebuilt", [False, True])
@pytest.mark.parametrize("lost", ["2024", f"{MAY}/{NAME}"])
def test_the_earlier_save_comes_back_when_the_newer_one_is_gone(home, first, lost, rebuilt):
    edit(first)
    home.take()
    if rebuilt:
        home.lose_database()
    if lost == "2024":
        shutil.rmtree(home.library / lost)
    else:
        (home.library / lost).unlink()
        assert home.take(home.root / "other")["deleted"] == 1
    assert home.take(home.root / "other", again=lost != "2024")["safe"]
    assert (contents(home.library / MAY), home.problems()) == (contents(home.root / "other"), [])


@pytest.mark.parametrize("is_emptied_first", [False, True])
def test_a_newer_save_that_a_restored_backup_lacks_is_filed_again(home, first, is_emptied_first):
    shutil.copytree(home.library, home.root / "backup")
    edit(first)
    home.take()
    if is_emptied_first:
        shutil.rmtree(home.library)
    shutil.copytree(home.root / "backup", home.library, dirs_exist_ok=True)
    assert home.take()["safe"]
    assert (contents(home.library / MAY), home.problems()) == (contents(home.card), [])


def test_the_original_is_filed_beside_an_edit_that_has_been_damaged(home, first):
    copy = home.library / MAY / NAME
    edit(copy)
    assert home.take()["edited"] == 1
    damaged = put(copy, copy.read_bytes()[:200]).read_bytes()
    assert [problem["kind"] for problem in home.problems()] == ["damaged"]
    for filed in (1, 0):
        summary = home.take()
        assert (summary["filed"], summary["safe"]) == (filed, True)
    assert {damaged, first.read_bytes()} <= set(contents(home.library / MAY).values())
    assert home.call("status")["photos"] == 6


def test_undo_keeps_a_newer_save_whose_earlier_one_has_been_thrown_away(home, first):
    edit(first)
    home.take()
    shutil.rmtree(home.library / ".photoevents/replaced")
    assert f"Kept {NAME}" in home.cli("undo").output
    assert (contents(home.library / MAY), home.problems()) == (contents(home.card), [])


def test_import_says_when_it_sets_another_picture_aside(home, first):
    edit(first)
    assert home.take()["notes"] == []
    edit(first, photo(home.root / "retouched.JPG", "2024-05-03T10:00").read_bytes())
    assert home.take()["notes"] == [RETOUCHED]


def test_an_original_that_comes_back_after_an_undo_leaves_its_export_in_place(home):
    original = photo(home.card / NAME, "2024-05-03T10:00")
    export = put(home.root / "export" / NAME, original.read_bytes())
    edit(export)
    home.take(export.parent)
    home.take()
    home.cli("undo")
    home.take()
    assert set(home.files().values()) == {original.read_bytes(), export.read_bytes()}


@pytest.mark.parametrize("in_one_go", [False, True])
def test_renumbering_a_burst_displaces_no_frame(home, in_one_go):
    frames = [photo(home.card / f"{number}.JPG", "2024-05-03T10:00") for number in range(3)]
    home.take()
    before = set(home.files().values())
    frames[1].rename(frames[0])
    frames[2].rename(frames[1])
    if not in_one_go:
        home.take()
    edit(photo(home.root / "later frame.JPG", "2024-05-03T10:00").rename(frames[2]))
    assert home.take()["safe"]
    assert set(home.files().values()) == before | {frames[2].read_bytes()}
