"""Checking the library's copies. A duplicate is safe only if we have reason to trust the copy that stands for it.

We trust a copy that hasn't changed since we wrote or last read it, as its change time shows. Any other is read.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple
lazy from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from photoevents import system
from photoevents.filing.disk import ancestors, child
from photoevents.filing.marker import INCOMING
from photoevents.service.intake import reasons
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.summary import Summary
from photoevents.service.intake.tally import Stored
from photoevents.service.library import Library
from photoevents.service.reading.checksums import digest_of
from photoevents.service.reading.signatures import looks_the_same, signature_of
from photoevents_store import Store
from photoevents_store.files import File, State
from photoevents_store.sources import SourceFile

PLAIN_READ = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # a link in a copy's place may lead to its source


class Checked(NamedTuple):
    doubts: dict[int, str]  # by file, why it can't be trusted
    read_back: set[int]  # the files that have just been read from the disk, and are whole


def copy_paths(store: Store, files: Iterable[File]) -> dict[int, str]:
    """By id, where those of the files lie that are present."""
    present = [file for file in files if file.folder and file.state == State.PRESENT]
    folders = store.folders.paths(file.folder for file in present)
    return {file.id: child(folders[file.folder], file.name) for file in present}


def note_new_copies(library: Library, stored: Stored) -> None:
    """After a round has been filed, whose renames have moved the change times of its copies and of linked sources."""
    if not (stored.new_files or stored.linked):
        return
    now_ns = os.stat(library.disk.path(INCOMING)).st_ctime_ns  # the disk's own clock, as the last copy left
    rows = [_with_new_change_time(row, candidate.path) for candidate, row in stored.linked]
    with library.store.transaction():
        library.store.sources.note_checked(stored.new_files, now_ns)
        library.store.sources.save(rows)


def _with_new_change_time(row: SourceFile, path: str) -> SourceFile:
    with suppress(OSError):
        if looks_the_same(signature := signature_of(os.lstat(path)), row.signature):
            return replace(row, signature=signature)
    return row


def check_copies(library: Library, stored: Stored) -> Checked:
    """Check the copies of a round's duplicates. One whose source is about to be removed is always read."""
    store = library.store
    files = {file.id: file for _, file in stored.duplicates if file.id not in stored.new_files}
    must_read = {file.id for candidate, file in stored.duplicates if candidate.origin.mode == "move"}
    trusted = _unchanged(library, [file for file in files.values() if file.id not in must_read and not file.damage])
    results = _read_back(library, store.files.get(set(files).difference(trusted)))  # the round may have moved them
    whole = {file: result for file, result in results.items() if isinstance(result, int)}
    if whole:
        with store.transaction():
            store.sources.note_each_checked(whole)
    doubts = {file: result for file, result in results.items() if isinstance(result, str)}
    return Checked(doubts, read_back=set(whole))


def _unchanged(library: Library, files: list[File]) -> Iterator[int]:
    """Those that lie where their rows say, and haven't changed since they were last checked."""
    paths = copy_paths(library.store, files)
    checked_ns = library.store.sources.checked_times(paths)
    has_change_times: dict[int, bool] = {}  # by device
    for file in files:
        if file.id not in checked_ns:
            continue
        try:
            found = os.lstat(path := library.disk.path(paths[file.id]))
        except OSError:
            continue
        if found.st_dev not in has_change_times:
            has_change_times[found.st_dev] = system.keeps_change_times(path)
        is_alike = stat.S_ISREG(found.st_mode) and found.st_size == file.size
        if is_alike and has_change_times[found.st_dev] and found.st_ctime_ns <= checked_ns[file.id]:
            yield file.id


def count_duplicates(store: Store, stored: Stored, doubts: dict[int, str], summary: Summary) -> list[Candidate]:
    """Count those whose copies are trusted. Returns the others, to repair them with. Each gets one such try."""
    doubted, failed = [], {}
    for candidate, file in stored.duplicates:
        if file.id not in doubts:
            summary.counts[candidate.counts_as] += 1
        elif candidate.doubted is None:
            doubted.append(candidate.to_copy(doubted=file.id))
        else:
            summary.problem("failed", candidate.path, doubts[file.id])
            failed[file.id] = doubts[file.id]
    if doubts:
        with store.transaction():
            store.sources.call_off_removals(doubts)
            store.sources.hold_back(failed)
    return doubted


def _read_back(library: Library, files: list[File]) -> dict[int, int | str]:
    """By file, what `check_copy` says."""
    if not files:
        return {}
    paths = copy_paths(library.store, files)
    copies = set(paths.values())
    library.disk.sync(copies.union(*map(ancestors, copies)))  # or the kernel would answer from its cache
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        results = pool.map(partial(_check_unless_stopped, library), files, (paths.get(file.id) for file in files))
        checked = {file.id: result for file, result in zip(files, results, strict=True)}
    library.check()
    return checked


def _check_unless_stopped(library: Library, file: File, path: str | None) -> int | str:
    library.check_not_stopping()
    if not path:
        return reasons.COPY_MISSING
    return reasons.COPY_AWAY if library.disk.is_away(path) else check_copy(library.disk.path(path), file, read=True)


def check_copy(path: str, file: File, *, read: bool) -> int | str:
    """The copy's change time if it is as the file's row says, and else the reason why it isn't."""
    try:
        with open(os.open(path, PLAIN_READ), "rb", buffering=0) as copy:
            found = os.fstat(copy.fileno())
            if read:
                system.drop_cache(copy.fileno())
            is_whole = found.st_size == file.size and (not read or digest_of(copy) == file.digest)
            return found.st_ctime_ns if is_whole else reasons.COPY_DAMAGED
    except OSError:
        return reasons.COPY_MISSING
