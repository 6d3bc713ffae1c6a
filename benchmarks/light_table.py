"""The light table in Chromium, on 100,000 photos whose newest event has 10,000: opening it, and scrolling it."""

import os
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.libraries import synthetic_library
from benchmarks.measuring import Running, daemon, row
from photoevents.thumbnails.cache import ThumbnailCache
from tools.chromium import chromium, find_chromium

PHOTOS, BIG_EVENT = 100_000, 10_000
OPENINGS, STOPS = 5, 25
_WORKERS_GONE_SECONDS = 10

# Notes when the first thumbnail is on the page, counted from the start of the navigation.
_WATCH = """new MutationObserver(() => {
    if (document.querySelector(".tile img")) window.firstThumbnail ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
_ALL_SHOWN = """() => {
    const tiles = [...document.querySelectorAll(".tile:not(.cursor)")];
    return tiles.length && tiles.every((tile) => tile.querySelector("img")) && performance.now();
}"""
_SCROLL = """async (share) => {
    const table = document.getElementById("table");
    table.scrollTop = share * table.scrollHeight;
    for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
}"""


def main() -> None:
    if not find_chromium():
        print("Chromium is not installed, so the light table can't be measured")
        return
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{name}": scratch for name in ("DATA_HOME", "CACHE_HOME", "RUNTIME_DIR")})
        measure(synthetic_library(Path(scratch), PHOTOS, big_event=BIG_EVENT))


def measure(library: Path) -> None:
    with daemon(library, library.with_name("inbox")) as running, chromium() as browser:
        running.wait_until_idle()
        url = running.client.request("POST", "/v1/open")["url"]
        _opening(browser, url)
        _scrolling(_open(browser, url))
        _idling(running)


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(_WATCH)
    page.goto(url)
    return page


def _opening(browser: Browser, url: str) -> None:
    """Each time with no worker running, and nothing in the browser's cache or in ours."""
    firsts, alls = [], []
    for _ in range(OPENINGS):
        shutil.rmtree(ThumbnailCache().folder, ignore_errors=True)
        page = _open(browser, url)
        alls.append(page.wait_for_function(_ALL_SHOWN).json_value() / 1000)
        firsts.append(page.evaluate("window.firstThumbnail") / 1000)
        page.close()
        time.sleep(_WORKERS_GONE_SECONDS)
    for what, times in (("first thumbnail", firsts), ("every thumbnail on screen", alls)):
        row(f"{what}, {PHOTOS:,} photos", f"{statistics.median(times):.2f} s, at worst {max(times):.2f} s")


def _scrolling(page: Page) -> None:
    page.wait_for_function(_ALL_SHOWN)
    big_event_starts = page.evaluate("(({scrollTop, scrollHeight}) => scrollTop / scrollHeight)(table)")
    row("elements on opening", f"{_elements(page)}")
    for where, first, last in ((f"an event of {BIG_EVENT:,}", big_event_starts, 1), ("the whole library", 1, 0)):
        counts = []
        for stop in range(1, STOPS + 1):
            page.evaluate(_SCROLL, first + (last - first) * stop / STOPS)
            page.wait_for_function(_ALL_SHOWN)
            counts.append(_elements(page))
        halves = f"at most {max(counts[: STOPS // 2])} in the first half, {max(counts[STOPS // 2 :])} in the second"
        row(f"elements while scrolling {where}", halves)


def _elements(page: Page) -> int:
    return int(page.evaluate("document.querySelectorAll('*').length"))


def _idling(running: Running) -> None:
    time.sleep(_WORKERS_GONE_SECONDS)
    row(f"daemon and workers, {_WORKERS_GONE_SECONDS} s later", f"{running.megabytes():.0f} MB")


if __name__ == "__main__":
    main()
