"""The daemon's to-do list. Any thread adds to it, and the writer takes the most urgent work from it."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice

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


@dataclass
class Work:
    """One turn of the writer. Hand edits come first in it, so that they are noticed before anything is filed."""

    folders: Notices
    everywhere: bool
    files: dict[str, Source]
    scans: dict[str, Source]
    routine_scans: set[str]  # those with no sign that anything has changed
    tidy: bool


class Backlog:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._calls: deque[Callable[[], None]] = deque()
        self._files: dict[str, Source] = {}
        self._later: dict[str, tuple[float, Source, bool]] = {}  # when, whose, and whether it counts as pending
        self._scans: dict[str, Source] = {}
        self._expected: set[str] = set()  # the scans that count as pending: those that aren't mere routine
        self._folders: Notices = {}
        self._spare_time: list[str] = []
        self._everywhere = self._tidy = self._closed = False
        self._in_hand = 0
        self._not_before = 0.0
        self._arrivals, self._edits = _Lull(0.1, 0.6), _Lull(0.7, 10.0)

    def pending(self) -> int:
        with self._changed:
            waiting = sum(counts and path not in self._files for path, (_, _, counts) in self._later.items())
            return len(self._files) + waiting + self._in_hand + len(self._expected)

    def add_call(self, call: Callable[[], None]) -> None:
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
        with self._changed:
            self._later[path] = time.monotonic() + seconds, source, counts

    def add_scan(self, folder: str, source: Source, *, routine: bool = False) -> None:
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
        with self._changed:
            folders, self._folders = self._folders, {}
            return folders

    def _due(self) -> float | None:
        times = [when for when, _, _ in self._later.values()]
        if self._files:
            times.append(self._arrivals.due())
        if self._edits.first is not None:
            times.append(self._edits.due())
        if self._scans or self._spare_time:
            times.append(0.0)
        return max(min(times), self._not_before) if times else None

    def _work(self) -> Work:
        now = time.monotonic()
        for path in [path for path, (when, _, _) in self._later.items() if when <= now or path in self._files]:
            self._files[path] = self._later.pop(path)[1]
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
        with self._changed:
            self._closed = True
            self._changed.notify()
