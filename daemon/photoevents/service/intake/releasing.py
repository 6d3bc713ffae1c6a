"""Removing sources in move mode: the one place that deletes a file outside the library."""

import os
from collections.abc import Container

from photoevents import system
from photoevents.filing.disk import ancestors, child
from photoevents.service.intake.examining import digest_of, signature_of
from photoevents.service.library import Library
from photoevents_store.files import File, State
from photoevents_store.sources import Removal, Source, Verdict

DAMAGED = "the library's copy of it is damaged; keep this file, and run `photoevents verify`"


class _Stays(Exception):
    """Why a source is left where it is."""


def release_sources(library: Library, *, just_copied: Container[int] = ()) -> dict[str, str]:
    """Remove the sources that are due, once the journal is empty. Returns why each of the others stays.

    Any copy that wasn't made a moment ago is synced and read back first.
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
    for folder, source in due:
        path, file = os.path.join(folder, source.name), files[source.file or 0]
        try:
            if file.id not in copies:
                raise _Stays("the library no longer has its copy")
            _check_copy(library.disk.path(copies[file.id]), file, source, folder, read=file.id not in just_copied)
            _remove(path, source)
            done.append(source._replace(removal=Removal.NO, signature=b""))
        except (_Stays, OSError) as error:
            stayed[path] = str(error.strerror if isinstance(error, OSError) else error)
            done.append(source._replace(removal=Removal.REFUSED))
            if stayed[path] == DAMAGED:
                done[-1] = done[-1]._replace(verdict=Verdict.INCOMPLETE, reason=DAMAGED)
    with store.transaction():
        store.sources.save(done)
    return stayed


def _check_copy(copy_path: str, file: File, source: Source, source_folder: str, *, read: bool) -> None:
    if os.path.isdir(source_folder) and os.path.samefile(os.path.dirname(copy_path), source_folder):
        raise _Stays("it lies in the library")
    with open(copy_path, "rb", buffering=0) as copy:
        found = os.fstat(copy.fileno())
        if read:
            system.drop_cache(copy.fileno())
        if found.st_size != file.size or (read and digest_of(copy) != source.digest):
            raise _Stays(DAMAGED if found.st_mtime_ns == file.mtime_ns else "the library's copy has been edited")


def _remove(path: str, source: Source) -> None:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except FileNotFoundError:
        return
    try:
        if system.has_writer(descriptor) or signature_of(os.fstat(descriptor)) != source.signature:
            raise _Stays("it has changed since it was copied")
    finally:
        os.close(descriptor)
    os.unlink(path)
