"""The system's Chromium, for the tests, the benchmark and the screenshot."""

import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import sync_playwright

# Nothing here needs the network, so the browser shouldn't try it.
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def find_chromium():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    with (
        sync_playwright() as playwright,
        closing(playwright.chromium.launch(executable_path=find_chromium(), args=_FLAGS)) as browser,
    ):
        yield browser
