"""A library that was stored in any released format opens whole. tools/store_format.py stored them."""

import json
import tarfile
from pathlib import Path

import pytest

from photoevents.service.location import locate
from photoevents_store.connection import FORMAT

STORED = Path(__file__).with_name("formats")


def all_that_it_shows(home):
    events = [home.call("event", id=event["id"]) for event in home.events()]
    shown = {"events": events, "undated": home.call("undated"), "changes": home.call("changes")["changes"]}
    return json.loads(json.dumps(shown).replace(f"{home.library}/", ""))


def holds(now, then):
    """A later version may show more fields and more changes, but all that was there is there."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) >= len(then) and all(map(holds, now, then, strict=False))
    return now == then


@pytest.fixture(params=range(1, FORMAT + 1))
def stored(request, home):
    with tarfile.open(STORED / f"{request.param}.tar.xz") as archive:
        archive.extractall(home.root, filter="data")
    (home.root / "library.db").rename(locate(str(home.library)).database)
    return home


def assert_remembers_deletions_and_edits(home):
    files, summary = home.files(), home.take()
    assert (summary["filed"], summary["deleted"], summary["edited"]) == (0, 1, 1)
    assert home.files() == files


def test_a_stored_library_opens_whole(stored):
    then = json.loads((stored.root / "shown.json").read_bytes())
    assert stored.problems() == []
    assert holds(all_that_it_shows(stored), then)
    assert len(stored.events()) == len(then["events"]) >= 4
    assert_remembers_deletions_and_edits(stored)
    assert stored.call("undo")["undone"] == "rename"
    assert "2024/2024-05-03" in stored.sizes()


def test_its_folder_alone_is_enough(stored):
    def decisions(events):
        return [
            (event["name"], event["folder"], sorted((p["path"], p["taken"], p["owner"]) for p in event["photos"]))
            for event in events
        ]

    then = json.loads((stored.root / "shown.json").read_bytes())
    stored.lose_database()
    assert decisions(all_that_it_shows(stored)["events"]) == decisions(then["events"])
    assert_remembers_deletions_and_edits(stored)
