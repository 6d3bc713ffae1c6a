"""Each correction, and its undo."""

import os
from contextlib import contextmanager

import pytest

from photoevents.errors import BadInput, NotFound
from tests.harness import put, shoot
from tests.library.support import (
    JULY,
    JUNE,
    LISBON,
    MAY,
    Follower,
    arrive,
    at,
    move,
    notice,
    outline,
    photo,
    two_outings,
)
from tests.media import builders


@contextmanager
def undone_afterwards(home):
    files, events, follower = home.files(), home.events(), Follower(home)
    yield
    follower.catch_up()
    assert home.problems() == []
    home.cli("undo")
    follower.catch_up()
    assert (home.files(), home.events()) == (files, events)
    assert home.problems() == []


def test_rename(home):
    may, _ = two_outings(home)
    put(home.library / MAY / "notes.txt", b"cake")
    with undone_afterwards(home):
        (renamed,) = home.cli_json("rename", may["id"], "Maya's birthday")
        assert (renamed["id"], renamed["name"]) == (may["id"], "Maya's birthday")
        assert home.sizes() == {f"{MAY} Maya's birthday": 9, JUNE: 6}


def test_a_named_event_has_a_folder_however_small_until_its_name_is_taken_away(home):
    _, june = two_outings(home, second=2)
    home.cli("rename", june["id"], "Rainbow")
    assert home.sizes() == {MAY: 8, f"{JUNE} Rainbow": 2}
    home.cli("rename", june["id"], "")
    assert home.sizes() == {MAY: 8, "2024/2024-06 Snapshots": 2}


@pytest.mark.parametrize("name", ["../../../out", "/etc/x", "a\x1b[2J\x07b", "up\\..\\x", "\u202egpj", "é" * 200])
@pytest.mark.parametrize("template", ["{year}/{dates} {name}", "{name}"])
def test_no_name_leaves_the_library_or_carries_control_codes(home, name, template):
    home.changed_settings = {"event_folder": template}
    may, _ = two_outings(home)
    (event,) = home.call("rename", id=may["id"], name=name)["events"]
    assert event["name"].isprintable()
    assert event["folder"].isprintable()
    assert event["folder"].count("/") == template.count("/")
    assert home.sizes()[event["folder"]] == 8


def test_a_name_with_nothing_usable_is_refused(home):
    may, _ = two_outings(home)
    assert "nothing in it" in home.cli("rename", may["id"], "../..", expect=2).output


def test_split_holds_against_detection_and_late_photos_join_the_nearer_part(home):
    may, _ = two_outings(home, first=14)
    with undone_afterwards(home):
        first, second = home.cli_json("split", may["id"], f"{MAY}/A_0005.JPG")
        assert (first["count"], second["count"], second["id"]) == (5, 9, may["id"])
        assert home.sizes() == {MAY: 5, f"{MAY} (2)": 9, JUNE: 6}
    home.cli("split", may["id"], "2024-05-03T10:25")
    arrive(
        home, [photo(home.inbox / "early.jpg", "2024-05-03T09:50"), photo(home.inbox / "late.jpg", "2024-05-03T11:20")]
    )
    home.cli("refile")
    assert outline(home) == [(MAY, 6), (f"{MAY} (2)", 10), (JUNE, 6)]


def test_merge_keeps_the_larger_id_and_the_only_name(home):
    may, june = two_outings(home)
    home.cli("rename", june["id"], "Garden")
    with undone_afterwards(home):
        (merged,) = home.cli_json("merge", june["id"], may["id"])
        assert merged["id"] == may["id"]
        assert home.sizes() == {f"{MAY} to 06-08 Garden": 14}


@pytest.mark.parametrize("folder", ["Family/Garden", os.fsdecode(b"2024/F\xeate")], ids=["text", "not UTF-8"])
def test_merge_keeps_a_folder_that_the_user_chose(home, folder):
    may, june = two_outings(home)
    move(home, JUNE, folder)
    home.cli("merge", june["id"], may["id"])
    assert home.sizes() == {folder: 14}
    home.cli("undo")
    assert home.sizes() == {MAY: 8, folder: 6}


def test_a_folder_that_the_user_moved_takes_the_name_that_a_merge_brings(home):
    may, june = two_outings(home)
    home.cli("rename", june["id"], "Garden")
    move(home, MAY, "Family/2024-05-03")
    home.cli("merge", june["id"], may["id"])
    assert home.sizes() == {"Family/2024-05-03 to 06-08 Garden": 14}


def test_photos_from_a_pause_in_a_merged_event_join_it_but_an_event_that_lay_there_does_not(home):
    for day in (3, 5, 9):
        shoot(home.card, f"2024-05-0{day}T10:00")
    home.take()
    first, _, last = home.events()
    home.cli("merge", first["id"], last["id"])
    shoot(home.card, "2024-05-07T10:00")
    home.take()
    home.cli("refile")
    assert outline(home) == [(f"{MAY} to 05-09", 18), ("2024/2024-05-05", 6)]


def test_undo_of_a_merge_gives_back_the_names_that_clashed(home):
    shoot(home.card / "a", "2024-05-03T10:00", prefix="DSC")
    shoot(home.card / "b", "2024-06-08T10:00", prefix="DSC")
    home.take()
    with undone_afterwards(home):
        home.cli("merge", *(event["id"] for event in home.events()))
        assert home.sizes() == {f"{MAY} to 06-08": 12}


def test_undo_gives_back_a_name_that_another_photo_held_meanwhile(home):
    for month in ("04", "05"):
        shoot(home.card / month, f"2024-{month}-03T10:00", 2, prefix="DSC")
    home.take()
    with undone_afterwards(home):
        home.cli("shift", "--camera", "Demo", "--by", "+30d")
        assert home.sizes() == {"2024/2024-05 Snapshots": 2, "2024/2024-06 Snapshots": 2}


def test_undo_gives_a_folder_the_number_that_it_had(home):
    may, _ = two_outings(home, first=14)
    home.cli("split", may["id"], "2024-05-03T10:25")
    move(home, MAY, "2024/Breakfast")
    notice(home)
    with undone_afterwards(home):
        home.cli("refile")
        assert home.sizes() == {"2024/Breakfast": 5, MAY: 9, JUNE: 6}


def test_move_takes_companions_and_leaves_the_folder_its_own_dates(home):
    put(home.card / "A_0000.xmp", builders.xmp(tags=["cake"]))
    put(home.card / "A_0000.DNG", builders.dng(at("2024-05-03T10:00")))
    _, june = two_outings(home)
    with undone_afterwards(home):
        home.cli("move", f"{MAY}/A_0000.DNG", "--to", june["id"])
        assert home.sizes() == {MAY: 7, JUNE: 9}


def test_a_lone_photo_from_years_before_is_a_guest(home):
    photo(home.card / "old.jpg", "2019-02-10T10:00")
    old, may, _ = two_outings(home)
    home.cli("move", home.photos(old)[0]["id"], "--to", may["id"])
    arrive(home, [photo(home.inbox / "older.jpg", "2019-02-10T10:01")])
    assert home.sizes() == {MAY: 9, JUNE: 6, "2019/2019-02 Snapshots": 1}


def test_regroup_applies_the_preview(home):
    for start in ("2024-05-03T09:00", "2024-05-03T14:00", "2024-05-03T20:00", "2024-05-04T10:00", "2024-06-08T10:00"):
        shoot(home.card, start)
    home.take()
    before = outline(home)
    seen = []
    for granularity in (-3, 3):
        with undone_afterwards(home):
            preview = home.call("preview", granularity=granularity)["events"]
            home.call("regroup", granularity=granularity)
            assert [event["count"] for event in home.events()] == [event["count"] for event in preview]
            seen.append(outline(home))
    assert seen != [before, before]


@pytest.mark.parametrize(
    ("route", "fields", "error"),
    [
        ("rename", {"id": 99, "name": "x"}, NotFound),
        ("split", {"id": 1, "at": "2020-01-01"}, BadInput),
        ("split", {"id": 1, "photo": f"{JUNE}/B_0001.JPG"}, BadInput),
        ("merge", {"events": [1, 1]}, BadInput),
        ("move", {"photos": ["../card/A_0001.JPG"], "event": 1}, NotFound),
        ("shift", {"camera": "Leica", "by": "+1h"}, NotFound),
        ("shift", {"camera": "Demo", "by": "-900y"}, BadInput),
    ],
)
def test_a_refused_correction_changes_nothing_and_is_not_what_undo_takes_back(home, route, fields, error):
    two_outings(home)
    files = home.files()
    with pytest.raises(error):
        home.call(route, **fields)
    assert home.files() == files
    assert home.call("status")["undo"] == "import"


def test_shift_moves_one_camera_into_the_right_event(home):
    shoot(home.card, "2024-07-13T10:02", prefix="C", camera="Old Canon")
    may, *_ = two_outings(home)
    contents = sorted(home.files().values())
    with undone_afterwards(home):
        home.cli("shift", "--photo", f"{JULY}/C_0000.JPG", "--taken", "2024-05-03T10:02:00")
        assert home.sizes() == {MAY: 14, JUNE: 6}
        assert home.events()[0]["id"] == may["id"]
        assert sorted(home.files().values()) == contents


def test_a_named_event_that_is_shifted_whole_keeps_its_name(home):
    may, _ = two_outings(home)
    home.cli("rename", may["id"], "Zoo")
    home.cli("move", f"{JUNE}/B_0003.JPG", "--to", may["id"])
    with undone_afterwards(home):
        home.cli("shift", "--to", "2024-05", "--by", "-1y")
        assert home.sizes() == {"2023/2023-05-03 Zoo": 9, JUNE: 5}
        assert all(photo["pinned"] for photo in home.photos(may))


def test_settled_events_keep_their_paths_and_take_late_photos_until_refile(home):
    two_outings(home, second=2)
    home.days_later = 8
    late = shoot(home.inbox, "2024-05-02T20:00", 14, minutes=60) + shoot(home.inbox, "2024-06-08T10:10", 5)
    ids = [event["id"] for event in home.events()]
    arrive(home, late)
    home.call("rescale")
    assert home.sizes() == {MAY: 22, JUNE: 7}
    assert [event["id"] for event in home.events()] == ids

    files = home.files()
    moves = home.cli_json("refile", "--dry-run")
    assert home.files() == files
    assert {"from": MAY, "to": "2024/2024-05-02 to 05-03"} in moves
    assert len(moves) == 1
    with undone_afterwards(home):
        home.cli("refile")
        assert home.sizes() == {"2024/2024-05-02 to 05-03": 22, JUNE: 7}


def test_each_arrival_starts_the_quiet_period_again(home):
    two_outings(home)
    for home.days_later, start in ((5, "2024-05-03T11:00"), (10, "2024-05-02T20:00")):
        arrive(home, shoot(home.inbox, start, 14 if home.days_later == 10 else 1, minutes=60))
    assert [(event["folder"], event["settled"]) for event in home.events()] == [
        ("2024/2024-05-02 to 05-03", False),
        (JUNE, True),
    ]


def test_the_feed_tells_of_settling(home):
    two_outings(home)
    follower = Follower(home)
    follower.catch_up()
    home.days_later = 8
    home.call("rescale")
    assert [kind for kind, _ in follower.catch_up()] == ["updated", "updated"]


def test_new_templates_apply_to_unsettled_events_at_once_and_to_the_rest_on_refile(home):
    put(home.card / "scan.png", builders.png())
    two_outings(home, second=2)
    home.days_later = 8
    arrive(home, shoot(home.inbox, "2024-07-13T10:00", position=LISBON))
    home.call("rename", id=home.events()[-1]["id"], name="Tram")
    home.changed_settings = {
        "event_folder": "{year}/{month}/{name} {day}",
        "snapshots_folder": "Loose/{year}-{month}",
        "undated_folder": "No date",
    }
    home.call("rescale")
    assert home.sizes() == {MAY: 8, "2024/2024-06 Snapshots": 2, "2024/07/Tram 13": 6, "Undated": 1}
    home.call("refile")
    assert home.sizes() == {"2024/05/03": 8, "Loose/2024-06": 2, "2024/07/Tram 13": 6, "No date": 1}


def test_a_new_granularity_regroups_only_what_has_not_settled(home):
    def two_days(month):
        for start in ("03T09:00", "03T14:00", "03T20:00", "04T10:00"):
            shoot(home.card, f"2024-{month}-{start}")
        home.take()

    def in_month(month):
        return [entry for entry in outline(home) if entry[0].startswith(f"2024/2024-{month}")]

    home.changed_settings = {"granularity": -3}
    two_days("05")
    home.days_later = 8
    two_days("07")
    may, july = in_month("05"), in_month("07")
    home.changed_settings = {"granularity": 3}
    home.call("rescale")
    assert in_month("05") == may
    assert len(in_month("07")) > len(july)


def test_learn_needs_a_gain_and_can_be_forgotten(home):
    may, _ = two_outings(home)
    home.cli("rename", may["id"], "Zoo")
    files = home.files()
    assert home.cli_json("learn")[0]["applied"] is False
    assert "defaults" in home.cli("learn", "--forget").output
    assert home.files() == files


def test_learn_takes_up_the_habit_of_a_sorted_tree(home):
    tree = home.root / "sorted"
    for week in range(30):
        for hours in (9, 12, 15):
            shoot(tree / f"Match {week} {hours}", at("2022-01-08", weeks=week, hours=hours), minutes=2)
    for hours in (9, 12, 15):
        shoot(home.card, at("2024-05-03", hours=hours), minutes=2)
    two_more = [shoot(home.card, at("2024-06-08T10:00", weeks=week)) for week in range(2)]
    home.take()
    before = outline(home)
    assert home.cli_json("learn", tree)[0]["applied"] is True
    assert len(home.events()) == 3 + len(two_more) > len(before)
    home.cli("learn", "--forget")
    assert outline(home) == before
