"""Removing sources in move mode: the one place that deletes a file outside the library."""

import os
from collections.abc import Container
from functools import cache, partial

from photoevents import system
from photoevents.filing import marker
from photoevents.filing.disk import ancestors, child
from photoevents.filing.sameness import is_same_folder
from photoevents.service.examination import digest_of, signature_of
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.outcomes import DAMAGED, Stored
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents_store.files import File, State
from photoevents_store.folders import fold
from photoevents_store.sources import Removal, SourceFile, Verdict

MISSING = "the library's copy of it is gone or can't be read; keep this file, and run `photoevents verify`"
EDITED = "the library's copy of it has just been edited"
CHANGED = "it has changed since it was copied"
UNSAFE = frozenset({DAMAGED, MISSING, EDITED, CHANGED})  # for these, the library may not have what the source has

_PLAIN_READ = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK


class _Stays(Exception):
    """Why a source is left where it is."""


def remove_round_sources(library: Library, candidates: list[Candidate], stored: Stored, summary: Summary) -> None:
    """After a round has been filed. The summary learns of those that stay."""
    just_read = {candidate.path for candidate in candidates if candidate.examined}
    stayed = remove_sources(library, just_copied=stored.new_files, just_read=just_read)
    filed = {c.path for c in candidates if c.staged in stored.used_copies} if stayed else set()
    for path, reason in stayed.items():
        if reason in UNSAFE:
            summary.counts["filed" if path in filed else "duplicate"] -= 1
            summary.problem("failed", path, reason)
        else:
            summary.note(f"Some sources were filed but not removed: {reason}.")


def remove_sources(
    library: Library, *, just_copied: Container[int] = (), just_read: Container[str] = ()
) -> dict[str, str]:
    """Remove the sources that are due, once the journal is empty. Returns why each of the others stays.

    Any copy that wasn't made a moment ago is synced and read back first, and so is any source that wasn't just read.
    """
    store = library.store
    due = store.sources.due_for_removal()
    if not due:
        return {}
    library.check()
    files = store.files.by_id(source.file for _, source in due)
    folders = store.folders.paths(file.folder for file in files.values())
    copies = {f.id: child(folders[f.folder], f.name) for f in files.values() if f.folder and f.state == State.PRESENT}
    unsynced = {copy for file, copy in copies.items() if file not in just_copied}
    library.disk.sync(unsynced.union(*map(ancestors, unsynced)))
    stayed, done = {}, []
    is_marked, is_same = cache(partial(marker.covers, library.disk.library_id)), cache(is_same_folder)
    for folder, source in due:
        path, file = os.path.join(folder, source.name), files[source.file]
        try:
            if file.id not in copies:
                raise _Stays(MISSING)
            copy = library.disk.path(copies[file.id])
            _check_copy(library, copy, file, source, read=file.id not in just_copied)
            if file.id not in just_copied and (
                is_marked(folder) or (fold(file.name) == fold(source.name) and is_same(os.path.dirname(copy), folder))
            ):
                raise _Stays("they lie in the library, or in a clone of it")
            _remove(path, source, was_read=path in just_read)
        except FileNotFoundError:  # removed before a crash, or its card has been pulled
            pass
        except (_Stays, OSError) as error:
            stayed[path] = str(error.strerror if isinstance(error, OSError) else error)
        done.append(_noted(source, stayed.get(path)))
    with store.transaction():
        store.sources.save(done)
    return stayed


def _noted(source: SourceFile, reason: str | None) -> SourceFile:
    if reason is None:
        return source._replace(removal=Removal.NO, signature=b"")
    if reason in UNSAFE:  # held back, and read afresh next time, when the library may have been mended
        return source._replace(removal=Removal.REFUSED, verdict=Verdict.FAILED, reason=reason)
    return source._replace(removal=Removal.REFUSED)


def _check_copy(library: Library, path: str, file: File, source: SourceFile, *, read: bool) -> None:
    """A link in the copy's place is no copy: it may lead to the source."""
    try:
        with open(os.open(path, _PLAIN_READ), "rb", buffering=0) as copy:
            found = os.fstat(copy.fileno())
            if read:
                system.drop_cache(copy.fileno())
            if found.st_size != file.size or (read and digest_of(copy) != source.digest):
                raise _Stays(DAMAGED if found.st_mtime_ns == file.mtime_ns else EDITED)
    except OSError:
        library.check()
        raise _Stays(MISSING) from None


def _remove(path: str, source: SourceFile, *, was_read: bool) -> None:
    with open(os.open(path, _PLAIN_READ), "rb", buffering=0) as file:
        found = os.fstat(file.fileno())
        # A remount changes a card's signatures, and a hard link's signature can miss a change.
        is_vouched_for = was_read and signature_of(found) == source.signature and found.st_nlink == 1
        if system.has_writer(file.fileno()) or not (is_vouched_for or digest_of(file) == source.digest):
            raise _Stays(CHANGED)
    if signature_of(os.lstat(path)) != signature_of(found):
        raise _Stays(CHANGED)
    os.unlink(path)
