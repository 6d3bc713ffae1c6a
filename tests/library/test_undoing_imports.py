"""Undoing an import removes a copy only where its source is still there and matches."""

from tests.harness import contents, put, shoot
from tests.library.support import JUNE, MAY, arrive, edit, move, notice, two_outings
from tests.media import builders


def test_copies_go_where_the_source_matches_and_the_rest_is_kept_in_undone(home):
    card = shoot(home.card, "2024-05-03T10:00", prefix="A")
    home.take()
    edit(home.library / MAY / card[2].name)
    put(home.library / MAY / "A_0003.xmp", builders.xmp(tags=["mine"]))
    filed = home.files()
    card[0].unlink()
    edit(card[1])
    assert "Undone" in home.cli("undo").output
    kept = [f"{MAY}/{name}" for name in ("A_0000.JPG", "A_0001.JPG", "A_0002.JPG", "A_0003.xmp")]
    assert home.files() == {f"Undone/{path}": filed[path] for path in kept}
    assert (home.events(), home.problems()) == ([], [])


def test_a_moved_card_is_kept_whole_and_can_be_imported_from_undone(home):
    shoot(home.card, "2024-05-03T10:00")
    card = contents(home.card)
    home.take(mode="move")
    home.call("undo")
    assert contents(home.library / "Undone" / MAY) == card
    home.take(home.library / "Undone", mode="move")
    assert home.files() == {f"{MAY}/{name}": content for name, content in card.items()}


def test_watched_inboxes_skip_what_was_undone_and_import_takes_it_again(home):
    two_outings(home)
    files, events = home.files(), home.events()
    late = shoot(home.inbox, "2024-05-02T20:00", 14, minutes=60)
    home.take(home.inbox)
    home.call("undo")
    assert (home.files(), home.events()) == (files, events)
    arrive(home, late)
    assert home.files() == files
    home.lose_database()
    arrive(home, late)
    assert home.files() == files
    assert home.take(home.inbox)["filed"] == 14


def test_undo_finds_an_import_whose_folder_was_renamed_and_leaves_the_notes(home):
    two_outings(home)
    move(home, MAY, "2024/Lake")
    put(home.library / "2024/Lake/notes.txt", b"cold")
    home.call("undo")
    assert home.files() == {"2024/Lake/notes.txt": b"cold"}


def test_undo_goes_back_step_by_step(home):
    may, june = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    home.call("merge", events=[may["id"], june["id"]])
    assert [home.call("undo")["undone"] for _ in range(3)] == ["merge", "rename", "import"]
    assert "nothing to undo" in home.cli("undo", expect=2).output


def test_undo_leaves_what_was_done_by_hand_since(home):
    may, _ = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    move(home, f"{MAY} Zoo", "2024/Aquarium")
    home.call("undo")
    notice(home)
    assert home.sizes() == {"2024/Aquarium": 8, JUNE: 6}
    assert home.events()[0]["name"] == "Aquarium"
