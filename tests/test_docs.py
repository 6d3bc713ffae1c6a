"""The manual names everything that there is, and its examples run."""

import json
import re
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import msgspec
import pytest

from photoevents.api.routes import ROUTES
from photoevents.filing.names import Templates
from photoevents.settings import Settings, load
from photoevents.times import to_seconds
from tests.harness import put, shoot
from tests.shared_data import unavailable
from tools import write_commands

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def text(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", text(page), re.DOTALL)[1]


def test_the_command_reference_is_up_to_date():
    assert text("commands.md") == write_commands.page(), "run `python tools/write_commands.py`"


@pytest.mark.parametrize("setting", Settings.__struct_fields__)
def test_every_setting_is_documented(setting):
    assert f"| `{setting}` |" in text("settings.md")
    assert setting in (ROOT / "config.example.toml").read_text(encoding="utf-8")


def test_the_settings_examples_hold(tmp_path):
    settings = load(str(put(tmp_path / "config.toml", example("settings.md", "toml").encode())))
    assert [inbox.mode for inbox in settings.inbox] == [None, "move"]
    week = to_seconds(datetime(2026, 8, 14)), to_seconds(datetime(2026, 8, 21))
    rows = re.findall(r"^\| `(\{.*)` \| `(.*)` \|$", text("settings.md"), re.MULTILINE)
    assert len(rows) == 3
    for template, folder in rows:
        assert Templates(template, "Snapshots", "Undated").event(*week, "Lisbon") == folder


@pytest.mark.parametrize("route", ROUTES.values(), ids=ROUTES)
def test_every_route_and_its_fields_are_documented(route):
    (row,) = [line for line in text("socket.md").splitlines() if f"`{route.method} {route.path}`" in line]
    fields = [field.encode_name for field in msgspec.structs.fields(route.request) if field.name != "id"]
    assert [field for field in fields if f"`{field}`" not in row] == []


def test_every_field_of_a_reply_is_documented(home):
    shoot(home.card, "2024-05-03T10:00")
    summary, event = home.take(), home.call("current")
    fields = {*summary, *event, *event["photos"][0], *home.call("status")}
    assert [field for field in fields if f"`{field}`" not in text("socket.md")] == []


def test_the_curl_and_python_examples_run(home, daemon, private_folders):
    if not shutil.which("curl"):
        unavailable("needs curl")
    shoot(home.inbox, "2024-05-03T10:00")
    daemon.start().until(photos=6)
    (private_folders / "photoevents.sock").symlink_to(daemon.socket)

    output = subprocess.run(["sh", "-e", "-c", example("socket.md", "sh")], capture_output=True, text=True, check=True)
    listed, end = json.JSONDecoder().raw_decode(output.stdout)
    assert [event["count"] for event in listed["events"]] == [6]
    assert json.loads(output.stdout[end:])["events"][0]["name"] == "Garden party"

    with subprocess.Popen([sys.executable, "-c", example("socket.md", "python")], stdout=subprocess.PIPE) as follower:
        lines = [follower.stdout.readline() for _ in range(2)]
        daemon.stop()
    assert lines == [b"1 created 2024/2024-05-03\n", b"2 updated 2024/2024-05-03 Garden party\n"]
    assert follower.returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_the_readme_lists_every_page(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    assert page.name == "README.md" or f"{page.relative_to(ROOT)})" in (ROOT / "README.md").read_text(encoding="utf-8")
