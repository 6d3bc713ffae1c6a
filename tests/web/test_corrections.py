"""Each correction, by mouse and by keyboard, checked on disk."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from photoevents.demo.samples import jpeg
from tests.harness import put, shoot

FIRST, SECOND = "3 May 2024", "18 May 2024"


def test_rename_split_merge_and_undo_by_mouse(home, two_events, table):
    table.open().label(SECOND).get_by_role("heading").click()
    table.name("Garden party")
    table.says("Renamed")
    assert home.sizes() == {"2024/2024-05-03": 10, "2024/2024-05-18 Garden party": 6}

    table.photo("A_0005").hover()
    table.photo("A_0005").get_by_title("Start a new event here").click()
    table.says("Split at A_0005.JPG")
    after_split = home.folders()
    assert sorted(names[0] for names in after_split.values()) == ["A_0000.JPG", "A_0005.JPG", "B_0000.JPG"]

    table.label("Garden party").get_by_role("button", name="Merge with the previous event").click()
    table.says("Merged")
    assert home.sizes() == {"2024/2024-05-03": 5, "2024/2024-05-03 to 05-18 Garden party": 11}
    expect(table.label("Garden party")).to_contain_text("11 photos")

    table.button("Undo merge").click()
    table.says("Undid the merge")
    assert home.folders() == after_split


def test_rename_split_merge_and_undo_by_keyboard(home, two_events, table):
    table.open().press("r")
    table.name("Garden party")
    table.says("Renamed")
    assert home.sizes() == {"2024/2024-05-03": 10, "2024/2024-05-18 Garden party": 6}

    table.press("Home", *["ArrowRight"] * 5, "s")
    table.says("Split at A_0005.JPG")
    assert sorted(names[0] for names in home.folders().values()) == ["A_0000.JPG", "A_0005.JPG", "B_0000.JPG"]
    table.cursor_is_on("A_0005")

    table.press("Shift+M")
    table.says("Merged")
    assert home.sizes() == {"2024/2024-05-03": 5, "2024/2024-05-03 to 05-18 Garden party": 11}

    table.press("m", "Control+z", "z", "z")  # each waits for the one before
    table.says("Undid the split")
    assert home.sizes() == {"2024/2024-05-03": 10, "2024/2024-05-18 Garden party": 6}


def test_photos_are_dragged_onto_a_label_the_tree_or_snapshots(home, two_events, table):
    shoot(home.card, "2024-06-20T10:00", 2, prefix="S")
    put(home.card / "scan.jpg", jpeg(None))
    home.take()
    table.open().photo("A_0007").click(modifiers=["Control"])
    table.photo("A_0009").click(modifiers=["Shift"])
    expect(table.selected).to_have_count(3)
    table.photo("A_0008").drag_to(table.label(SECOND))
    table.says("Moved 3 photos")
    assert home.sizes()["2024/2024-05-03"] == 7
    assert home.folders()["2024/2024-05-18"][:4] == ["A_0007.JPG", "A_0008.JPG", "A_0009.JPG", "B_0000.JPG"]
    expect(table.selected).to_have_count(0)

    table.photo("scan.jpg").drag_to(table.branch("3 May, 7 photos"))
    table.says(f"Moved 1 photo to “{FIRST}”")
    assert "scan.jpg" in home.folders()["2024/2024-05-03"]
    expect(table.event("Undated")).to_have_count(0)

    table.photo("A_0000").drag_to(table.label("20 Jun 2024"))
    table.says("Moved 1 photo to “20 Jun 2024”")
    assert home.folders()["2024/2024-06 Snapshots"] == ["A_0000.JPG", "S_0000.JPG", "S_0001.JPG"]
    expect(table.page.get_by_role("dialog")).to_have_count(0)


def test_photos_are_moved_by_keyboard_and_without_dragging(home, two_events, table):
    table.open().press("Home", "Shift+ArrowRight", "Shift+ArrowRight", "Shift+ArrowLeft", "x", "PageDown", "v")
    table.says("Moved 2 photos")
    assert home.folders()["2024/2024-05-18"][:3] == ["A_0000.JPG", "A_0001.JPG", "B_0000.JPG"]
    table.press("z")
    table.says("Undid the move")
    assert home.sizes() == two_events

    table.press("Home", "Space", "x")
    expect(table.selected).to_have_count(1)
    table.press("Shift+Tab", "End", "Enter")  # the tree's last event
    table.says("Moved 1 photo")
    assert home.folders()["2024/2024-05-18"][:2] == ["A_0000.JPG", "B_0000.JPG"]

    table.photo("A_0004").get_by_title("Select").click()
    table.button("Move to…").click()
    table.label(SECOND).get_by_role("button", name="Move here").click()
    expect(table.label(SECOND)).to_contain_text("8 photos")
    assert home.folders()["2024/2024-05-18"][:3] == ["A_0000.JPG", "A_0004.JPG", "B_0000.JPG"]


def test_snapshots_are_merged_across_new_year_and_renamed(home, table):
    shoot(home.card, "2023-12-02T10:00", 2, prefix="S")
    shoot(home.card, "2024-01-25T10:00", 2, prefix="T")
    home.take()
    table.open().label("25 Jan 2024").hover()
    table.label("25 Jan 2024").get_by_role("button", name="Merge with the previous event").click()
    table.says("Merged")
    assert home.sizes() == {"2023/2023-12 Snapshots": 4}
    table.press("r")
    table.name("Winter")
    table.says("Renamed")
    (folder,) = home.folders()
    assert folder.endswith(" Winter")


@pytest.mark.parametrize("by", ["mouse", "keyboard"])
def test_the_slider_previews_finer_events_and_applies_them(home, table, by):
    for burst in range(3):
        shoot(home.card, datetime(2024, 5, 3, 9) + timedelta(hours=2 * burst), 6, minutes=1, prefix=f"B{burst}")
    home.take()
    assert home.sizes() == {"2024/2024-05-03": 18}
    slider = table.open().page.get_by_role("slider")
    if by == "mouse":
        box = slider.bounding_box()
        slider.click(position={"x": box["width"] - 2, "y": box["height"] / 2})
    else:
        table.press(*["+"] * 6)
    expect(slider).to_have_value("3")
    expect(table.page.locator("#preview")).to_contain_text("1 event in view would become 3")
    expect(table.photo("B1_0000")).to_contain_text("6 photos")
    expect(table.button("Apply")).to_be_enabled()
    assert home.sizes() == {"2024/2024-05-03": 18}

    table.button("Apply").click() if by == "mouse" else table.press("a")
    table.says("Regrouped into 3 events")
    assert list(home.sizes().values()) == [6, 6, 6]
    expect(slider).to_have_value("0")


def test_what_is_cancelled_or_refused_changes_nothing(home, two_events, table):
    table.open().press("r")
    expect(table.page.get_by_label("Event name")).to_be_focused()
    table.press("N", "o", "Escape")

    table.photo("A_0003").hover()
    table.page.mouse.down()
    table.label(SECOND).hover()
    expect(table.event(SECOND)).to_contain_class("target")
    table.press("Escape")
    table.page.mouse.up()
    expect(table.selected).to_have_count(0)

    questions = table.answer(agree=False)
    with table.page.expect_event("dialog"):
        table.press("z")
    assert "import" in questions[0]

    table.press("Home", "s")
    expect(table.page.get_by_role("alert")).to_contain_text("would leave one part empty")
    assert home.sizes() == two_events


def test_a_wrong_clock_is_corrected_from_its_notice(home, two_events, table):
    shoot(home.card, "2000-01-01T00:05", prefix="C", camera="Old Compact")
    home.take()
    notices = table.open().page.get_by_label("Notices")
    expect(notices).to_contain_text("The clock of Old Compact seems to have been reset")
    table.button("Show").click()
    table.cursor_is_on("C_0000")
    notices.get_by_label("The first was really taken").fill("2024-07-06T15:00")
    table.press("Enter")
    table.says("Corrected the time of 6 photos")
    assert home.sizes() == two_events | {"2024/2024-07-06": 6}
    expect(notices).to_be_empty()
