from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.harness import shoot
from tests.shared_data import unavailable
from tests.web.driver import Table
from tools.chromium import chromium, find_chromium

expect.set_options(timeout=30_000)  # only a failure waits this long


@pytest.fixture(scope="module")  # not longer: while Playwright runs, no other test can start an event loop
def browser():
    if not find_chromium():
        unavailable("needs Chromium")
    with chromium() as browser:
        yield browser


@contextmanager
def _table(browser, daemon, **device):
    context = browser.new_context(locale="en-GB", **device)
    table = Table(context.new_page(), daemon)
    yield table
    context.close()
    assert table.faults == []


@pytest.fixture
def table(browser, daemon):
    """A page for the light table, which the test opens. It fails on a script error or a request to elsewhere."""
    with _table(browser, daemon, viewport={"width": 1400, "height": 1000}) as table:
        yield table


@pytest.fixture
def phone(browser, daemon):
    """The same on a phone's touch screen."""
    with _table(browser, daemon, viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True) as table:
        yield table


@pytest.fixture
def two_events(home):
    shoot(home.card, "2024-05-03T10:00", 10, prefix="A")
    shoot(home.card, "2024-05-18T10:00", 6, prefix="B")
    home.take()
    sizes = home.sizes()
    assert sizes == {"2024/2024-05-03": 10, "2024/2024-05-18": 6}
    return sizes
