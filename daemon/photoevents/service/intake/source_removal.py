"""Removing sources in move mode: the one place that deletes a file outside the library."""

import io
import os
from collections.abc import Container
from functools import cache, partial

from blake3 import blake3
from msgspec.structs import replace

from photoevents import system
from photoevents.filing import marker
from photoevents.filing.disk import ancestors
from photoevents.filing.sameness import is_same_folder
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.library_copies import PLAIN_READ, check_copy, copy_paths
from photoevents.service.intake.reasons import CHANGED, COPY_DAMAGED, COPY_MISSING
from photoevents.service.intake.summary import Summary
from photoevents.service.intake.tally import Stored
from photoevents.service.library import Library
from photoevents.service.reading.checksums import digest_of
from photoevents.service.reading.signatures import looks_the_same, signature_of
from photoevents_store.folders import fold
from photoevents_store.sources import Removal, SourceFile, Verdict

UNSAFE = frozenset({COPY_DAMAGED, COPY_MISSING, CHANGED})  # for these, the library may not have what the source has


class _Stays(Exception):
    """Why a source is left where it is."""


def remove_round_sources(
    library: Library, candidates: list[Candidate], stored: Stored, read_back: Container[int], summary: Summary
) -> list[Candidate]:
    """After a round has been filed, and some copies have been read back. The summary learns of those that stay.

    Returns those whose copies weren't found as expected, as when their folder has just been renamed, for one more try.
    """
    moving = {candidate.path: candidate for candidate in candidates if candidate.origin.mode == "move"}
    just_read = {path for path, candidate in moving.items() if candidate.examined}
    stayed = remove_sources(library, just_copied=stored.new_files, read_back=read_back, just_read=just_read)
    files = {os.path.join(each.folder, each.name): each.file.id for each in stored.landed} if stayed else {}
    doubted = []
    for path, reason in stayed.items():
        if reason not in UNSAFE:
            summary.note(f"Some sources were filed but not removed: {reason}.")
        elif candidate := moving.get(path):
            if candidate.staged in stored.used_copies:
                candidate.counts_as = "filed"
            summary.counts[candidate.counts_as] -= 1
            if reason != CHANGED and candidate.doubted is None:
                doubted.append(candidate.to_copy(doubted=files[path]))
            else:
                summary.problem("failed", path, reason)
    return doubted


def remove_sources(
    library: Library,
    *,
    just_copied: Container[int] = (),
    read_back: Container[int] = (),
    just_read: Container[str] = (),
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
    copies = copy_paths(store, files.values())
    unread = {file: copy for file, copy in copies.items() if file not in just_copied and file not in read_back}
    library.disk.sync(set(unread.values()).union(*map(ancestors, unread.values())))
    stayed, done = {}, []
    is_marked, is_same = cache(partial(marker.covers, library.disk.library_id)), cache(is_same_folder)
    for folder, source in due:
        if library.activity.is_interrupted:
            break
        path, file = os.path.join(folder, source.name), files[source.file]
        try:
            if file.id not in copies or file.digest != source.digest:
                raise _Stays(COPY_MISSING)
            copy = library.disk.path(copies[file.id])
            if isinstance(doubt := check_copy(copy, file, read=file.id in unread), str):
                library.check()
                raise _Stays(doubt)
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
        return replace(source, removal=Removal.NO, signature=b"")
    if reason in UNSAFE:  # held back, and read afresh next time, when the library may have been mended
        return replace(source, removal=Removal.REFUSED, verdict=Verdict.FAILED, reason=reason)
    return replace(source, removal=Removal.REFUSED)


def _remove(path: str, source: SourceFile, *, was_read: bool) -> None:
    """It is hidden before its last check, so that nothing which is written under its name after that goes with it."""
    mark = blake3(os.fsencode(source.name) + (source.digest or b"")).hexdigest(4)
    hidden = os.path.join(os.path.dirname(path), f".pe-{mark}")  # short, to fit in a full card's folder
    here = hidden if not was_read and os.path.lexists(hidden) else path  # a crash may have left it hidden
    try:
        with open(os.open(here, PLAIN_READ), "rb", buffering=0) as file:
            signature = _checked_signature(file, source, was_read=was_read)
            os.rename(here, hidden)
            if system.has_writer(file.fileno()) or not looks_the_same(signature_of(os.lstat(hidden)), signature):
                raise _Stays(CHANGED)
        os.unlink(hidden)
    except BaseException:
        if os.path.lexists(hidden) and not os.path.lexists(path):
            os.rename(hidden, path)
        raise


def _checked_signature(file: io.FileIO, source: SourceFile, *, was_read: bool) -> bytes:
    """The signature under which the open file has the bytes that were filed."""
    found = os.fstat(file.fileno())
    signature = signature_of(found)
    # A remount changes a card's signatures, and so does the removal of another hard link.
    is_vouched_for = was_read and signature == source.signature and found.st_nlink == 1
    if is_vouched_for or (digest_of(file) == source.digest and signature_of(os.fstat(file.fileno())) == signature):
        return signature
    raise _Stays(CHANGED)
