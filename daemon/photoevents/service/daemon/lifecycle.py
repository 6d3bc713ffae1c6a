"""Starting and stopping the watches, the writer, the hooks and the scheduled jobs."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from functools import partial

from apscheduler.schedulers.background import BackgroundScheduler

from photoevents.service.daemon.backlog import Backlog
from photoevents.service.daemon.cards import Cards
from photoevents.service.daemon.folder_watches import InboxWatch, LibraryWatch
from photoevents.service.daemon.hooks import Hooks
from photoevents.service.daemon.mount_watch import MountWatch
from photoevents.service.daemon.writer import Writer, report_fault
from photoevents.service.intake.sources import Source
from photoevents.service.library import Library
from photoevents.service.operations.recovery import perform
from photoevents.service.operations.upkeep import rescale
from photoevents.times import DAY, MINUTE
from photoevents_store import StoreError

_CHECK_SECONDS = 5  # how soon a disk that comes back is noticed, and how often deaf watches poll


class Daemon:
    """All the threads that keep one library up to date. Give them work through `writer.submit`."""

    def __init__(self, library: Library, inboxes: Sequence[Source]) -> None:
        self.library = library
        self._backlog = backlog = Backlog()
        self._hooks = Hooks(library)
        self.writer = Writer(library, backlog, after_task=self._after_task)
        self._cards = Cards(library, self.writer, on_reply=self._hooks.add_import)
        self._mount_watch = MountWatch(self._follow_mounts)
        self._checking = threading.Lock()  # the scheduler and the mount table both check the watches
        self._has_listed = False
        # An inbox inside another has its own owner and mode.
        paths = {source.path for source in inboxes}
        sources = [replace(source, excluded=frozenset(paths - {source.path})) for source in inboxes]
        self._inbox_watches = [InboxWatch(source, library, backlog) for source in sources]
        self._watches = [LibraryWatch(library, backlog), *self._inbox_watches]
        # Without these, a job that is late, as after a laptop's sleep, would be dropped.
        defaults = {"misfire_grace_time": None, "coalesce": True}
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults=defaults)
        library.on_loss = self._fetch_again
        library.activity.running = True
        library.activity.inboxes = tuple(source.path for source in inboxes)
        library.activity.count_pending = lambda: backlog.pending() + self._cards.pending()

    def start(self) -> None:
        settings = self.library.settings
        self._make_new_inboxes()
        # Without inboxes this may be a passing `open`, which needn't have the service's settings.
        self._hooks.start(forget_others=bool(self.library.activity.inboxes))
        self._check()
        self._cards.follow_mounts()
        self.writer.start()
        self._mount_watch.start()
        for job, seconds in (
            (self._check, _CHECK_SECONDS),
            (self._scan, settings.scan_minutes * MINUTE),
            (partial(self._queue, rescale), settings.rescale_minutes * MINUTE),
            (partial(self._queue, self._list_every_folder), DAY),
        ):
            self._scheduler.add_job(job, "interval", seconds=seconds, name="upkeep")
        self._scheduler.start()

    def stop(self) -> None:
        self.library.activity.stopping = True
        if self._scheduler.running:
            self._scheduler.shutdown()
        self._mount_watch.stop()
        for watch in self._watches:
            watch.stop()
        self.writer.stop()
        self._hooks.stop()

    def _make_new_inboxes(self) -> None:
        """An inbox that has been used before and is missing now is on a disk that isn't mounted."""
        store = self.library.store
        for path in self.library.activity.inboxes:
            # Its watch says that it is missing, and the writer meets any fault of the database.
            with suppress(OSError, StoreError), store.transaction(write=False):
                if not store.sources.has_origins_in(path):
                    os.makedirs(path, exist_ok=True)

    def _after_task(self) -> None:
        self._cards.review()
        self._hooks.wake()

    def _check(self) -> None:
        if self.library.store.is_unfit():  # any work makes the writer rebuild it
            self._scan()
        self._check_watches(polls=True)
        self._cards.retry()
        if not (self._has_listed or self.library.activity.paused):  # at start, or once the library is there
            self._queue(self._list_every_folder)

    def _follow_mounts(self) -> None:
        """No notice tells a watch of a disk that is mounted on one of its folders."""
        self._cards.follow_mounts()
        self._check_watches(polls=False)

    def _check_watches(self, *, polls: bool) -> None:
        with self._checking:
            for watch in self._watches:
                watch.check(polls=polls)

    def _fetch_again(self) -> None:
        """The library has lost files, as when an older backup is put back. An inbox or a card may still hold them."""
        for watch in self._inbox_watches:
            watch.look(routine=False)
        self._cards.import_again()

    def _scan(self) -> None:
        for watch in self._watches:
            watch.look(routine=True)

    def _queue(self, job: Callable[[Library], object]) -> None:
        self.writer.submit(lambda library: perform(library, partial(job, library))).add_done_callback(report_fault)

    def _list_every_folder(self, library: Library) -> None:
        """An edit in place leaves its folder's time alone, so only a listing finds one that wasn't watched."""
        self._backlog.add_for_spare_time([folder.path for folder in library.store.folders.all()])
        self._has_listed = True
