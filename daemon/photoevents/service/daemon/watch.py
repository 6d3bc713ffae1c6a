"""Watching one tree of folders. Notices are only hints: they say where to look, and a scan is the truth."""

import logging
import os
import sys

from watchdog import events as notices
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from photoevents import system
from photoevents.media.housekeeping import Standing, standing_of
lazy from photoevents.service.daemon.inotify import PrunedObserver

log = logging.getLogger(__name__)
logging.getLogger("watchdog").setLevel(logging.ERROR)  # it would warn of each folder that it can't watch

_UNCHECKED = (-1, -1)  # the identity of no folder, so that the next check watches afresh
_GONE = (notices.FileDeletedEvent, notices.DirDeletedEvent)
_WANTED: list[type[notices.FileSystemEvent]] = [
    *_GONE,
    notices.FileCreatedEvent,
    notices.FileMovedEvent,
    notices.FileAttribEvent,
    notices.FileClosedEvent if sys.platform == "linux" else notices.FileModifiedEvent,
    notices.DirCreatedEvent,
    notices.DirMovedEvent,
    notices.DirAttribEvent,  # it may have become readable
    notices.EventsLostEvent,
]


class Watch(notices.FileSystemEventHandler):
    """Subclasses say what a notice means. Their methods run on watchdog's thread, so they only enqueue."""

    def __init__(self, path: str, warnings: dict[str, str]) -> None:
        self.path = path
        self.top = os.path.realpath(path)  # a watch on a link is deaf
        self._warnings = warnings
        self._observer: BaseObserver | None = None
        self._identity: tuple[int, int] | None = _UNCHECKED
        self._is_deaf = False
        self._mounts: set[system.Mount] = set()  # the one that the tree lies on, and those inside it
        self._home_mount = ""  # the innermost one that the tree has been seen to lie on

    def appeared(self, path: str, *, is_folder: bool) -> None:
        """The path has come, or has changed."""
        raise NotImplementedError

    def vanished(self, path: str, *, is_folder: bool) -> None:
        """The path has been deleted, or moved away."""
        raise NotImplementedError

    def look(self, *, routine: bool) -> None:
        """Look at the whole tree."""
        raise NotImplementedError

    def enters(self, folder: str) -> bool:
        """Whether the folder is watched."""
        return standing_of(*os.path.split(folder), is_folder=True) is Standing.ORDINARY

    def identify(self) -> tuple[int, int] | None:
        """What tells this folder from the one that was there before a mount or a rename."""
        try:
            found = os.stat(self.path)
        except OSError:
            return None
        return found.st_dev, found.st_ino

    def check(self, *, polls: bool) -> None:
        """Watch afresh if the folder has come or been replaced. With `polls`, look where watching doesn't work."""
        identity, points = self.identify(), system.mount_table()
        own_point = system.mount_point(self.path, points)
        mounts = {mount for point, mount in points.items() if point == own_point or point.startswith(f"{self.top}/")}
        if identity != self._identity or mounts != self._mounts:
            self.stop()
            self._identity, self._mounts, self._is_deaf = identity, mounts, False
            self._warnings.pop(self.path, None)
            self._home_mount = max(self._home_mount, own_point, key=len)
            if not identity or own_point != self._home_mount:  # an empty mount point looks like an empty folder
                self.note_absence()
            if identity:
                self._start()
            self.look(routine=False)
        elif polls and self._is_deaf:
            self.look(routine=True)

    def note_absence(self) -> None:
        self.warn(f"{self.path} isn't there. It will be watched when it comes back.")

    def warn(self, text: str) -> None:
        if self._warnings.get(self.path) != text:
            self._warnings[self.path] = text
            log.warning("%s", text)

    def _start(self) -> None:
        self.top = os.path.realpath(self.path)
        self._is_deaf = sys.platform == "linux" and not system.is_local(self.top)
        try:
            self._observer = _observer(self)
            self._observer.schedule(self, self.top, recursive=True, event_filter=_WANTED)
            self._observer.start()
        except OSError:
            self.stop()
            self.on_exhausted()

    def on_unmounted(self) -> None:
        """The same disk may be back, with the same numbers, before the next check."""
        self._identity = _UNCHECKED

    def on_exhausted(self) -> None:
        """The system has no more watches to give."""
        self._is_deaf = True
        self.warn(
            f"{self.path} can't be watched whole, so it is polled instead. "
            "Raising fs.inotify.max_user_watches usually mends that."
        )

    def stop(self) -> None:
        if observer := self._observer:
            self._observer = None
            observer.stop()
            if observer.is_alive():
                observer.join()

    def on_any_event(self, event: notices.FileSystemEvent) -> None:
        source, target = os.fsdecode(event.src_path), os.fsdecode(event.dest_path)
        is_gone, is_folder = isinstance(event, _GONE), event.is_directory
        if isinstance(event, notices.EventsLostEvent):
            self.look(routine=False)
        elif source == self.top:
            if is_gone:  # its inode may be reused
                self._identity = _UNCHECKED
        elif not event.is_synthetic:
            if (target or is_gone) and self._matters(source, is_folder):
                self.vanished(source, is_folder=is_folder)
            if not is_gone and self._matters(target or source, is_folder):
                self.appeared(target or source, is_folder=is_folder)

    def _matters(self, path: str, is_folder: bool) -> bool:
        folder = path if is_folder else os.path.dirname(path)
        while len(folder) > len(self.top):
            if not self.enters(folder):
                return False
            folder = os.path.dirname(folder)
        return is_folder or standing_of(*os.path.split(path), is_folder=False) is Standing.ORDINARY


def _observer(watch: Watch) -> BaseObserver:
    if sys.platform != "linux":
        return Observer()
    return PrunedObserver(watch)
