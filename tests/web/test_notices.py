"""Notices can be acted on, and the commands that the page prints work as printed."""

import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

from playwright.sync_api import expect

from photoevents.demo.samples import jpeg
from tests.faults.conftest import mounts  # noqa: F401
from tests.harness import put, shoot
from tests.web.driver import Listener

CUT_OFF = jpeg(datetime(2024, 5, 3, 10, 1))[:-100]


def run_as_printed(locator, *more):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    line = " ".join([locator.text_content(), *more])
    run = subprocess.run(["bash", "-c", line], capture_output=True, text=True, cwd="/", env=os.environ | {"PATH": path})
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_printed_commands_reach_this_library(home, daemon, table):
    home.library = home.root / "Anna's $HOME `photos`"
    shoot(home.card, "2024-05-03T10:00", prefix="A")
    put(home.card / os.fsdecode(b"f\xeate 'x'\n$(true).jpg"), CUT_OFF)
    home.take()
    table.open().page.get_by_text("1 file held back").click()
    run_as_printed(table.notices.locator(".command"))
    expect(table.page.locator("#totals")).to_contain_text("7 photos")
    expect(table.notices).to_be_empty()

    listener = Listener.of(daemon)
    stranger = table.page.context.browser.new_page()
    stranger.goto(f"http://{listener.host}/")
    assert run_as_printed(stranger.locator("#blank .command"), "--no-browser").strip() == listener.url
    stranger.close()

    daemon.stop()
    advice = table.notices.locator(".command")
    expect(advice).to_contain_text("photoevents open")
    table.page.route("**/v1/**", lambda route: route.abort())  # so that the notice stays
    daemon.start()
    assert run_as_printed(advice, "--no-browser").strip() == listener.url


def test_a_held_back_file_leaves_with_its_card(home, two_events, table):
    put(home.card / "cut.jpg", CUT_OFF)
    home.take()
    expect(table.open().notices).to_contain_text("1 file held back")
    shutil.rmtree(home.card)
    expect(table.notices).to_be_empty()


def test_a_real_new_years_party_is_vouched_for(home, table):
    shoot(home.card, "2000-01-01T00:05", prefix="PARTY", camera="Old Compact")
    home.take()
    before = home.folders()
    table.open().button("The clock is right").click()
    table.says("Kept the dates")
    expect(table.notices).to_be_empty()
    assert home.folders() == before
    table.press("z")
    expect(table.notices).to_contain_text("The clock of Old Compact")


def test_each_cards_verdict_is_shown_until_it_is_ejected(home, mounts, daemon, table):  # noqa: F811
    media = home.root / "media"
    for name in ("WHOLE", "CUT"):
        shoot(mounts.tmpfs(media / name) / "DCIM" / "100CANON", "2024-05-03T10:00", prefix=name)
    put(media / "CUT" / "DCIM" / "100CANON" / "IMG_0007.JPG", CUT_OFF)
    daemon.start("--config", put(home.root / "config.toml", f"cards = '{media}'".encode()))
    expect(table.open().notices.locator(".good")).to_contain_text("Card WHOLE")
    expect(table.notices.locator(".serious")).to_contain_text("Card CUT")
    expect(table.notices.locator(".serious")).to_contain_text("IMG_0007.JPG")
    for name in ("WHOLE", "CUT"):
        mounts.unmount(media / name)
    expect(table.notices).to_be_empty()
