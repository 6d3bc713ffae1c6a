"""Videos, versions and swipes in the viewer."""

from datetime import datetime

import pytest
from playwright.sync_api import expect

from photoevents.demo.clips import clip
from photoevents.demo.samples import exif_block
from tests.harness import put
from tests.media import builders
from tests.web.driver import Listener

TAKEN = datetime(2024, 5, 18, 10, 7)


@pytest.mark.parametrize("container", ["mp4", "webm"])
def test_a_video_has_a_picture_and_a_length_and_plays_with_seeking(home, table, container):
    put(home.card / f"CLIP.{container}", clip(TAKEN, seconds=65, container=container))
    home.take()
    tile = table.open().photo("CLIP")
    expect(tile.locator("img")).to_be_visible()
    expect(tile).to_have_text("1:05")

    tile.click()
    video = table.viewer.locator("video").element_handle()
    table.page.wait_for_function("(video) => video.currentTime > 0", arg=video)
    table.press("Space")
    table.page.wait_for_function("(video) => video.paused", arg=video)
    video.evaluate("video => video.currentTime = 60")
    table.page.wait_for_function("(video) => !video.seeking && video.currentTime === 60", arg=video)
    table.press("Escape")
    expect(table.page.locator("video")).to_have_count(0)


def test_a_file_is_served_in_ranges_and_never_as_a_page(home, daemon):
    content = put(home.card / 'Čaj "1".mp4', clip(TAKEN)).read_bytes()
    home.take()
    reply = Listener.of(daemon.start()).ask("/v1/photos/1/file", Range="bytes=100-199")
    assert (reply.status, reply.body) == (206, content[100:200])
    assert reply.headers["Content-Disposition"].startswith("attachment; filename*=UTF-8''%C4%8Caj%20")


def test_a_video_that_cant_be_played_is_offered_as_a_file(home, table):
    content = put(home.card / "CLIP.MOV", builders.mov(TAKEN)).read_bytes()
    home.take()
    table.open().photo("CLIP").click()
    expect(table.viewer).to_contain_text("play this video")
    with table.page.expect_download() as download:
        table.viewer.get_by_role("link", name="Download").click()
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == ("CLIP.MOV", content)


def test_the_viewer_says_when_the_daemon_has_gone_and_carries_on_when_it_is_back(two_events, daemon, table):
    table.open().photo("B_0000").click()
    large = table.viewer.locator("img[src*='size=large']")
    expect(large).to_be_visible()
    daemon.stop()
    table.press("ArrowRight")
    expect(table.viewer).to_contain_text("B_0001.JPG")
    expect(table.viewer).to_contain_text("Not connected")
    expect(table.page.get_by_text("No preview")).to_have_count(0)
    daemon.start()
    expect(large).to_be_visible()
    expect(table.viewer).not_to_contain_text("Not connected")


def test_a_swipe_goes_to_the_next_photo_or_the_one_before(two_events, phone):
    phone.open().photo("B_0001").tap()
    touch = phone.page.context.new_cdp_session(phone.page)
    for start, end, name in ((300, 100, "B_0002"), (100, 300, "B_0001"), (100, 300, "B_0000")):
        for kind, places in (("Start", [start]), ("Move", [200]), ("Move", [end]), ("End", [])):
            points = [{"x": x, "y": 200} for x in places]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        expect(phone.viewer).to_contain_text(name)
    expect(phone.viewer).to_be_visible()


def test_a_tile_tells_of_an_edit_and_the_viewer_shows_each_version(home, table):
    for name, size in (("IMG_0001.JPG", (90, 60)), ("IMG_0001-edited.JPG", (60, 60))):
        put(home.card / name, builders.encode(builders.picture(size), "JPEG", exif=exif_block(TAKEN)))
    put(home.card / "IMG_0001.MP4", clip(None))
    home.take()
    expect(table.open().page.get_by_role("gridcell")).to_have_text(["Edited"])
    table.photo("IMG_0001").click()
    large = table.viewer.locator("img[src*='size=large']")
    expect(large).to_have_js_property("naturalWidth", 90)
    table.button("Edit").click()
    expect(large).to_have_js_property("naturalWidth", 60)
    expect(table.viewer).to_contain_text("IMG_0001-edited.JPG")
    table.button("Video").click()
    expect(table.viewer.locator("video")).to_have_js_property("videoWidth", 96)
