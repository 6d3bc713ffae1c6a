"""Pointed at years of hand-made folders, we index the files where they lie."""

import shutil

import pytest

from tests.harness import put, shoot
from tests.library.support import arrive, at, move, notice, outline, photo
from tests.media import builders


@pytest.fixture
def sorted_by_hand(home):
    top = home.library
    italy = [path for day in (1, 3, 7) for path in shoot(top / "Trips/Italy", f"2019-06-0{day}T10:00")]
    put(top / "Trips/Italy/route.txt", b"Rome, then Florence")
    photo(top / "Trips/Italy/wrong clock.jpg", "2001-03-04T10:00", camera="Old")
    for number, still in enumerate(shoot(top / "Wedding/JPG", "2020-09-12T14:00", prefix="W")):
        put(top / f"Wedding/RAW/{still.stem}.DNG", builders.dng(at("2020-09-12T14:00", minutes=5 * number)))
    put(top / "Grandma's album/scan.png", builders.png())
    shoot(top / "Skiing", "2021-02-06T10:00")
    shoot(top / "Skiing/Last run", "2021-02-06T10:12", 2)
    loose = shoot(top / "2017", "2017-04-01T10:00", prefix="L") + shoot(top / "2017", "2017-08-01T10:00", 2)
    put(top / "2017/RAW/L_0000.DNG", builders.dng(at("2017-04-01T10:00")))
    shoot(top / "2018/03 March", "2018-03-10T10:00")
    for day in (4, 5):
        shoot(top / f"2022/2022_07_0{day}", f"2022-07-0{day}T00:00", 24, minutes=60)
    for folder, copies in (("Portfolio", [italy[0], loose[1]]), ("Best of Italy", italy[:4])):
        for path in copies:
            shutil.copy2(path, put(top / folder / path.name, b""))
    files = home.files()
    home.take()
    assert home.files() == files
    return files


def test_named_runs_are_events_and_nothing_moves(home, sorted_by_hand):
    assert [(e["folder"], e["count"], e["name"] if e["named"] else None) for e in home.events()] == [
        ("Trips/Italy", 19, "Italy"),
        ("2017", 6, None),
        ("2017", 2, None),
        ("2018/03 March", 6, None),
        ("Wedding", 6, "Wedding"),
        ("Skiing", 8, "Skiing"),
        ("2022/2022_07_04", 24, None),
        ("2022/2022_07_05", 24, None),
    ]
    home.days_later = 30
    home.changed_settings = {"granularity": 2}
    home.call("rescale")
    assert home.files() == sorted_by_hand
    assert home.problems() == []


def test_nothing_is_stored_twice(home, sorted_by_hand):
    shutil.copytree(home.library, home.card / "backup", ignore=shutil.ignore_patterns(".*"))
    assert home.take()["filed"] == 0
    assert home.files() == sorted_by_hand


def test_new_photos_join_the_named_folders_and_no_year_or_month(home, sorted_by_hand):
    shoot(home.card, "2019-06-05T15:00", prefix="ITALY")
    shoot(home.card, "2020-09-12T15:00", 1, prefix="WEDDING")
    shoot(home.card, "2018-03-24T10:00", prefix="MARCH")
    home.take()
    new = {(path.rpartition("/")[0], path.rpartition("/")[2][:5]) for path in home.files().keys() - sorted_by_hand}
    assert new == {("Trips/Italy", "ITALY"), ("Wedding", "WEDDI"), ("2018/2018-03-24", "MARCH")}


def test_refile_moves_the_rest_and_undo_puts_it_back(home, sorted_by_hand):
    events, before = home.events(), home.sizes()
    home.call("refile")
    unnamed = {"2017", "2017/RAW", "2018/03 March", "2022/2022_07_04", "2022/2022_07_05"}
    assert home.sizes() == {folder: size for folder, size in before.items() if folder not in unnamed} | {
        "2017/2017-04-01": 7,
        "2017/2017-08 Snapshots": 2,
        "2018/2018-03-10": 6,
        "2022/2022-07-04 to 07-05": 48,
    }
    home.call("undo")
    assert (home.files(), home.events()) == (sorted_by_hand, events)
    assert home.problems() == []


def test_a_rebuild_reads_it_the_same_way(home, sorted_by_hand):
    before = outline(home)
    home.lose_database()
    assert outline(home) == before
    assert home.files() == sorted_by_hand


def test_an_event_whose_photos_lie_in_subfolders_can_be_renamed_either_way(home, sorted_by_hand):
    wedding = next(event for event in home.events() if event["name"] == "Wedding")
    move(home, "Wedding", "Our day")
    notice(home)
    renamed = home.call("event", id=wedding["id"])
    assert (renamed["name"], renamed["folder"]) == ("Our day", "Our day")
    home.call("rename", id=wedding["id"], name="Ours")
    assert {"2020-09-12 Ours/JPG": 6, "2020-09-12 Ours/RAW": 6}.items() <= home.sizes().items()


@pytest.mark.parametrize("other", ["Italy", "2022-07-04", "2018-03-10"])
def test_merging_such_an_event_can_be_undone(home, sorted_by_hand, other):
    events = home.events()
    home.call("merge", events=[event["id"] for event in events if event["name"] in ("Wedding", other)])
    assert home.call("verify")["notes"] == []
    home.call("undo")
    assert (home.files(), home.events(), home.problems()) == (sorted_by_hand, events, [])


def test_naming_a_month_by_hand_makes_it_an_event(home, sorted_by_hand):
    march = next(event for event in home.events() if event["folder"] == "2018/03 March")
    move(home, "2018/03 March", "2018/Zoo")
    arrive(home, shoot(home.inbox, "2018-03-10T11:00", 1))
    notice(home)
    zoo = home.call("event", id=march["id"])
    assert (zoo["name"], zoo["count"], home.sizes()["2018/Zoo"]) == ("Zoo", 7, 7)
