"""Folders that people named: occasions, albums, and what names nothing."""

import random
import shutil
from itertools import permutations

import pytest

from tests.harness import Home, put, shoot, wait_for
from tests.library.support import at, outline, photo


def test_a_folder_of_one_occasion_is_one_event_however_detection_would_cut_it(home):
    shoot(home.card / "Garden party", "2019-06-01T14:00")
    for day in (3, 6, 9):
        shoot(home.card / "Trips" / "2019-08-03 Norway" / f"Stop {day} Fjord", f"2019-08-0{day}T10:00", 5)
    shoot(home.card / "Trips" / "Paris", "2020-02-01T10:00")
    shoot(home.card / "DCIM" / "103_FUJI", "2021-03-01T10:00")
    shoot(home.card, "2021-05-01T10:00")
    planned = {move["to"].rpartition("/")[0] for move in home.take(dry_run=True)["moves"]}
    home.take()
    assert outline(home) == [
        ("2019/2019-06-01 Garden party", 6),
        ("2019/2019-08-03 to 08-09 Norway", 15),
        ("2020/2020-02-01 Paris", 6),
        ("2021/2021-03-01", 6),
        ("2021/2021-05-01", 6),
    ]
    assert planned == set(home.sizes())
    assert [event["name"] for event in home.call("events", q="trips")["events"]] == ["Norway", "Paris"]


def test_two_folders_of_one_day_stay_apart_unless_they_interleave(home):
    shoot(home.card / "Brunch", "2019-06-01T11:00")
    shoot(home.card / "Zoo", "2019-06-01T11:35")
    shoot(home.card / "Wedding", "2019-07-06T14:00", 8)
    shoot(home.card / "Uncle Bob", "2019-07-06T14:02", camera="Other")
    home.take()
    assert outline(home) == [("2019/2019-06-01 Brunch", 6), ("2019/2019-06-01 Zoo", 6), ("2019/2019-07-06 Wedding", 14)]


@pytest.mark.parametrize("days_later", [0, 30])
def test_a_folder_that_grows_into_something_else_loses_its_name_and_pin(home, days_later):
    shoot(home.card / "Anna", "2019-06-01T10:00")
    shoot(home.card / "Anna", "2019-06-04T10:00")
    home.take()
    assert outline(home) == [("2019/2019-06-01 to 06-04 Anna", 12)]
    home.days_later = days_later
    shoot(home.card / "Anna", "2019-06-20T10:00")
    home.take()
    assert home.sizes() == {"2019/2019-06-01": 6, "2019/2019-06-04": 6, "2019/2019-06-20": 6}
    assert len(home.call("events", q="anna")["events"]) == 3


def test_a_persons_name_outranks_the_folders_and_is_never_withdrawn(home):
    shoot(home.card / "Party", "2019-06-01T10:00")
    home.take()
    home.cli("rename", home.events()[0]["id"], "Mine")
    shoot(home.card / "Party", "2019-06-03T10:00", 1)
    home.take()
    assert [(event["name"], event["count"]) for event in home.events()] == [("Mine", 7)]
    shoot(home.card / "Party", "2019-09-01T10:00")
    home.take()
    assert [(event["name"], event["count"]) for event in home.events()] == [("Mine", 7), ("2019-09-01", 6)]


def test_deleting_photos_takes_no_name_away(home):
    shoot(home.card / "Party", "2019-06-01T10:00")
    home.take()
    for path in list(home.files())[:4]:
        (home.library / path).unlink()
    home.take()
    assert outline(home) == [("2019/2019-06-01 Party", 2)]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_order_of_imports_does_not_matter_even_after_settling(home, order):
    sources = [home.root / name for name in "abc"]
    party = shoot(sources[0] / "Party", "2019-06-01T10:00", 8)
    zoo = shoot(sources[0] / "Zoo", "2019-06-03T10:00", 8)
    for folder, paths in ((sources[1] / "DCIM", party + zoo), (sources[2] / "Best of the week", party[:3] + zoo[:2])):
        folder.mkdir(parents=True)
        for path in paths:
            shutil.copy(path, folder)
    for index in order:
        home.take(sources[index])
        home.days_later += 10
    assert home.sizes() == {"2019/2019-06-01 Party": 8, "2019/2019-06-03 Zoo": 8}
    assert home.problems() == []


def test_a_duplicate_in_a_dated_folder_dates_its_photo(home):
    for source in (home.root / "a" / "Box 1", home.root / "b" / "1998-07-18 Harbour fair"):
        for number in range(5):
            photo(source / f"scan{number}.jpg", None, camera="")
        home.take(source.parent)
    assert home.sizes() == {"1998/1998-07-18 Harbour fair": 5}


def test_a_rebuild_keeps_albums_and_that_their_names_may_be_withdrawn(home):
    shoot(home.card / "Anna", "2019-06-01T10:00")
    for month in range(1, 6):
        photo(home.card / "Garden through the year" / f"{month}.jpg", at(f"2020-0{month}-01T10:00"))
    home.take()
    before = outline(home)
    home.lose_database()
    assert home.problems() == []
    assert outline(home) == before
    assert len(home.call("events", q="garden")["events"]) == 5
    shoot(home.card / "Anna", "2019-08-01T10:00")
    home.take()
    assert outline(home)[:2] == [("2019/2019-06-01", 6), ("2019/2019-08-01", 6)]


def test_name_makes_one_event_of_all_that_is_new(home, monkeypatch):
    monkeypatch.setattr("photoevents.service.intake.rounds.ROUND_FILES", 4)
    shoot(home.card, "2019-01-01T10:00")
    home.take()
    shoot(home.card / "Rome", "2019-06-01T10:00")
    shoot(home.card, "2019-06-20T10:00")
    home.cli("import", home.card, "--name", "Italy")
    assert home.sizes() == {"2019/2019-01-01": 6, "2019/2019-06-01 to 06-20 Italy": 12}
    home.cli("undo")
    assert home.sizes() == {"2019/2019-01-01": 6}


def test_release_gives_a_folders_event_to_detection_for_good_unless_it_is_undone(home):
    shoot(home.card / "Stuff of Ben", "2019-06-01T10:00")
    shoot(home.card / "Stuff of Ben", "2019-06-05T09:00")
    home.take()
    home.cli("release", home.events()[0]["id"])
    assert home.sizes() == {"2019/2019-06-01": 6, "2019/2019-06-05": 6}
    home.cli("undo")
    assert home.sizes() == {"2019/2019-06-01 to 06-05 Stuff of Ben": 12}
    home.cli("release", home.events()[0]["id"])
    shoot(home.card / "Stuff of Ben", "2019-06-05T10:00", 1)
    home.take()
    assert home.sizes() == {"2019/2019-06-01": 6, "2019/2019-06-05": 7}


def test_a_folder_that_is_dropped_into_an_inbox_names_its_event_until_it_outgrows_it(home, daemon):
    home.inbox.mkdir()
    daemon.start()
    shoot(home.root / "Garden party" / "Camera", "2019-06-01T14:00")
    (home.root / "Garden party").rename(home.inbox / "Garden party")
    wait_for(lambda: outline(home) == [("2019/2019-06-01 Garden party", 6)])
    shoot(home.inbox / "Garden party" / "Camera", "2019-07-01T14:00")
    wait_for(lambda: outline(home) == [("2019/2019-06-01", 6), ("2019/2019-07-01", 6)])


@pytest.mark.parametrize("seed", range(6))
def test_overlapping_folders_give_the_same_events_in_any_pieces_and_order(home, seed):
    rng = random.Random(seed)
    starts = [
        at("2019-06-01T08:00", days=rng.choice([0, 0, 1, 3, 6, 40]), minutes=rng.randrange(600)) for _ in range(8)
    ]
    files = []
    for number, start in enumerate(starts):
        folders = rng.sample(["Party", "Zoo", "Party/Cake", "Lake", "Hike", "Fair", "DCIM"], rng.choice([1, 1, 2]))
        shots = shoot(home.root / "shots", start, rng.randint(3, 7), minutes=rng.choice([3, 40]), prefix=f"P{number}")
        files += [(f"{folder}/{shot.name}", shot.read_bytes()) for folder in folders for shot in shots]
    outlines = []
    for pieces in (1, 4):
        other = Home(home.root / f"in {pieces}")
        rng.shuffle(files)
        for piece in range(pieces):
            for name, content in files[piece::pieces]:
                put(other.card / name, content)
            other.take()
        assert other.problems() == []
        outlines.append(other.folders())
    assert outlines[0] == outlines[1]


@pytest.mark.parametrize("is_phone_first", [False, True])
def test_a_phones_photos_of_the_occasion_join_it_however_long_before_they_came(home, is_phone_first):
    shoot(home.root / "camera" / "Party", "2019-06-01T14:02", 6)
    shoot(home.root / "phone", "2019-06-01T14:00", 20, camera="Phone")
    for source in sorted(["camera", "phone"], reverse=is_phone_first):
        home.take(home.root / source)
        home.days_later += 10
    assert home.sizes() == {"2019/2019-06-01 Party": 26}


@pytest.mark.parametrize("is_album_first", [False, True])
def test_an_afternoons_album_does_not_name_the_trip_around_it(home, is_album_first):
    shoot(home.root / "phone", "2019-06-01T08:00", 80, minutes=60)
    shoot(home.root / "album" / "Colosseum", "2019-06-02T14:10", 6)
    for source in sorted(["album", "phone"], reverse=not is_album_first):
        home.take(home.root / source)
        home.days_later += 10
    assert home.sizes() == {"2019/2019-06-01 to 06-04": 74, "2019/2019-06-02 Colosseum": 12}
