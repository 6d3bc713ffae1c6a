"""The routes without a daemon: this process opens the library itself."""

import os
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from photoevents.api.routes import ROUTES, given, parse, read
from photoevents.errors import Paused
from photoevents.filing.disk import Disk
from photoevents.service.activity import Activity
from photoevents.service.catalog.record_lines import is_in_step
from photoevents.service.faults import pausing
from photoevents.service.location import Location
from photoevents.service.replies import Reply
from photoevents.service.requests import Request
from photoevents.settings import Settings
from photoevents_store import CorruptDatabase, Store
from photoevents_store.store import IN_MEMORY
lazy from photoevents.service import operations
lazy from photoevents.service.library import Library


class LocalClient:
    """A `photoevents.api.client.Client`. Whoever writes through it must hold the library's lock."""

    def __init__(self, location: Location, settings: Settings, *, database: str | None = None) -> None:
        self._location, self._settings, self._database = location, settings, database
        self._activity = Activity()
        self._library: Library | None = None

    @classmethod
    def imagined(cls, settings: Settings) -> LocalClient:
        """For a dry run into a folder that is no library yet, and mustn't become one."""
        location = Location(os.path.realpath(settings.library), "", is_new=True)
        return cls(location, settings, database=IN_MEMORY)

    def call(self, name: str, /, **fields: Any) -> Reply:
        route = ROUTES[name]
        request = parse(route, given(fields))
        if route.view:
            return read(route, request, self._location, self._settings, self._activity)
        return self._write(name, request)

    def _write(self, name: str, request: Request) -> Reply:
        if self._library is None:
            self._library = Library(self._location, self._settings, activity=self._activity, database=self._database)
        return operations.run(self._library, name, request)

    def catch_up(self, *, look: bool) -> None:
        """Before a read, and with the lock: finish interrupted work, and rebuild a lost database.

        With `look`, take in hand edits too, as a daemon would have. That costs a `stat` of every folder.
        """
        try:
            self._location.check()
            if look:
                self._write("look", Request())
            elif not self._is_ready():
                self._write("prepare", Request())
        except Paused as fault:
            self._activity.paused = str(fault)

    def _is_ready(self) -> bool:
        disk = Disk(self._location.root, self._location.library_id)
        with pausing():
            try:
                with closing(Store(self._location.database)) as store, store.transaction(write=False):
                    unfinished = not store.journal.is_empty() or store.feed.has_unpublished()
                    return bool(store.meta.get("indexed")) and not unfinished and is_in_step(store, disk)
            except CorruptDatabase:
                return False

    def progress(self) -> Reply | None:
        return self._activity.progress_reply()

    def follow(self, since: int) -> Iterator[Reply]:
        following: int | None = since
        while following is not None:
            page = self.call("changes", since=following)
            yield from page["changes"]
            following = page["next"]

    def close(self) -> None:
        if self._library:
            self._library.close()
