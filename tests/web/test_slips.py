"""No slip of a key, a tap or a click changes a folder."""

import time

import pytest
from playwright.sync_api import expect

from tests.harness import shoot

FIRST, SECOND = "3 May 2024", "18 May 2024"


@pytest.mark.parametrize("word", ["Lisbon", "Madrid", "Zermatt"])
def test_typing_in_the_tree_searches(home, two_events, table, word):
    table.open().branch("3 May").click()
    table.page.keyboard.type(word)
    expect(table.page.get_by_role("combobox", name="Search")).to_have_value(word)
    table.is_idle()
    assert table.writes == []


def test_correction_keys_do_nothing_on_other_controls(two_events, table):
    table.open().press("ArrowRight")
    for control in (table.button("Keys"), table.page.get_by_role("slider")):
        control.focus()
        table.press("s", "m", "r", "z", "Control+z")
    table.is_idle()
    assert table.writes == []
    expect(table.page.get_by_label("Event name")).to_have_count(0)


def test_a_tap_beside_the_drawer_only_closes_it(two_events, phone):
    phone.open()
    merge = phone.label(SECOND).get_by_role("button", name="Merge with the previous event")
    for control in (merge, phone.photo("B_0002"), phone.button("Undo import")):
        box = control.bounding_box()
        phone.button("Events").tap()
        expect(phone.page.get_by_role("tree")).to_be_visible()
        phone.page.touchscreen.tap(box["x"] + box["width"] - 4, box["y"] + box["height"] - 4)
        expect(phone.page.get_by_role("tree")).to_be_hidden()
    phone.is_idle()
    assert phone.writes == []
    expect(phone.viewer).to_be_hidden()


def test_a_tap_beside_the_matches_or_on_a_caption_presses_nothing_unseen(home, two_events, phone):
    shoot(home.card, "2024-06-20T10:00", 1, prefix="S")
    home.take()
    merges = phone.open().page.locator('[aria-label="Merge with the previous event"]')
    phone.page.get_by_role("combobox", name="Search").fill("zebra")
    expect(phone.page.get_by_text("Nothing matches")).to_be_visible()
    for box in (merges.nth(1).bounding_box(), merges.last.bounding_box()):
        phone.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(phone.page.get_by_text("Nothing matches")).to_be_hidden()
    phone.is_idle()
    assert phone.writes == []


@pytest.mark.parametrize("pause", [0, 200])
def test_a_double_click_is_one_action(home, two_events, table, pause):
    def double_click(control):
        control.hover()
        for count in (1, 2):
            table.page.mouse.down(click_count=count)
            table.page.mouse.up(click_count=count)
            table.page.wait_for_timeout(pause)  # the first may be done by then, and something else lie there
        table.is_idle()

    shoot(home.card, "2000-01-01T00:05", prefix="C", camera="Old Compact")
    home.take()
    double_click(table.open().photo("B_0001"))
    expect(table.viewer).to_be_visible()
    table.press("Escape")

    double_click(table.label(SECOND).get_by_role("button", name="Rename"))
    table.name("Fair")
    table.says("Renamed")
    table.photo("A_0005").hover()
    double_click(table.photo("A_0005").get_by_title("Start a new event here"))
    double_click(table.label("Fair").get_by_role("button", name="Merge with the previous event"))
    double_click(table.button("Undo merge"))
    table.notices.get_by_label("The first was really taken").fill("2024-07-06T15:00")
    double_click(table.button("Correct"))
    assert table.writes[1:] == ["split", "merge", "undo", "shift"]
    expect(table.page.get_by_role("alert")).to_be_empty()
    expect(table.viewer).to_be_hidden()


def test_a_double_tap_is_one_action(two_events, phone):
    box = phone.open().photo("B_0001").bounding_box()
    touch = phone.page.context.new_cdp_session(phone.page)
    now, point = time.time(), {"x": box["x"] + 30, "y": box["y"] + 50}
    for number, (kind, points) in enumerate([("touchStart", [point]), ("touchEnd", [])] * 2):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + number * 0.06})
    phone.is_idle()
    expect(phone.viewer).to_be_visible()


def test_a_first_shift_click_selects_one_photo_and_the_next_a_run(two_events, table):
    table.open().photo("A_0002").click(modifiers=["Shift"])
    expect(table.selected).to_have_count(1)
    table.branch("18 May").click()
    table.photo("B_0001").click(modifiers=["Shift"])
    expect(table.selected).to_have_count(10)
    table.photo("A_0004").click(modifiers=["Shift"])
    expect(table.selected).to_have_count(3)


def test_a_file_dropped_on_the_page_is_answered_with_where_it_belongs(home, table):
    files = table.open().page.evaluate_handle(
        "() => { const files = new DataTransfer(); files.items.add(new File(['x'], 'a.jpg')); return files; }"
    )
    table.page.locator("#blank").dispatch_event("drop", {"dataTransfer": files})
    table.warns(f"Copy them into {home.inbox}")
