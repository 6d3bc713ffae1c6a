"""A library opened for writing: its database, its disk and its settings. Hold its lock first."""

import json
import logging
import os
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import NamedTuple

import msgspec

from photoevents.errors import Paused
from photoevents.filing.disk import Disk
from photoevents.filing.disk_lock import DiskLock
from photoevents.filing.names import Templates
from photoevents.service.activity import Activity
from photoevents.service.faults import pausing
from photoevents.service.location import Location
from photoevents.settings import Settings
from photoevents_store import CorruptDatabase, Store
from photoevents_store.lost_pins import LostPin
from photoevents_store.store import IN_MEMORY, set_aside

log = logging.getLogger(__name__)

_LAYOUT = (
    *("method", "granularity", "min_photos", "settle_days", "calendars"),
    *("event_folder", "snapshots_folder", "undated_folder", "screenshots_folder", "part_folder", "file_name"),
)


class Deletion(NamedTuple):
    """What the user has deleted from the library without a pause."""

    at: float = 0
    files: tuple[int, ...] = ()
    photos: int = 0  # of those that were in events
    events: frozenset[int] = frozenset()
    took_a_year: bool = False
    pins: tuple[LostPin, ...] = ()


class Library:
    def __init__(
        self,
        location: Location,
        settings: Settings,
        *,
        activity: Activity | None = None,
        now: Callable[[], float] = time.time,
        database: str | None = None,
    ) -> None:
        self.location = location
        self._given = settings
        self.adopt_settings()
        self.activity = activity or Activity()
        self.now = now
        self.disk = Disk(location.root, location.library_id)
        self.is_recovered = False  # whether all that an interruption may have left is known to be finished
        self.exists = database != IN_MEMORY  # false for a dry run into a folder that isn't a library yet
        self.is_dry_run = not self.exists  # plans are made but not carried out
        self.disk_lock = DiskLock(location.root, location.data_folder)
        self.deletion = Deletion()  # the last one
        self.on_loss: Callable[[], object] = lambda: None  # files are wanted again that the inboxes may still hold
        with pausing():
            self._data_folder = os.stat(location.data_folder) if self.exists else None
            try:
                self.store = Store(database or location.database)
            except CorruptDatabase as error:
                self._open_anew(str(error))
            with suppress(CorruptDatabase), self.store.db.explained():  # the first operation rebuilds it
                self._use_stored_layout()
            if self.exists:
                with ExitStack() as on_failure:
                    on_failure.callback(self.close)
                    self.disk_lock.take()
                    on_failure.pop_all()

    def _use_stored_layout(self) -> None:
        """A check or a correction that is run without its usual settings file mustn't rearrange the library."""
        self.use(msgspec.structs.replace(self._given, **json.loads(self.store.meta.get("layout", "{}"))))

    def reread_layout(self) -> None:
        """After the record has brought another."""
        if self.settings is not self._given:
            self._use_stored_layout()

    def adopt_settings(self) -> None:
        """From now on, group and name as the given settings say, rather than as the library was last filed."""
        self.use(self._given)

    def use(self, settings: Settings) -> None:
        self.settings, self.templates = settings, Templates.of(settings)

    @property
    def layout(self) -> str:
        """The settings in use that shape events and folders, as they are stored."""
        return json.dumps({name: getattr(self.settings, name) for name in _LAYOUT})

    def check(self) -> None:
        """Pause unless the library's disk is there."""
        if self.exists:
            self.location.check()

    def check_not_stopping(self) -> None:
        """Long jobs call this between their steps."""
        if self.activity.stopping:
            raise Paused("The daemon was stopped before it had finished. Nothing is lost; try again.")
        self.activity.check_not_interrupted()

    def mend_database(self) -> None:
        """Start over if the database has been found damaged, by any reader, or removed since it was opened."""
        if not self.store.is_unfit():
            return
        folder = self.location.data_folder
        if not (self._data_folder and os.path.isdir(folder) and os.path.samestat(os.stat(folder), self._data_folder)):
            raise Paused(f"{folder} has been removed, and the library's lock with it. Restart photoevents.")
        self.start_over(f"the database {self.location.database} is damaged or gone")

    def start_over(self, cause: str) -> None:
        """Set the database aside. The empty one is filled from the library by the next operation."""
        self.store.close()
        self._open_anew(cause)

    def _open_anew(self, cause: str) -> None:
        log.warning("Indexing the library again, because %s.", cause)
        self.is_recovered = False
        self.location = self.location._replace(is_new=False)  # clients may hold numbers from the old feed
        set_aside(self.location.database)
        self.store = Store(self.location.database)

    def close(self) -> None:
        self.disk_lock.release()
        self.store.close()
