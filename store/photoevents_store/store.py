"""Opening the database, and the way to each subject's queries."""

import os
from contextlib import suppress

from photoevents_store.connection import FORMAT, Connection, NewerDatabase
from photoevents_store.decisions import Decisions
from photoevents_store.events import Events
from photoevents_store.feed import Feed
from photoevents_store.files import Files
from photoevents_store.folders import Folders
from photoevents_store.history import History
from photoevents_store.journal import Journal
from photoevents_store.meta import Meta
from photoevents_store.photos import Photos
from photoevents_store.sources import Sources
from photoevents_store.timeline import Timeline

IN_MEMORY = ":memory:"


class Store:
    """One connection, for one thread at a time. Any number may read while one writes."""

    def __init__(self, path: str) -> None:
        if path != IN_MEMORY:
            # SQLite gives its other files the mode of this one. An existing file isn't opened here,
            # because closing it would drop the locks of this process's other connections.
            with suppress(FileExistsError):
                os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        self.db = db = Connection(path)
        try:
            with db.explained():
                self._prepare()
        except BaseException:
            self.close()
            raise
        self.transaction = db.transaction
        self.rehearsal = db.rehearsal
        self.meta = Meta(db)
        self.folders = Folders(db)
        self.files = Files(db)
        self.photos = Photos(db)
        self.timeline = Timeline(db)
        self.events = Events(db)
        self.sources = Sources(db)
        self.journal = Journal(db)
        self.feed = Feed(db)
        self.history = History(db)
        self.decisions = Decisions(db)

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
        self.db.run("PRAGMA journal_size_limit = 16000000")
        if found < FORMAT:
            from photoevents_store.migrations import migrate  # slow to import, and rarely needed

            self.db.value("PRAGMA journal_mode = WAL")
            migrate(self.db.sqlite)

    def damage(self) -> list[str]:
        """What SQLite's own integrity check finds."""
        return [line for line in self.db.column("PRAGMA integrity_check") if line != "ok"]

    def close(self) -> None:
        self.db.sqlite.close()
