"""Opening the database, and the way to each subject's queries."""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
lazy from pathlib import Path

from photoevents_store.connection import CONDEMNED, FORMAT, Connection, CorruptDatabase, NewerDatabase
from photoevents_store.events import Events
from photoevents_store.feed import Feed
from photoevents_store.file_places import FilePlaces
from photoevents_store.files import Files
from photoevents_store.folders import Folders
from photoevents_store.history import History
from photoevents_store.journal import Journal
from photoevents_store.meta import Meta
from photoevents_store.outline import Outline
from photoevents_store.photos import Photos
from photoevents_store.record import RecordedRows
from photoevents_store.sources import Sources
from photoevents_store.timeline import Timeline
lazy from photoevents_store.migrations import migrate

IN_MEMORY = ":memory:"


class Store:
    """One connection, for one thread at a time. Any number may read while one writes."""

    def __init__(self, path: str) -> None:
        self._file = None if path == IN_MEMORY else _make_file(path)
        self.db = db = Connection(path)
        try:
            with db.explained():
                self._prepare()
        except NewerDatabase:
            self._close_untouched()
            raise
        except BaseException:
            self.close()
            raise
        self.transaction = db.transaction
        self.dry_run = db.dry_run
        self.meta = Meta(db)
        self.folders = Folders(db)
        self.files = Files(db)
        self.file_places = FilePlaces(db)
        self.photos = Photos(db)
        self.timeline = Timeline(db)
        self.events = Events(db)
        self.outline = Outline(db)
        self.sources = Sources(db)
        self.journal = Journal(db)
        self.feed = Feed(db)
        self.history = History(db)
        self.record = RecordedRows(db)

    def _prepare(self) -> None:
        found = self.db.value("PRAGMA user_version")
        if found > FORMAT:
            raise NewerDatabase(
                self.db.path,
                f"has format {found}, and this version reads up to {FORMAT}. Upgrade photoevents",
            )
        # With NORMAL, a power cut can lose commits whose sources have already been removed.
        self.db.run("PRAGMA synchronous = FULL")
        self.db.run("PRAGMA cache_size = -16000")
        self.db.run("PRAGMA temp_store = MEMORY")  # else each large statement writes its own journal to a file
        self.db.run("PRAGMA journal_size_limit = 16000000")
        if found < FORMAT:
            with _in_turn(self.db.path):  # `status` may open a new database while `import` does
                self.db.value("PRAGMA journal_mode = WAL")
                migrate(self.db)

    def _close_untouched(self) -> None:
        """The last connection to close writes the log into the database, unless it is a read-only one."""
        with closing(self), suppress(sqlite3.Error):
            if os.path.exists(log := f"{self.db.path}-wal") and os.path.getsize(log):
                with closing(sqlite3.connect(f"{Path(self.db.path).absolute().as_uri()}?mode=ro", uri=True)) as last:
                    last.execute("PRAGMA user_version").fetchall()
                    self.close()

    def damage(self) -> list[str]:
        """What SQLite's own integrity check finds. Any finding condemns the database."""
        if findings := [line for line in self.db.column("PRAGMA integrity_check") if line != "ok"]:
            self.db.condemn()
        return findings

    def is_unfit(self) -> bool:
        """Whether any connection has found the database damaged, or its file is no longer the one we opened."""
        if self._file is None:
            return False
        try:
            replaced = not os.path.samestat(os.stat(self.db.path), self._file)
        except OSError as error:
            replaced = isinstance(error, FileNotFoundError)
        return replaced or self.db.is_damaged or os.path.exists(self.db.path + CONDEMNED)

    def release_memory(self) -> None:
        """Empty the caches, as after a large job."""
        with suppress(sqlite3.Error):  # the next use meets the fault too
            self.db.release_memory()

    def close(self) -> None:
        self.db.sqlite.close()


def set_aside(path: str) -> None:
    """Make way for a new database. It stays condemned until all its files have gone, whatever interrupts this."""
    os.close(os.open(path + CONDEMNED, os.O_CREAT, 0o600))
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            os.replace(path + ending, f"{path}.damaged{ending}")
    os.unlink(path + CONDEMNED)


def _make_file(path: str) -> os.stat_result:
    if os.path.exists(path + CONDEMNED):
        raise CorruptDatabase(path, "is damaged")
    # SQLite gives its other files the mode of this one. An existing file isn't opened here,
    # because closing it would drop the locks of this process's other connections.
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
    return os.stat(path)


@contextmanager
def _in_turn(path: str) -> Iterator[None]:
    """Lock the database's folder."""
    if path == IN_MEMORY:
        yield
        return
    descriptor = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
    try:
        with suppress(OSError):  # NFS can't lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
