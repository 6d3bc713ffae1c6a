"""Naming an event by its folder, splitting it into its parts, and moving photos of which some have gone."""

import os

import pytest

from tests.harness import shoot
from tests.library.support import JUNE, MAY, move, outline, two_outings


def test_commands_take_an_event_by_its_folder(home, monkeypatch):
    two_outings(home)
    home.cli("rename", MAY, "Zoo")
    home.cli("move", home.library / JUNE / "B_0000.JPG", "--to", f"{home.library}/{MAY} Zoo/")
    monkeypatch.chdir(home.library / "2024")
    home.cli("split", "2024-06-08", "2024-06-08T10:15")
    home.cli("undo")
    move(home, JUNE, "2024/Fair")
    home.cli("merge", "Fair", "./2024-05-03 Zoo")
    assert [count for _, count in outline(home)] == [14]


@pytest.mark.parametrize("through_daemon", [False, True])
@pytest.mark.parametrize("name", [os.fsdecode(b"F\xeate"), "F\u00eate + 100% & more?"])
def test_a_folder_names_its_event_whatever_its_bytes(home, daemon, name, through_daemon):
    two_outings(home)
    move(home, JUNE, f"2024/{name}")
    home.take()
    if through_daemon:
        daemon.start().until()
    (event,) = home.cli_json("rename", home.library / "2024" / name, "Fair")
    assert (event["name"], event["start"]) == ("Fair", "2024-06-08T10:00:00")


@pytest.mark.parametrize(
    ("folder", "message"), [("2024/2024-05 Snapshots", "holds several events"), ("2024/Zoo", "no event's folder")]
)
def test_a_folder_that_names_no_single_event_is_refused(home, folder, message):
    shoot(home.card, "2024-05-03T10:00", 1) + shoot(home.card, "2024-05-23T10:00", 1)
    home.take()
    assert message in home.cli("rename", folder, "Zoo", expect=2).output


def test_splitting_into_parts_is_one_correction(home):
    for day, count in ((3, 8), (4, 12), (5, 6)):
        shoot(home.card, f"2024-05-0{day}T10:00", count, minutes=40)
    home.take()
    if len(events := home.events()) > 1:
        home.call("merge", events=[event["id"] for event in events])
    home.cli("rename", home.events()[0]["id"], "Hike")
    before = home.files()
    home.cli("split", home.events()[0]["id"], "--parts")
    assert home.sizes() == {MAY: 8, "2024/2024-05-04 Hike": 12, "2024/2024-05-05": 6}
    assert "has no parts" in home.cli("split", MAY, "--parts", expect=2).output
    home.cli("undo")
    assert home.files() == before


def test_a_move_passes_over_photos_that_have_been_deleted(home):
    may, june = two_outings(home)
    photos = [photo["id"] for photo in home.photos(may)[:3]]
    (home.library / MAY / "A_0001.JPG").unlink()
    reply = home.call("move", photos=photos, event=june["id"])
    assert (reply["moved"], reply["missing"]) == (2, 1)
    assert home.sizes() == {MAY: 5, JUNE: 8}


def test_paths_on_a_second_disk_name_events_and_photos(home):
    two_outings(home)
    (home.library / "2024").rename(home.root / "disk")
    (home.library / "2024").symlink_to(home.root / "disk")
    home.cli("rename", home.root / "disk/2024-05-03", "Zoo")
    home.cli("move", f"{JUNE}/B_0000.JPG", "--to", f"{MAY} Zoo")
    assert outline(home) == [(f"{MAY} Zoo", 9), (JUNE, 5)]
