"""Settled events and new evidence: late cards and corrected dates. Also bursts, screenshots and chat downloads."""

from datetime import timedelta

import pytest

from photoevents.demo import samples
from photoevents.service.events import members
from tests.harness import Home, put, shoot
from tests.library.support import JUNE, LISBON, MAY, Follower, arrive, at, edit, move, notice, outline
from tests.library.test_any_order import shuffle_through

SNAPSHOTS = "2024/2024-05 Snapshots"


def settled(home, *shots):
    """File these, and let them settle."""
    for paths in shots:
        arrive(home, paths)
    home.days_later += 10
    notice(home)
    assert all(event["settled"] for event in home.events())


def all_at_once(home):
    fresh = Home(home.root / "fresh")
    fresh.root.mkdir()
    fresh.take(home.card)
    return fresh.folders()


def redate(home, path, taken):
    edit(home.library / path, samples.jpeg(at(taken), salt=path))


@pytest.mark.parametrize("at_a_time", [200, 7, 1])
def test_a_late_card_takes_a_party_out_of_snapshots(home, at_a_time):
    settled(home, shoot(home.card, "2024-05-03T18:00", 3, minutes=30), shoot(home.card, "2024-05-20T09:00", 1))
    follower, card = Follower(home), shoot(home.card, "2024-05-03T18:01", 200 if at_a_time > 1 else 6, minutes=1)
    for start in range(0, len(card), at_a_time):
        arrive(home, card[start : start + at_a_time])
        follower.catch_up()
    assert home.sizes() == {MAY: len(card) + 3, SNAPSHOTS: 1}
    assert home.folders() == all_at_once(home)


def test_a_few_late_photos_move_nothing_but_a_trickle_adds_up(home):
    settled(home, shoot(home.card, "2024-05-03T18:00", 4))
    settled(home, shoot(home.card, "2024-05-03T18:30", 2))
    assert home.sizes() == {SNAPSHOTS: 6}
    settled(home, shoot(home.card, "2024-05-03T18:45", 3))
    assert home.sizes() == {MAY: 9}


def test_snapshots_that_the_user_moved_give_up_an_event_too(home):
    settled(home, shoot(home.card, "2024-05-03T18:00", 3))
    move(home, "2024", "Old/2024")
    notice(home)
    arrive(home, shoot(home.card, "2024-05-03T18:01", 20))
    assert home.sizes() == {MAY: 23}


def trip_days(home, *days):
    return [
        path for day in days for path in shoot(home.card, f"2024-05-{day:02}T09:00", 12, minutes=55, position=LISBON)
    ]


def test_a_late_card_joins_two_settled_events_into_their_trip(home):
    settled(home, trip_days(home, 3), trip_days(home, 9))
    assert len(home.events()) == 2
    put(home.library / home.events()[1]["folder"] / "notes.txt", b"Windy.")
    trip_days(home, 4, 5, 6, 7, 8)
    home.take()
    ((folder, count),) = outline(home)
    assert (folder.startswith(f"{MAY} to 05-09"), count) == (True, 84)
    (home.library / folder / "notes.txt").unlink()
    assert home.folders() == all_at_once(home)


def test_an_event_whose_photos_stay_together_keeps_its_folder_and_its_id(home):
    settled(home, shoot(home.card, "2024-05-03T10:00", 24, minutes=120))
    (before,) = home.events()
    arrive(home, shoot(home.card, "2024-05-05T10:00", 36, minutes=120))
    assert [(e["id"], e["folder"], e["count"], e["settled"]) for e in home.events()] == [
        (before["id"], before["folder"], 60, True)
    ]


def test_pins_hold_against_a_late_card(home):
    arrive(home, trip_days(home, 3) + trip_days(home, 9))
    for event, name in zip(home.events(), ("Out", "Back"), strict=True):
        home.call("rename", id=event["id"], name=name)
    settled(home)
    arrive(home, trip_days(home, 4, 5, 6, 7, 8))
    assert [event["folder"] for event in home.events()] == [f"{MAY} Out", "2024/2024-05-09 Back"]


def test_duplicates_are_no_late_photos(home):
    first = shoot(home.card, "2024-05-03T18:00", 4)
    settled(home, first, shoot(home.card, "2024-05-03T18:30", 0))
    arrive(home, [put(home.inbox / f"{n}{path.name}", path.read_bytes()) for path in first for n in range(3)])
    assert home.sizes() == {SNAPSHOTS: 4}


def test_indexed_snapshots_stay_where_they_lie_when_their_card_comes(home):
    shoot(home.library / SNAPSHOTS, "2024-05-03T18:00", 3)
    notice(home)
    arrive(home, shoot(home.card, "2024-05-03T18:01", 20))
    assert home.sizes() == {SNAPSHOTS: 3, MAY: 20}
    assert outline(home) == [(MAY, 23)]


@pytest.mark.parametrize("name", [None, "Party"])
@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_settled_folder_follows_a_corrected_date(home, name, one_by_one):
    arrive(home, shoot(home.card, "2009-03-01T10:00", 6))
    if name:
        home.call("rename", id=home.events()[0]["id"], name=name)
    settled(home)
    for number in range(6):
        path = min(path for path in home.files() if f"_{number:04}" in path)
        redate(home, path, at("2024-05-03T10:00", minutes=number))
        if one_by_one:
            notice(home, path.rpartition("/")[0])
    notice(home, *home.folders())
    assert home.sizes() == {f"{MAY} {name}" if name else MAY: 6}


def test_one_corrected_photo_changes_events_and_both_keep_their_folders(home):
    settled(home, shoot(home.card, "2024-05-03T10:00", 8), shoot(home.card, "2024-06-08T10:00", 6))
    redate(home, min(home.files()), "2024-06-08T10:02")
    notice(home, MAY)
    assert home.sizes() == {MAY: 7, JUNE: 7}


def test_a_corrected_date_moves_no_file_that_was_indexed_where_it_lay(home):
    shoot(home.library / "2009/2009_03_01", "2009-03-01T10:00", 6)
    notice(home)
    for path in home.files():
        redate(home, path, "2024-05-03T10:00")
    notice(home, "2009/2009_03_01")
    assert home.sizes() == {"2009/2009_03_01": 6}


def frames(home, seconds):
    start = at("2024-05-03T10:00")
    for number, second in enumerate(seconds):
        put(home.card / f"DSC_{number:04}.JPG", samples.jpeg(start + timedelta(seconds=second), salt=number))
    home.take()
    return list(home.sizes())


@pytest.mark.parametrize(
    ("seconds", "folder"),
    [
        ([0, 0, 0, 0, 1, 1, 1, 2], SNAPSHOTS),  # one burst
        ([0, 0, 0, 60, 60, 120, 180, 180], SNAPSHOTS),  # four shots
        ([0, 0, 0, 60, 60, 120, 180, 180, 240], MAY),
        (range(8), MAY),  # a frame each second is no burst
        ([second // 2 for second in range(140)], MAY),  # nor is over a minute of them
        ([0] * 50, MAY),  # scans that were all given one time
    ],
)
def test_a_burst_counts_as_one_photo(home, seconds, folder):
    assert frames(home, seconds) == [folder]


def chats(home, day, count=8):
    names = (f"IMG-202405{day:02}-WA{number:04}.jpg" for number in range(count))
    return [put(home.card / name, samples.jpeg(None, camera="", salt=name)) for name in names]


@pytest.mark.parametrize("chats_first", [False, True])
def test_chat_downloads_join_an_event_of_their_day_but_make_and_bridge_none(home, chats_first):
    downloads = [path for day in (3, 4, 5, 6, 7) for path in chats(home, day)]
    photos = shoot(home.card, "2024-05-03T18:00") + shoot(home.card, "2024-05-07T08:00")
    for paths in (downloads, photos) if chats_first else (photos, downloads):
        arrive(home, paths)
    assert home.sizes() == {MAY: 14, "2024/2024-05-07": 14, SNAPSHOTS: 24}
    assert home.problems() == []


def test_settled_chat_downloads_join_the_event_that_a_late_card_shows(home):
    settled(home, chats(home, 3))
    assert home.sizes() == {SNAPSHOTS: 8}
    arrive(home, shoot(home.card, "2024-05-03T18:00"))
    assert home.sizes() == {MAY: 14}


def test_settled_chat_downloads_join_a_settled_trip_that_a_late_card_extends(home):
    settled(home, shoot(home.card, "2024-05-03T10:00", 12, minutes=120), chats(home, 5), chats(home, 6))
    arrive(home, shoot(home.card, "2024-05-04T10:00", 36, minutes=120))
    assert list(home.sizes().values()) == [64]


def test_screenshots_play_no_part_in_detection(home):
    shoot(home.card, "2024-05-03T18:00", 3)
    for minute in range(10, 18):
        name = f"Screenshot_20240503-18{minute}00.jpg"
        put(home.card / name, samples.jpeg(None, camera="", salt=name))
    home.take()
    assert home.sizes() == {SNAPSHOTS: 3, "2024/2024 Screenshots": 8}
    assert (home.call("undated")["count"], home.problems()) == (0, [])


@pytest.mark.parametrize("seed", range(3))
def test_the_short_way_for_large_events_gives_the_same_events(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(members, "LARGE_EVENT_PHOTOS", 1)
    shuffle_through(tmp_path, seed)
