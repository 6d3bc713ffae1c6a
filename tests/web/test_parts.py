"""A trip's parts, the reasons for boundaries, and what the slider would do to a trip."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.harness import shoot

HOME, LISBON = (52.37, 4.90), (38.72, -9.14)
TRIP = "2024/2024-08-14 to 08-16 Lisbon"


@pytest.fixture
def trip(home):
    for month in range(1, 8):
        shoot(home.card, datetime(2024, month, 9, 12), 1, position=HOME)
    for day, count in ((14, 8), (15, 5), (16, 7)):
        shoot(home.card, datetime(2024, 8, day, 10), count, minutes=50, prefix=f"D{day}", position=LISBON)
    home.take()
    assert home.sizes()[TRIP] == 20
    return home.events()[-1]


def folders_of_trip(home):
    return [size for folder, size in home.sizes().items() if "2024-08-" in folder]


def test_a_trip_shows_its_days_and_is_split_at_one_or_into_all(home, trip, table):
    headings = table.open().event("Lisbon").get_by_role("columnheader")
    expect(headings).to_contain_text(["Wed 14 Aug", "Thu 15 Aug", "Fri 16 Aug"])
    expect(headings.last).to_contain_text(trip["parts"][-1]["reason"])
    expect(table.label("Lisbon")).to_contain_text(trip["reason"])
    for key, name in (("Down", "D14_0006"), ("Down", "D15_0000"), ("Down", "D16_0000"), ("Up", "D15_0000")):
        table.press(f"Arrow{key}")
        table.cursor_is_on(name)

    table.button("Split at Fri 16 Aug").click()
    table.says("Split at Fri 16 Aug")
    assert folders_of_trip(home) == [13, 7]
    table.press("z")
    table.says("Undid the split")

    table.button("Split into all its parts").click()
    table.says("Split into 3 events")
    assert folders_of_trip(home) == [8, 5, 7]
    table.press("z")
    table.says("Undid the split")
    assert folders_of_trip(home) == [20]


def test_the_preview_says_that_a_folder_would_dissolve(home, table):
    for burst in range(3):
        shoot(home.card, datetime(2024, 5, 3, 9 + 2 * burst), 3, minutes=1, prefix=f"B{burst}")
    home.take()
    table.open().press(*["+"] * 6)
    preview = table.page.locator("#preview")
    expect(preview).to_contain_text("Folders that go: “2024-05-03”")
    expect(preview).to_contain_text("9 photos would go to Snapshots")
    expect(table.photo("B1_0000")).to_contain_text("to Snapshots")
    assert home.sizes() == {"2024/2024-05-03": 9}
    assert table.daemon.call("status")["undo"] == "import"


def test_the_preview_names_what_a_merge_loses_and_leaves_other_events_alone(home, table):
    shoot(home.card, "2024-02-03T10:00", prefix="OLD")
    shoot(home.card, "2024-05-03T10:00", 11, prefix="A")
    home.take()
    old, day = home.events()
    halves = home.call("split", id=day["id"], at="2024-05-03T10:30:00")["events"]
    for half, name in zip(halves, ("Brunch", "Cake"), strict=True):
        home.call("rename", id=half["id"], name=name)
    table.open().press("-")
    expect(table.page.locator("#preview")).to_contain_text("Names that would be lost: “Cake”")
    table.button("Apply").click()
    table.says("Regrouped")
    assert home.sizes() == {"2024/2024-02-03": 6, "2024/2024-05-03 Brunch": 11}
    assert not any(photo["pinned"] for photo in home.photos(old))


def test_a_merge_or_a_split_says_when_a_name_or_a_folder_is_lost(home, two_events, table):
    for event, name in zip(home.events(), ("Walk", "Fair"), strict=True):
        home.call("rename", id=event["id"], name=name)
    table.open().press("m")
    table.says("The name “Fair” is gone")
    table.press("End", "ArrowLeft", "s")
    table.says("2 photos went to Snapshots")
