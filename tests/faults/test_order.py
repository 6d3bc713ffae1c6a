"""The order of syncs, renames, commits and deletions. `Durability` checks it call by call; these spell it out."""

import errno
import os
import threading
import time
from itertools import groupby

import pytest

from photoevents import system
from photoevents.filing.disk import Disk
from photoevents.filing.marker import INCOMING, RECORD
from photoevents.service.operations import file_rounds
from tests.faults.durability import Durability
from tests.faults.injecting import intercepting
from tests.harness import contents, shoot

SYNCS = ("fsync", "flush_file_system")


def watched(home, operation):
    durability = Durability(home)
    with intercepting(home.root, durability):
        operation()
    return durability.seen


def stages(calls):
    """From the first write on, each run of like calls as one word."""
    names = [call.name for call in calls if call.name in ("write", "commit", "rename_exclusive", "unlink", *SYNCS)]
    words = ["sync" if name in SYNCS else name for name in names[names.index("write") :]]
    return [word for word, _ in groupby(words)]


@pytest.mark.parametrize(("count", "is_local", "syncfs"), [(5, True, False), (40, True, True), (40, False, False)])
def test_a_move_syncs_plans_renames_syncs_records_commits_and_only_then_deletes(
    home, monkeypatch, count, is_local, syncfs
):
    home.take()
    shoot(home.card, "2024-05-03T10:00", count)
    monkeypatch.setattr(system, "is_local", lambda path: is_local)
    calls = watched(home, lambda: home.take(mode="move"))
    copy, move, record = ["write", "sync"], ["rename_exclusive", "sync"], ["write", "sync"]
    assert stages(calls) == [*copy, "commit", *move, *record, "commit", "unlink", "commit"]
    assert any(call.name == "flush_file_system" for call in calls) == syncfs
    assert contents(home.card) == {}


def test_one_syncfs_covers_the_folders_of_many_events(home):
    for year in range(2005, 2025):
        shoot(home.card / str(year), f"{year}-05-03T10:00", 5)
    names = [call.name for call in watched(home, lambda: home.take(mode="move"))]
    last_rename = len(names) - names[::-1].index("rename_exclusive")
    assert names[last_rename : names.index("open", last_rename)] == ["flush_file_system"]  # then the record is opened


@pytest.mark.parametrize("skipped", ["files", "folders", "record"])
def test_the_check_notices_a_missing_sync(home, monkeypatch, skipped):
    home.take()
    shoot(home.card, "2024-05-03T10:00")
    sync = Disk.sync
    sign, complaint = {"files": (INCOMING, "bytes"), "folders": (".", "durable"), "record": (RECORD, "record")}[skipped]
    monkeypatch.setattr(Disk, "sync", lambda disk, paths: sign in paths or sync(disk, paths))
    with pytest.raises(AssertionError, match=complaint):
        watched(home, lambda: home.take(mode="move"))


def test_a_duplicates_source_goes_only_after_the_copy_is_synced_and_read(home):
    source, *_ = shoot(home.card, "2024-05-03T10:00", 1)
    home.take()
    copy, calls = str(home.library / next(iter(home.files()))), []

    def note(call, proceed):
        if call.name in ("fsync", "read", "rename") and call.paths[0] in (copy, str(source)):
            calls.append((call.name, call.paths[0]))
        return proceed()

    with intercepting(home.root, note):
        home.take(mode="move")
    order = [call for call, _ in groupby(calls)]
    assert order == [("fsync", copy), ("read", copy), ("read", str(source)), ("rename", str(source))]


def test_a_disk_mounted_inside_the_library_is_synced_too(home, mounts):
    home.take()
    inner = mounts.tmpfs(home.library / "2024")
    paths = [f"{top}{number}" for top in ("", "2024/") for number in range(20)]
    for path in paths:
        (home.library / path).mkdir()
    with home.opened() as library:
        calls = watched(home, lambda: library.disk.sync(paths))
    assert {os.stat(call.paths[0]).st_dev for call in calls} == {home.library.stat().st_dev, inner.stat().st_dev}


def test_every_commit_reaches_the_disk(home):
    with home.opened() as library:
        assert [library.store.db.value(f"PRAGMA {name}") for name in ("journal_mode", "synchronous")] == ["wal", 2]


@pytest.mark.parametrize("fails", [False, True])
def test_a_plan_is_made_while_its_copies_are_synced_and_is_committed_only_if_they_were(home, monkeypatch, fails):
    home.take()
    shoot(home.card, "2024-05-03T10:00")
    photos, planned, filed_meanwhile = contents(home.card), threading.Event(), []
    sync, propagate = Disk.sync, file_rounds.propagate

    def slow_sync(disk, paths):
        if INCOMING in paths and "." not in paths:
            assert planned.wait(30)
            time.sleep(0.2)  # time enough for a writer that didn't wait
            filed_meanwhile.append(home.call("status")["photos"])
            if fails:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
        sync(disk, paths)

    with monkeypatch.context() as patch:
        patch.setattr(Disk, "sync", slow_sync)
        patch.setattr(file_rounds, "propagate", lambda *words, **more: (propagate(*words, **more), planned.set()))
        summary = home.take(mode="move")
    assert filed_meanwhile == [0]
    assert (summary["safe"], contents(home.card)) == ((False, photos) if fails else (True, {}))
    assert home.call("status")["photos"] == (0 if fails else 6)
