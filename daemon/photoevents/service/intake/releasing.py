"""Removing sources in move mode: the one place that deletes a file outside the library."""

import os
from collections.abc import Container
from functools import cache, partial

from photoevents import system
from photoevents.filing import marker
from photoevents.filing.disk import ancestors, child
from photoevents.filing.sameness import is_same_folder, is_same_name
from photoevents.service.intake.examining import digest_of, signature_of
from photoevents.service.library import Library
from photoevents_store.files import File, State
from photoevents_store.sources import Removal, Source, Verdict

DAMAGED = "the library's copy of it is damaged; keep this file, and run `photoevents verify`"
MISSING = "the library's copy of it is gone or can't be read; keep this file, and run `photoevents verify`"
EDITED = "the library's copy of it has just been edited"
CHANGED = "it has changed since it was copied"
UNSAFE = frozenset({DAMAGED, MISSING, EDITED, CHANGED})  # for these, the library may not have what the source has

_PLAIN_READ = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK


class _Stays(Exception):
    """Why a source is left where it is."""


def release_sources(
    library: Library, *, just_copied: Container[int] = (), just_read: Container[str] = ()
) -> dict[str, str]:
    """Remove the sources that are due, once the journal is empty. Returns why each of the others stays.

    Any copy that wasn't made a moment ago is synced and read back first, and so is any source that wasn't just read.
    """
    store = library.store
    due = store.sources.due_for_removal()
    if not due or library.rehearsing:
        return {}
    library.check()
    files = {file.id: file for file in store.files.get(source.file for _, source in due)}
    folders = store.folders.paths(file.folder for file in files.values())
    copies = {f.id: child(folders[f.folder], f.name) for f in files.values() if f.folder and f.state == State.PRESENT}
    unsynced = {copy for file, copy in copies.items() if file not in just_copied}
    library.disk.sync(unsynced.union(*map(ancestors, unsynced)))
    stayed, done = {}, []
    is_marked, is_same = cache(partial(marker.covers, library.disk.library_id)), cache(is_same_folder)
    for folder, source in due:
        path, file = os.path.join(folder, source.name), files[source.file or 0]
        try:
            if file.id not in copies:
                raise _Stays(MISSING)
            copy = library.disk.path(copies[file.id])
            _check_copy(library, copy, file, source, read=file.id not in just_copied)
            if file.id not in just_copied and (
                is_marked(folder) or (is_same_name(file.name, source.name) and is_same(os.path.dirname(copy), folder))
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


def _noted(source: Source, reason: str | None) -> Source:
    if reason is None:
        return source._replace(removal=Removal.NO, signature=b"")
    if reason in UNSAFE:  # held back, and read afresh next time, when the library may have been mended
        return source._replace(removal=Removal.REFUSED, verdict=Verdict.FAILED, reason=reason)
    return source._replace(removal=Removal.REFUSED)


def _check_copy(library: Library, path: str, file: File, source: Source, *, read: bool) -> None:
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


def _remove(path: str, source: Source, *, was_read: bool) -> None:
    with open(os.open(path, _PLAIN_READ), "rb", buffering=0) as file:
        found = os.fstat(file.fileno())
        # A remount changes a card's signatures, and a hard link's signature can miss a change.
        is_vouched_for = was_read and signature_of(found) == source.signature and found.st_nlink == 1
        if system.has_writer(file.fileno()) or not (is_vouched_for or digest_of(file) == source.digest):
            raise _Stays(CHANGED)
    if signature_of(os.lstat(path)) != signature_of(found):
        raise _Stays(CHANGED)
    os.unlink(path)
