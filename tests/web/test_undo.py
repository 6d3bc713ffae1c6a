"""Undo takes back what it names, with arrivals, other tabs and failing writes around it."""

import os
import resource
import sys

import pytest
from playwright.sync_api import expect

from tests.faults.conftest import mounts  # noqa: F401
from tests.harness import shoot

FIRST, SECOND = "3 May 2024", "18 May 2024"


def rename(table, title, name):
    table.label(title).get_by_role("heading").click()
    table.name(name)


def toasts_undo(table):
    table.says("Renamed")
    return table.page.locator("#toast").get_by_role("button", name="Undo")


def test_z_passes_over_an_arrival_and_taking_one_back_asks(home, table):
    shoot(home.inbox, "2024-05-03T10:00", 41, prefix="A")
    table.open().daemon.until(photos=41)
    expect(table.button("Take back arrival…")).to_be_visible()
    table.press("z")
    table.warns("nothing to undo")

    questions = table.answer(agree=False)
    table.button("Take back arrival…").click()
    table.is_idle()
    assert questions == ["Take back the last arrival? Its 41 files will be taken out of the library."]
    assert table.writes == []

    table.answer(agree=True)
    table.button("Take back arrival…").click()
    table.says("Undid the arrival")
    assert home.sizes() == {}


def test_a_toast_undoes_its_own_action_though_photos_have_arrived(home, two_events, table):
    table.page.clock.install()
    rename(table.open(), SECOND, "Fair")
    undo = toasts_undo(table)
    undo.hover()
    shoot(home.inbox, "2024-07-06T10:00", prefix="NEW")
    table.daemon.until(photos=22)
    table.page.clock.fast_forward(60_000)  # it stays for as long as it is pointed at
    undo.click()
    table.says("Undid the rename")
    assert home.sizes() == two_events | {"2024/2024-07-06": 6}


def test_two_tabs_follow_each_other_and_neither_undoes_the_others_work(home, two_events, table):
    other = table.open().second_tab()
    rename(table, SECOND, "Fair")
    undo = toasts_undo(table)
    undo.hover()
    other.photo("B_0000").get_by_title("Select").click()
    other.label("Fair").get_by_role("button", name="Merge with the previous event").click()
    other.says("Merged")
    undo.click()
    table.warns("before the merge that came after it")
    assert home.sizes() == {"2024/2024-05-03 to 05-18 Fair": 16}

    table.button("Undo merge").click()
    table.says("Undid the merge")
    expect(other.label(FIRST)).to_contain_text("10 photos")
    expect(other.photo("B_0000")).to_have_attribute("aria-selected", "true")


def test_the_other_photos_move_when_one_has_been_deleted(home, two_events, table):
    table.open().photo("A_0007").click(modifiers=["Control"])
    table.photo("A_0009").click(modifiers=["Shift"])
    expect(table.selected).to_have_count(3)
    os.remove(home.library / "2024/2024-05-03/A_0009.JPG")
    table.photo("A_0007").drag_to(table.label(SECOND))
    table.says(f"Moved 2 photos to “{SECOND}”. 1 photo had been deleted")
    assert home.sizes() == {"2024/2024-05-03": 7, "2024/2024-05-18": 8}


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process")
def test_a_correction_that_the_database_cant_store_says_so_and_changes_nothing(home, two_events, table):
    pid = table.open().daemon.process.pid
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, limits[1]))
    rename(table, SECOND, "Fair")
    table.warns("database")
    assert home.sizes() == two_events

    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    rename(table, SECOND, "Fair")
    table.says("Renamed")
    assert home.sizes() == {"2024/2024-05-03": 10, "2024/2024-05-18 Fair": 6}


def test_a_correction_whose_moves_fail_says_so_and_is_finished_later(home, mounts, table):  # noqa: F811
    shoot(home.card, "2024-05-03T10:00", 10, prefix="A")
    home.take()
    year = mounts.bind(home.library / "2024", home.library / "2024")
    table.open()
    mounts.remount(year, "bind,ro")
    rename(table, FIRST, "Fair")
    table.warns("ead-only")
    expect(table.page.locator("#toast")).to_be_empty()
    assert home.sizes() == {"2024/2024-05-03": 10}

    mounts.remount(year, "bind,rw")
    table.daemon.call("rescale")  # as the next try would
    expect(table.label("Fair")).to_be_visible()
    expect(table.notices).to_be_empty()
    assert home.sizes() == {"2024/2024-05-03 Fair": 10}
