"""The database is damaged, gone, too new, or wanted by two at once."""

import errno
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from photoevents.errors import Paused
from photoevents.service import operations
from photoevents.service.location import locate
from photoevents_store import Store
from tests.faults.disks import refusal
from tests.faults.injecting import Crash, crash, meanwhile
from tests.harness import COMMAND, contents, shoot, wait_for


@pytest.fixture
def database(home):
    shoot(home.card, "2024-05-03T10:00")
    home.take()
    home.call("rename", id=home.events()[0]["id"], name="Lake")
    return Path(locate(str(home.library)).database)


def spoil(database, table):
    """Overwrite the table's first page, from another process: closing the file here would drop SQLite's locks."""
    script = """
import sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
query = "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?"
page, size = db.execute(query, sys.argv[2:]).fetchone()
with open(sys.argv[1], "r+b") as file:
    file.seek((page - 1) * size)
    file.write(b"?" * size)
"""
    subprocess.run([sys.executable, "-c", script, database, table], check=True)


DAMAGE = {
    "garbage": lambda database: database.write_bytes(b"garbage" * 1000),
    "cut short": lambda database: database.write_bytes(database.read_bytes()[:20_000]),
    "emptied": lambda database: database.write_bytes(b""),
    "unknown format": lambda database: database.write_bytes((old := database.read_bytes())[:47] + b"\x7f" + old[48:]),
    "a page of files": lambda database: spoil(database, "files"),
    "a page of origins": lambda database: spoil(database, "sqlite_autoindex_origins_1"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_an_import_rebuilds_a_damaged_database_and_stores_nothing_twice(home, database, damage):
    seq = home.call("status")["seq"]
    DAMAGE[damage](database)
    shoot(home.card, "2024-05-03T10:30", 1)
    assert "Every photo is safe" in home.cli("import", home.card, "--mode", "move").stdout
    assert home.sizes() == {"2024/2024-05-03 Lake": 7} and contents(home.card) == {}
    assert home.call("status")["seq"] > seq and home.problems() == []


@pytest.mark.parametrize("damage", ["garbage", "a page of origins"])
def test_a_daemon_starts_on_a_damaged_database(home, database, threaded, damage):
    DAMAGE[damage](database)
    shoot(home.inbox, "2024-05-03T10:30", 1)
    threaded.start().until(photos=7)
    assert home.sizes() == {"2024/2024-05-03 Lake": 7}


def test_damage_that_only_a_read_meets_is_mended_by_the_next_command(home, database):
    spoil(database, "events_by_start")
    assert "will be rebuilt" in home.cli("events", expect=1).stderr
    assert [event["name"] for event in home.cli_json("events")] == ["Lake"]


@pytest.mark.parametrize("damage", [lambda database: spoil(database, "events"), Path.unlink])
def test_a_running_daemon_rebuilds_its_database(home, threaded, damage):
    shoot(home.inbox, "2024-05-03T10:00")
    seq = threaded.start().until(photos=6)["seq"]
    damage(Path(threaded.library.location.database))

    def events():
        try:
            return threaded.call("events")["events"]
        except Paused:
            return []

    assert wait_for(events)[0]["count"] == 6
    shoot(home.inbox, "2024-05-03T10:30", 1)
    assert threaded.until(photos=7)["seq"] > seq + 1000  # no number is used twice
    assert home.sizes() == {"2024/2024-05-03": 7}


def test_a_daemon_whose_lock_has_been_removed_stops_writing(home, threaded):
    threaded.start().until()
    shutil.rmtree(threaded.library.location.data_folder)
    shoot(home.inbox, "2024-05-03T10:00")
    assert "Restart photoevents" in wait_for(lambda: threaded.library.activity.paused)
    assert home.files() == {}


@pytest.mark.parametrize("interruption", [crash, refusal(errno.ENOSPC)])
def test_an_interrupted_rebuild_is_taken_up_again(home, database, interruption):
    spoil(database, "files")
    with home.opened() as library:
        with meanwhile(database.parent, "replace", "library.db", interruption), pytest.raises((Crash, Paused)):
            operations.run(library, "verify", None)
        assert operations.run(library, "verify", None)["problems"] == []
    assert home.sizes() == {"2024/2024-05-03 Lake": 6} and home.call("status")["photos"] == 6


@pytest.mark.parametrize("ending", ["db.close()", "os._exit(0)"], ids=["closed", "killed"])
def test_a_newer_database_is_refused_untouched(home, database, daemon, ending):
    script = (
        f"import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('PRAGMA user_version = 99'); {ending}"
    )
    subprocess.run([sys.executable, "-c", script, database], check=True)

    def stored():
        return {path.name: path.read_bytes() for path in database.parent.glob("*.db*") if "-shm" not in path.name}

    before = stored()
    for words in (["import", home.card, "--mode", "move"], ["status"], ["verify"]):
        assert "Upgrade photoevents" in home.cli(*words, expect=2).stderr
    with pytest.raises(AssertionError, match="Upgrade photoevents"):
        daemon.start()
    assert daemon.process.returncode == 2
    assert stored() == before and len(contents(home.card)) == 6


def test_many_may_open_a_new_database_at_once(tmp_path):
    def count_photos(path):
        with closing(Store(path)) as store:
            return store.meta.get("photos")

    with ThreadPoolExecutor(4) as pool:
        for number in range(5):
            assert list(pool.map(count_photos, [str(tmp_path / f"{number}.db")] * 4)) == [0] * 4


def test_a_bug_in_a_query_does_not_condemn_the_database(home, database):
    with home.opened() as library:
        with pytest.raises(sqlite3.OperationalError), library.store.transaction():
            library.store.db.run("SELECT nothing_such FROM files")
        assert not library.store.is_unfit()


def test_a_second_daemon_is_refused_and_the_first_goes_on(home, daemon, private_folders):
    daemon.start()
    words = [*COMMAND, "run", home.inbox, "--library", home.library, "--socket", private_folders / "second.sock"]
    second = subprocess.run(words, capture_output=True, text=True, check=False)
    assert second.returncode == 2 and f"already running on {home.library}" in second.stderr
    assert "Traceback" not in second.stderr
    shoot(home.inbox, "2024-05-03T10:00")
    daemon.until(photos=6)
    data = Path(locate(str(home.library)).data_folder)
    assert [path for path in (daemon.socket, data, *data.glob("library.db*")) if path.stat().st_mode & 0o077] == []
    daemon.stop()
