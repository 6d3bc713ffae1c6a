"""`undo` takes back what the user asked for, passes over arrivals, and says what it keeps."""

import pytest

from photoevents.errors import BadInput
from photoevents_store import history
from tests.harness import shoot
from tests.library.support import JULY, JUNE, MAY, move, outline, two_outings


def sync(home, daemon, start, count=6):
    """A phone delivers photos to a watched inbox."""
    expected = home.call("status")["photos"] + count
    shoot(home.inbox, start, count)
    daemon.start().until(photos=expected)
    daemon.stop()


def test_undo_passes_over_an_arrival_and_only_undo_arrival_takes_it_back(home, daemon):
    may, _ = two_outings(home)
    home.cli("rename", may["id"], "Zoo")
    sync(home, daemon, "2024-07-13T10:00")
    assert "Undid the last rename." in home.cli("undo").output
    assert home.sizes() == {MAY: 8, JUNE: 6, JULY: 6}
    home.cli("undo")
    assert "undo --arrival" in home.cli("undo", expect=2).output
    assert home.sizes() == {JULY: 6}
    assert "6 files left the library." in home.cli("undo", "--arrival").output
    assert "no arrival" in home.cli("undo", "--arrival", expect=2).output
    assert (home.sizes(), home.problems()) == ({}, [])


def test_undoing_an_arrival_leaves_later_corrections(home, daemon):
    may, _ = two_outings(home)
    sync(home, daemon, "2024-05-03T10:36", 3)
    home.cli("rename", may["id"], "Zoo")
    home.cli("undo", "--arrival")
    assert home.sizes() == {f"{MAY} Zoo": 8, JUNE: 6}
    home.cli("undo")
    assert home.sizes() == {MAY: 8, JUNE: 6}


def test_photos_that_arrived_in_a_split_off_part_go_back_with_it(home, daemon):
    may, _ = two_outings(home, first=14)
    home.call("split", id=may["id"], at="2024-05-03T10:40")
    sync(home, daemon, "2024-05-03T11:06", 3)
    home.days_later = 30
    home.call("undo")
    assert outline(home) == [(MAY, 17), (JUNE, 6)]


def test_no_number_of_arrivals_pushes_a_correction_out_of_the_history(home):
    may, _ = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    with home.opened() as library, library.store.transaction():
        for _ in range(history.DEPTH + 5):
            library.store.history.begin(history.ARRIVAL, 0)
    assert home.call("undo")["undone"] == "rename"


def test_an_undo_that_names_an_earlier_action_is_refused(home):
    may, june = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    home.call("rename", id=june["id"], name="Lake")
    with pytest.raises(BadInput, match="nothing was undone"):
        home.call("undo", action=2)
    home.call("undo", action=3)
    assert home.sizes() == {f"{MAY} Zoo": 8, JUNE: 6}


def test_undo_says_that_it_keeps_a_part_whose_folder_was_renamed(home):
    may, _ = two_outings(home, first=14)
    home.call("split", id=may["id"], at="2024-05-03T10:40")
    move(home, f"{MAY} (2)", f"{MAY} Picnic")
    assert home.cli("undo").output.splitlines() == [
        "Nothing has changed: the last split stays.",
        f"Kept the event in {MAY} Picnic as it is, because you have since arranged its folder by hand.",
    ]
    assert home.sizes() == {MAY: 8, f"{MAY} Picnic": 6, JUNE: 6}


def test_undo_says_that_it_keeps_a_photo_that_was_moved(home):
    may, june = two_outings(home)
    home.call("merge", events=[may["id"], june["id"]])
    move(home, f"{home.events()[0]['folder']}/B_0001.JPG", "Portfolio/B_0001.JPG")
    assert home.call("undo")["kept"] == ["Kept 1 file in Portfolio, where you have since put it by hand."]
    assert home.sizes() == {MAY: 8, JUNE: 5, "Portfolio": 1}
