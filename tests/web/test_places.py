"""Getting somewhere, and staying there."""

from datetime import datetime

from playwright.sync_api import expect

from tests.harness import shoot

ARABIC = "رحلة العائلة إلى البحر الأحمر في عطلة الربيع مع الأصدقاء والجيران"


def three_years(home):
    for year in (2019, 2021, 2024):
        shoot(home.card, datetime(year, 6, 3, 10), 90, minutes=1, prefix=f"Y{year}")
    home.take()


def has_noted(table, name):
    """Wait until the history's entry is for the row that starts with this photo."""
    photo = int(table.photo(name).get_attribute("data-photo"))
    table.page.wait_for_function("(id) => history.state?.top === id", arg=photo)


def test_reload_and_back_keep_the_place(home, table):
    three_years(home)
    has_noted(table.open(), "Y2024_0000")
    table.branch("2019").click()
    table.cursor_is_on("Y2019_0000")
    table.page.get_by_role("grid").evaluate("grid => grid.scrollTop += 400")
    has_noted(table, "Y2019_0012")
    before = table.top_of("Y2019_0030")

    table.page.reload()
    expect(table.photo("Y2019_0030")).to_be_in_viewport()
    assert table.top_of("Y2019_0030") == before

    table.branch("2021").click()
    has_noted(table, "Y2021_0000")
    table.page.go_back()
    expect(table.photo("Y2019_0030")).to_be_in_viewport()
    assert table.top_of("Y2019_0030") == before
    table.page.go_back()
    expect(table.photo("Y2024_0000")).to_be_in_viewport()


def test_back_closes_the_viewer_and_reload_keeps_it(two_events, table):
    has_noted(table.open(), "A_0000")
    table.photo("A_0003").click()
    table.press("ArrowRight")
    photo = int(table.photo("A_0004").get_attribute("data-photo"))
    table.page.wait_for_function("(id) => history.state.viewer === id", arg=photo)
    table.page.reload()
    expect(table.viewer).to_contain_text("A_0004.JPG")
    table.page.go_back()
    expect(table.viewer).to_be_hidden()
    table.cursor_is_on("A_0004")

    table.photo("B_0000").click()
    table.page.wait_for_function("() => history.state.viewer")
    table.press("Escape")
    table.page.wait_for_function("() => !history.state.viewer")
    table.page.evaluate("() => history.forward()")  # closing was a step back, and has left no entry for Back to meet
    expect(table.viewer).to_contain_text("B_0000.JPG")


def test_a_click_on_the_strip_goes_to_that_days_photos(home, table):
    for day, count in ((1, 20), (2, 220), (3, 6), (4, 6), (5, 8), (6, 60)):
        shoot(home.card, datetime(2024, 11, day, 9 if day % 2 else 18), count, minutes=1, prefix=f"D{day}")
    home.take()
    if len(events := home.events()) > 1:
        home.call("merge", events=[event["id"] for event in events])
    strip = table.open().page.locator("#strip")
    for zoom, days, day, expected in (("year", 366, 309.5, "D5"), ("month", 30, 2.1, "D3"), ("month", 30, 4.9, "D5")):
        table.page.get_by_label("What the strip spans").select_option(zoom)
        table.is_idle()
        strip.click(position={"x": strip.bounding_box()["width"] * day / days, "y": 20})
        table.cursor_is_on(f"{expected}_0000")


def test_a_cut_name_keeps_its_start_and_has_a_tooltip(home, two_events, table):
    home.call("rename", id=1, name=ARABIC)
    row = table.open().branch(ARABIC)
    expect(row).to_have_attribute("title", ARABIC)
    expect(row.locator(".name")).to_have_css("direction", "rtl")
    assert ARABIC in table.label(ARABIC).get_by_role("heading").get_attribute("title")


def test_a_phone_shows_a_captions_year_and_names_no_keys(home, two_events, phone):
    shoot(home.card, "2024-09-28T10:00", 1, prefix="S", position=(47.37, 8.54))
    home.take()
    caption = phone.open().label("28 Sept 2024").get_by_role("heading")
    assert caption.evaluate("node => node.scrollWidth <= node.clientWidth")
    phone.photo("S_0000").get_by_title("Select").tap()
    phone.button("Move to…").tap()
    expect(phone.page.locator("#selection-text")).to_have_text("Choose an event for 1 photo")
