"""What the page shows, and how it follows the library."""

import os
import re
from datetime import datetime, timedelta

from playwright.sync_api import expect

from photoevents.demo.samples import jpeg
from tests.harness import put, shoot
from tests.media import builders
from tests.web.driver import Listener

MARKUP = "<img src=x onerror=\"document.title='run'\"><b>&amp;"


def test_an_empty_library_says_where_to_drop_photos_and_shows_them_when_they_come(home, table):
    blank = table.open().page.locator("#blank")
    expect(blank).to_contain_text(str(home.inbox))
    shoot(home.inbox, "2024-05-03T10:00", prefix="A")
    expect(table.event("3 May 2024").locator("img")).to_have_count(6)
    expect(blank).to_be_hidden()
    expect(table.page.get_by_role("img", name="2024: 6 photos in 1 event")).to_be_visible()


def test_an_arrival_above_the_screen_keeps_the_place_and_the_selection(home, table):
    shoot(home.card, "2024-05-03T10:00", 240, minutes=1, prefix="A")
    home.take()
    table.open().press(*["ArrowDown"] * 20, "Space")
    table.cursor_is_on("A_0120")
    expect(table.selected).to_have_count(1)
    before = table.top_of("A_0120")

    shoot(home.inbox, "2024-05-03T09:48", 12, minutes=1, prefix="EARLIER")  # two whole rows of the same event
    shoot(home.inbox, "2024-02-10T10:00", 7, prefix="OTHER")
    expect(table.page.locator("#totals")).to_have_text("259 photos · 2 events")
    expect(table.photo("A_0120")).to_have_attribute("aria-colindex", "133")
    assert table.top_of("A_0120") == before
    expect(table.photo("A_0120")).to_have_attribute("aria-selected", "true")
    table.cursor_is_on("A_0120")


def test_only_what_is_near_the_screen_is_fetched_and_kept(home, table):
    for year in range(2018, 2024):
        shoot(home.card, datetime(year, 6, 3, 10), 20, minutes=1, prefix=f"Y{year}")
    shoot(home.card, "2024-05-03T10:00", 600, minutes=0.2, prefix="BIG")
    home.take()
    asked = []
    table.page.on("request", lambda request: asked.append(request.url))
    expect(table.open().photo("BIG_0000").locator("img")).to_be_visible()
    assert [year for year in (2018, 2024) if any(f"year={year}" in url for url in asked)] == [2024]

    for key, name in (("End", "BIG_0599"), ("Home", "Y2018_0000")):
        table.press(key)
        table.cursor_is_on(name)
        assert table.page.get_by_role("gridcell").count() < 100

    table.branch("2021").click()
    table.cursor_is_on("Y2021_0000")
    table.press("Tab", "End", "Control+a")
    expect(table.page.locator("#selection")).to_contain_text("600 photos selected")


def test_a_sheet_taller_than_browsers_allow_can_be_scrolled_to_both_ends(home, two_events, table):
    def with_a_huge_year(route):
        summary = route.fetch().json()
        summary["years"].insert(0, {"year": 2001, "events": 1, "photos": 3_000_000})
        route.fulfill(json=summary)

    shoot(home.card, "2001-06-03T10:00", prefix="OLD")
    shoot(home.card, "2023-06-03T10:00", 120, minutes=1, prefix="BETWEEN")
    home.take()
    table.page.route(re.compile(r"/v1/outline\?"), with_a_huge_year)
    table.open().cursor_is_on("B_0000")
    assert 1_000_000 < table.page.get_by_role("grid").evaluate("grid => grid.scrollHeight") < 17_000_000
    table.press("Home")
    table.cursor_is_on("OLD_0000")


def test_names_full_of_markup_stay_text(home, table):
    shoot(home.card, "2000-01-01T00:05", prefix=MARKUP, camera=MARKUP)
    shoot(home.card, "2024-05-03T10:00", prefix="A")
    put(home.card / f"{MARKUP}.jpg", jpeg(datetime(2024, 5, 3))[:-100])
    home.take()
    table.open().press("r")
    table.name(MARKUP)
    table.says(MARKUP)
    expect(table.label(MARKUP).get_by_role("heading")).to_have_text(MARKUP)
    expect(table.branch(MARKUP)).to_be_visible()
    table.page.get_by_text("1 file held back").click()
    expect(table.page.get_by_role("listitem")).to_contain_text(f"{MARKUP}.jpg: it ends before")
    expect(table.page.get_by_label("Notices")).to_contain_text(f"The clock of {MARKUP}")
    table.photo(f"{MARKUP}_0000").click()
    expect(table.page.get_by_role("dialog")).to_contain_text(f"{MARKUP}_0000.JPG")
    expect(table.page.locator("b, img[src=x]")).to_have_count(0)
    assert table.page.title() == "photoevents"


def test_companions_show_as_one_and_a_click_enlarges(home, table):
    taken = datetime(2024, 5, 3, 10)
    put(home.card / "PAIR.JPG", jpeg(taken))
    put(home.card / "PAIR.xmp", builders.xmp(taken))
    put(home.card / "CLIP.MOV", builders.mov(taken + timedelta(minutes=1)))
    home.take()
    expect(table.open().photo("PAIR")).to_have_text("JPG + XMP")
    expect(table.photo("CLIP.MOV")).to_contain_text("No preview")
    expect(table.page.get_by_role("gridcell")).to_have_count(2)

    table.photo("PAIR").click()
    viewer = table.page.get_by_role("dialog", name="PAIR.JPG + PAIR.xmp")
    expect(viewer.locator("img[src*='size=large']")).to_be_visible()
    table.press("ArrowRight")
    expect(table.page.get_by_role("dialog", name="CLIP.MOV")).to_contain_text("No preview")
    table.press("Escape", "?")
    expect(table.page.get_by_role("dialog", name="Keys")).to_contain_text("Merge with the previous event")


def test_a_narrow_window_has_the_tree_in_a_drawer(two_events, table):
    table.page.set_viewport_size({"width": 360, "height": 480})
    expect(table.open().page.get_by_role("tree")).to_be_hidden()
    table.button("Events").click()
    table.branch("3 May").click()
    table.cursor_is_on("A_0000")
    expect(table.page.get_by_role("tree")).to_be_hidden()
    for name in ("Undo import", "Keys"):
        expect(table.button(name)).to_be_in_viewport(ratio=1)
    expect(table.page.get_by_role("slider")).to_be_in_viewport(ratio=1)


def test_the_page_shows_progress_a_pause_and_a_daemon_that_has_gone(home, two_events, table):
    # A real import is over before the page could be sure to have seen it.
    importing = {"progress": {"what": "Importing", "done": 500, "total": 2000}}
    table.page.route("**/v1/status*", lambda route: route.fulfill(json=route.fetch().json() | importing))
    notices = table.open().page.get_by_label("Notices")
    expect(notices).to_contain_text("Importing 500 of 2,000 files")
    expect(notices.get_by_role("progressbar")).to_have_attribute("value", "0.25")
    table.page.unroute_all(behavior="wait")
    os.rename(home.library, home.root / "unmounted")
    shoot(home.inbox, "2024-06-03T10:00", 1)
    expect(notices).to_contain_text("Is its disk mounted?")
    table.daemon.stop()
    expect(notices).to_contain_text("Not connected")


def test_the_page_needs_its_secret_and_keeps_it_out_of_the_address_bar(two_events, daemon, table):
    listener, page = Listener.of(daemon.start()), table.page
    page.goto(f"http://{listener.host}/?token=wrong")
    expect(page.get_by_role("heading", name="lacks its secret")).to_be_visible()
    page.goto(listener.url)
    expect(table.photo("B_0000")).to_be_visible()
    assert listener.secret not in page.url
    page.reload()
    expect(table.photo("B_0000")).to_be_visible()
    assert page.context.cookies() == []
