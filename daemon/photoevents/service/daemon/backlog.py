"""The daemon's to-do list. Any thread adds to it, and the writer takes the most urgent work from it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from photoevents.service.hand_edits.differences import Notices
from photoevents.service.intake.sources import Source

_FILES_AT_ONCE = 10_000  # a correction waits for no more than these
_FOLDERS_AT_ONCE = 50
_FEW_NAMES = 20  # with more notices than this about one folder, it is simply listed


@dataclass
class _Lull:
    """Work waits for a pause in the notices, so that a card is filed in a few batches and not one by one."""

    quiet_seconds: float
    longest_seconds: float
    first: float | None = None
    last: float = 0.0

    def notice(self) -> None:
        self.last = time.monotonic()
        self.first = self.first or self.last

    def due(self) -> float:
        return 0.0 if self.first is None else min(self.last + self.quiet_seconds, self.first + self.longest_seconds)


class _Later(NamedTuple):
    """A file that is still being written."""

    due: float
    source: Source
    counts: bool  # as pending


@dataclass
class Work:
    """One turn of the writer. Hand edits come first in it, so that they are noticed before anything is filed."""

    folders: Notices  # of the library, to look at for hand edits
    everywhere: bool  # look at all its folders whose times have changed, too
    files: dict[str, Source]  # in the inboxes, to be filed
    scans: dict[str, Source]  # the inboxes' folders to search for such files
    routine_scans: set[str]  # those with no sign that anything has changed
    tidy: bool  # forget the held-back files that have gone


class Backlog:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._calls: deque[Callable[[], None]] = deque()
        self._files: dict[str, Source] = {}
        self._later: dict[str, _Later] = {}
        self._scans: dict[str, Source] = {}
        self._expected: set[str] = set()  # the scans that count as pending: those that aren't mere routine
        self._folders: Notices = {}
        self._spare_time: list[str] = []
        self._everywhere = self._tidy = self._closed = False
        self._in_hand = 0
        self._not_before = 0.0
        self._arrivals = _Lull(quiet_seconds=0.1, longest_seconds=0.6)
        self._edits = _Lull(quiet_seconds=0.7, longest_seconds=10.0)

    def pending(self) -> int:
        """How many files and scans wait, or are in the writer's hands."""
        with self._changed:
            waiting = sum(later.counts and path not in self._files for path, later in self._later.items())
            return len(self._files) + waiting + self._in_hand + len(self._expected)

    def add_call(self, call: Callable[[], None]) -> None:
        """A call goes before all other work."""
        with self._changed:
            self._calls.append(call)
            self._changed.notify()

    def add_files(self, paths: Iterable[str], source: Source) -> None:
        with self._changed:
            if not self._files:
                self._changed.notify()
            self._files.update(dict.fromkeys(paths, source))
            self._arrivals.notice()

    def add_later(self, path: str, source: Source, *, seconds: float, counts: bool) -> None:
        """File it after so many seconds. With `counts`, it is pending meanwhile."""
        with self._changed:
            self._later[path] = _Later(due=time.monotonic() + seconds, source=source, counts=counts)

    def add_scan(self, folder: str, source: Source, *, routine: bool = False) -> None:
        """Search this folder of an inbox. A `routine` scan has no sign that anything has changed."""
        with self._changed:
            self._scans[folder] = source
            if not routine:
                self._expected.add(folder)
            self._changed.notify()

    def add_folders(self, folders: Iterable[str] = (), *, everywhere: bool = False, tidy: bool = False) -> None:
        """Look at these folders of the library, at all that changed, or at the held-back files."""
        with self._changed:
            if self._edits.first is None:
                self._changed.notify()
            self._folders.update(dict.fromkeys(folders))
            self._everywhere |= everywhere
            self._tidy |= tidy
            self._edits.notice()

    def add_library_file(self, folder: str, name: str) -> None:
        """Look at this folder of the library, unless the file turns out to be as we left it."""
        with self._changed:
            names = self._folders.get(folder, set())
            self.add_folders([folder])
            if names is not None and len(names) < _FEW_NAMES:
                self._folders[folder] = names | {name}

    def add_for_spare_time(self, folders: list[str]) -> None:
        """List these folders of the library, a few at a time, while there is nothing to file."""
        with self._changed:
            self._spare_time = folders
            self._changed.notify()

    def take(self) -> Callable[[], None] | Work | None:
        """Wait for something to do. None once the backlog is closed and no call is left."""
        with self._changed:
            self._in_hand = 0
            while not self._calls and not self._closed:
                due = self._due()
                if due is not None and due <= time.monotonic():
                    return self._work()
                self._changed.wait(None if due is None else due - time.monotonic())
            return self._calls.popleft() if self._calls else None

    def take_folders(self) -> Notices:
        """The library's folders that have been noticed, without waiting for a pause in the notices."""
        with self._changed:
            folders, self._folders = self._folders, {}
            return folders

    def _due(self) -> float | None:
        times = [later.due for later in self._later.values()]
        if self._files:
            times.append(self._arrivals.due())
        if self._edits.first is not None:
            times.append(self._edits.due())
        if self._scans or self._spare_time:
            times.append(0.0)
        return max(min(times), self._not_before) if times else None

    def _work(self) -> Work:
        now = time.monotonic()
        for path in [path for path, later in self._later.items() if later.due <= now or path in self._files]:
            self._files[path] = self._later.pop(path).source
        ready = self._arrivals.due() <= now
        files = dict(islice(self._files.items(), _FILES_AT_ONCE)) if ready else {}
        for path in files:
            del self._files[path]
        if not self._files:
            self._arrivals.first = None
        routine = self._scans.keys() - self._expected
        work = Work(folders={}, everywhere=False, files=files, scans=self._scans, routine_scans=routine, tidy=False)
        self._in_hand = len(files) + len(self._expected)
        self._scans, self._expected = {}, set()
        if files or work.scans or self._edits.due() <= now:
            work.folders, work.everywhere, work.tidy = self.take_folders(), self._everywhere, self._tidy
            self._everywhere = self._tidy = False
            self._edits.first = None
        if not (files or work.scans):
            work.folders.update(dict.fromkeys(self._spare_time[-_FOLDERS_AT_ONCE:]))
            del self._spare_time[-_FOLDERS_AT_ONCE:]
        return work

    def put_back(self, work: Work, *, seconds: float) -> None:
        """After a fault: try all of it again, and nothing else before then."""
        with self._changed:
            self._files = work.files | self._files
            for folder, source in work.scans.items():
                self.add_scan(folder, source)
            self.add_folders(work.folders, everywhere=work.everywhere, tidy=work.tidy)
            self._not_before = time.monotonic() + seconds

    def close(self) -> None:
        """Hand out the calls that wait, and no other work."""
        with self._changed:
            self._closed = True
            self._changed.notify()
