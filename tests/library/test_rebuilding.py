"""The library's folder is enough."""

import pytest

from photoevents.service.location import locate
from tests.harness import put, shoot
from tests.library.support import (
    JUNE,
    LISBON,
    MAY,
    all_photos,
    arrive,
    at,
    edit,
    move,
    notice,
    outline,
    two_outings,
    without,
)
from tests.media import builders

TEMPLATES = [
    {},
    {"event_folder": "{year}/{month}/{day} {name}", "snapshots_folder": "{year}/{month}"},
    {"event_folder": "{name} - {dates}", "snapshots_folder": "Loose/{year}"},
    {"event_folder": "{year}/{name}"},
    {"event_folder": "{year}-{month} {name}"},
    {"event_folder": "{name}/{dates}"},
]


def snapshot(home):
    photos = {name: without({"id", "event"}, [photo]) for name, photo in all_photos(home).items()}
    return home.files(), without({"id", "settled"}, home.events()), photos


@pytest.mark.parametrize("settings", TEMPLATES, ids=lambda settings: settings.get("event_folder", "default"))
def test_a_rebuild_keeps_every_decision_and_moves_nothing(home, settings):
    home.changed_settings = settings
    for number, day in enumerate(["01-06", "02-03", "03-02", "03-20", "04-06", "05-04", "06-01"]):
        shoot(home.card, f"2024-{day}T10:00", 12, prefix=f"E{number}", position=LISBON if number == 6 else None)
    shoot(home.card, "2024-07-06T10:00", 2)
    shoot(home.card, "2024-07-20T10:00", 1)
    put(home.card / "scan.png", builders.png())
    home.take()
    shoot(home.inbox, "2024-08-03T10:00", camera="Old")
    home.take(home.inbox, owner="ana")
    named, parted, one, other, *_ = ids = [event["id"] for event in home.events()]
    home.call("rename", id=named, name="Maya's birthday: 7?")
    home.call("split", id=parted, at="2024-02-03T10:25")
    home.call("merge", events=[one, other])
    home.call("move", photos=[all_photos(home)["E4_0000.JPG"]["id"]], event=named)
    home.call("shift", camera="Old", by="+2d")
    fifth = home.library / home.call("event", id=ids[5])["folder"]
    edit(fifth / "E5_0001.JPG")
    (fifth / "E5_0002.JPG").unlink()
    move(home, fifth / "E5_0003.JPG", "Portfolio/E5_0003.JPG")
    notice(home)
    before = snapshot(home)

    for _ in range(2):
        home.lose_database()
        assert snapshot(home) == before
        assert home.call("event", id=named)["name"] == "Maya's birthday: 7?"
    summary = home.take()
    assert (summary["filed"], summary["edited"], summary["deleted"]) == (0, 1, 1)
    assert home.problems() == []


def test_settled_events_come_back_as_they_lay_though_detection_has_changed(home):
    home.changed_settings = {"granularity": 3}
    for hour, count in ((9, 6), (13, 2), (17, 6)):
        shoot(home.card, at("2024-05-03", hours=hour), count, minutes=1)
    for day in (1, 8, 15):
        shoot(home.card, f"2024-06-{day:02}T10:00")
    home.take()
    before = outline(home)
    assert before[:3] == [(MAY, 6), ("2024/2024-05 Snapshots", 2), (f"{MAY} (2)", 6)]
    home.changed_settings = {"granularity": -3}
    home.lose_database()
    notice(home)
    assert outline(home) == before


def test_a_damaged_database_is_rebuilt(home):
    may, _ = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    with open(locate(str(home.library)).database, "r+b") as database:
        database.write(b"damage" * 100)
    assert outline(home) == [(f"{MAY} Zoo", 8), (JUNE, 6)]


def test_a_folder_renamed_while_the_database_was_lost_gives_its_name(home):
    may, _ = two_outings(home)
    home.call("rename", id=may["id"], name="Zoo")
    home.lose_database()
    move(home, f"{MAY} Zoo", "2024/Aquarium")
    move(home, JUNE, f"{JUNE} Garden")
    assert [event["name"] for event in home.events()] == ["Aquarium", "Garden"]
    assert home.events()[0]["id"] == may["id"]


def test_a_late_companion_finds_a_photo_that_was_renamed_after_a_clash(home):
    for folder, start in (("a", "2024-05-03T10:00"), ("b", "2024-05-03T10:10")):
        arrive(home, shoot(home.card / folder, start, 1, prefix="DSC"))
    home.lose_database()
    arrive(home, [put(home.inbox / "DSC_0000.DNG", builders.dng(at("2024-05-03T10:10")))])
    (renamed,) = (photo for name, photo in all_photos(home).items() if name != "DSC_0000.JPG")
    assert renamed["companions"] == [renamed["path"].replace(".JPG", ".DNG")]
