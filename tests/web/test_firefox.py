"""The main corrections in the system's Firefox, where there is one and Playwright can drive it. CI has none.

Firefox ESR 153 works with Playwright 1.58, but lacks a command that 1.66 sends.
"""

import shutil
from contextlib import closing

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.web import test_corrections, test_places, test_slips, test_viewer

# Without a display, Firefox would tell the page that it has no mouse.
_MOUSE = dict.fromkeys(("ui.primaryPointerCapabilities", "ui.allPointerCapabilities"), 6)


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    with (
        sync_playwright() as playwright,
        closing(
            playwright.firefox.launch(channel="moz-firefox", executable_path=path, firefox_user_prefs=_MOUSE)
        ) as browser,
    ):
        try:
            browser.new_context().close()
        except Error as error:
            pytest.skip(f"this Playwright can't drive this Firefox: {error.message}")
        yield browser


test_by_mouse = test_corrections.test_rename_split_merge_and_undo_by_mouse
test_by_keyboard = test_corrections.test_rename_split_merge_and_undo_by_keyboard
test_drags = test_corrections.test_photos_are_dragged_onto_a_label_the_tree_or_snapshots
test_slider = test_corrections.test_the_slider_previews_finer_events_and_applies_them
test_typing = test_slips.test_typing_in_the_tree_searches
test_back = test_places.test_back_closes_the_viewer_and_reload_keeps_it


def test_video(home, table):
    """WebM, since Firefox plays H.264 only with a library of the system's."""
    test_viewer.test_a_video_has_a_picture_and_a_length_and_plays_with_seeking(home, table, "webm")
