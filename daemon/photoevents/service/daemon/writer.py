"""The daemon's one writer: the thread that owns the database and the library."""

import logging
import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial

from photoevents.errors import Paused, PhotoEventsError
from photoevents.filing.disk import is_within
from photoevents.service.daemon.backlog import Backlog, Work
from photoevents.service.daemon.memory import release_memory
from photoevents.service.hand_edits.differences import Notices, worth_listing
from photoevents.service.intake.candidates import Rules, families, forget_vanished
from photoevents.service.intake.sources import Skipped, Source, walk
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.operations.file_rounds import file_families
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.recovery import perform
from photoevents.text import counted

log = logging.getLogger(__name__)

_WATCHING, _ROUTINE = Rules(watching=True), Rules(watching=True, routine=True)
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.5, 10.0
_BUSY_SECONDS, _STALLED_SECONDS = 0.7, 5.0  # until the next look at a file that is still being written


class Writer:
    """It takes its tasks from the backlog, and calls `after_task` on its own thread after each."""

    def __init__(self, library: Library, backlog: Backlog, *, after_task: Callable[[], None]) -> None:
        self.library, self.backlog, self.activity = library, backlog, library.activity
        self._after_task = after_task
        self._thread = threading.Thread(target=self._run, name="writer")
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._said: set[str] = set()
        self._unreadable: set[str] = set()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """End after the round in hand."""
        self.activity.stopping = True
        self.backlog.close()
        if self._thread.is_alive():
            self._thread.join()

    def submit[T](self, operation: Callable[[Library], T]) -> Future[T]:
        """Queue an operation ahead of all filing. The hand edits that have been noticed are taken in before it."""
        future: Future[T] = Future()

        def call() -> None:
            if not future.set_running_or_notify_cancel():
                return
            try:
                self.library.check_not_stopping()
                if notices := self.backlog.take_folders():
                    perform(self.library, partial(self._look, notices))
                future.set_result(operation(self.library))
            except Exception as error:
                future.set_exception(error)
            if not self.library.is_recovered:  # what was cut short is finished once the fault has passed
                self.backlog.add_folders(everywhere=True)

        self.backlog.add_call(call)
        return future

    def _run(self) -> None:
        while task := self.backlog.take():
            started = time.monotonic()
            if isinstance(task, Work):
                self._try(task)
            else:
                task()
            del task  # or its reply, which may list every event, would be kept for as long as we are idle
            self._after_task()
            release_memory(self.library.store, task_seconds=time.monotonic() - started)

    def _try(self, work: Work) -> None:
        """After a fault, pause and put the work back, to be tried again at growing intervals."""
        try:
            perform(self.library, partial(self._do, work))
        except Exception as error:
            reason = str(error) if isinstance(error, PhotoEventsError) else f"Filing is paused by a bug: {error!r}."
            if self.activity.paused is None and not self.activity.stopping:
                log.error("%s", reason, exc_info=not isinstance(error, PhotoEventsError))
            self.activity.paused = reason
            self.backlog.put_back(work, seconds=self._retry_seconds)
            self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
        else:
            if self.activity.paused:
                log.info("Filing goes on.")
            self.activity.paused, self._retry_seconds = None, _FIRST_RETRY_SECONDS

    def _look(self, notices: Notices, *, everywhere: bool = False) -> None:
        if (folders := worth_listing(self.library, notices)) or everywhere:
            take_in_hand_edits(self.library, folders, everywhere=everywhere)

    def _do(self, work: Work) -> None:
        self._look(work.folders, everywhere=work.everywhere)
        if work.tidy or work.scans:
            forget_vanished(self.library.store)
        for folder, source in list(work.scans.items()):  # first, so that files that must wait don't hold them up
            self._scan(folder, source, _ROUTINE if folder in work.routine_scans else _WATCHING)
            del work.scans[folder]
        if work.files:
            self._file(work.files)

    def _scan(self, top: str, source: Source, rules: Rules) -> None:
        skipped = Skipped()
        is_folder = os.path.isdir(top) and (top == source.path or not os.path.islink(top))  # an inbox may be a link
        folders = walk(top, self.library.location, skipped, source.excluded, ignores=source.ignores)
        for folder, names in folders if is_folder else ():
            self.library.check_not_stopping()
            in_folder = families(self.library.store, source, folder, names, rules)
            if paths := [candidate.path for family in in_folder for candidate in family if candidate.needs_work]:
                self.backlog.add_files(paths, source)
        self._warn_of_unreadable(top, skipped.unreadable)

    def _warn_of_unreadable(self, top: str, unreadable: dict[str, str]) -> None:
        warnings = self.activity.warnings
        for folder in [folder for folder in self._unreadable if is_within(folder, top) and folder not in unreadable]:
            self._unreadable.remove(folder)
            del warnings[f"unreadable {folder}"]
        for folder, reason in unreadable.items():
            self._unreadable.add(folder)
            warnings[f"unreadable {folder}"] = text = f"Cannot look into {folder}: {reason}."
            self._say_once(text)

    def _file(self, files: dict[str, Source]) -> None:
        by_folder = defaultdict(list)
        for path, source in files.items():
            folder, name = os.path.split(path)
            by_folder[folder, source].append(name)
        summary = Summary()
        unfiled = (
            family
            for (folder, source), names in by_folder.items()
            for family in families(self.library.store, source, folder, names, _WATCHING)
            if any(candidate.needs_work for candidate in family)
        )
        file_families(self.library, unfiled, _WATCHING, summary)
        for candidate in summary.busy:
            stalled = bool(candidate.examined and candidate.examined.stalled)
            seconds = _STALLED_SECONDS if stalled else _BUSY_SECONDS
            self.backlog.add_later(candidate.path, candidate.source, seconds=seconds, counts=not stalled)
        self._report(summary)

    def _report(self, summary: Summary) -> None:
        if filed := summary.counts["filed"]:
            log.info("Filed %s.", counted(filed, "file"))
        for problem in summary.problems:
            self._say_once(f"Holding back {problem['path']}: {problem['reason']}.")
        for left in summary.importable:  # such as a zip
            self._say_once(f"Passing over {left['path']}: {left['reason']}.")
        for note in summary.notes:
            self._say_once(note)

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            log.warning("%s", text)


def report_fault(future: Future[object]) -> None:
    """For jobs that nobody waits for. A pause is reported by the writer itself."""
    if (error := future.exception()) and not isinstance(error, Paused):
        log.error("A scheduled job failed.", exc_info=error)
