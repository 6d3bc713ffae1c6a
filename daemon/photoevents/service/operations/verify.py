"""`verify`: every file against its checksum, the folders against the database, and the database itself.

It changes no photo and no event, and remembers the damage that it finds. What the user has moved or edited is noted;
what is missing, stray or damaged is a problem.
"""

import errno
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from msgspec.structs import replace

from photoevents import system
from photoevents.detect.strength import cuts
from photoevents.filing import record
from photoevents.filing.marker import RECORD
from photoevents.media.facts import Kind
from photoevents.media.picture_digest import picture_digest
from photoevents.service.activity import Progress
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.damage import ADVICE, have_read_again
from photoevents.service.events.detector import detector_of, read_track, stored_profile
from photoevents.service.hand_edits.differences import Differences, Seen, compare_folders
from photoevents.service.hand_edits.file_edits import take_damage
from photoevents.service.hand_edits.recognition import Edits, judge_change, recognise
from photoevents.service.library import Library
from photoevents.service.operations.transaction import transact
from photoevents.service.reading.checksums import digest_of
from photoevents.service.reading.examination import examine
from photoevents.service.reading.jobs import Job
from photoevents.service.replies import Reply
from photoevents_store.files import File

_AT_ONCE = 1000


def run_verify(library: Library) -> Reply:
    """Returns how many files were `checked`, the `problems` and the `notes`."""
    store = library.store
    problems = [_finding("database", library.location.database, damage) for damage in store.damage()]
    differences = compare_folders(library, [".", *(folder.path for folder in store.folders.all())])
    edits = recognise(library, differences)
    differences.unreadable |= dict.fromkeys(library.disk.away(), "its disk isn't there")
    checked, first_digests = {*differences.missing, *differences.changed}, []
    for seen, file, found in _read_all(library, _unread_files(library, differences, edits)):
        checked.add(file.id)
        if isinstance(found, OSError):
            _note_fault(differences, edits, seen, file, found)
        elif found.digest != file.digest:
            job = Job(library.disk.path(seen.path), take_incomplete=True)
            judge_change(edits, file, seen, *examine(library.disk, [job]))
        elif found is not file:
            first_digests.append(found)
    library.check()  # or else what can't be read is the disk
    problems += [*_problems(differences, edits), *_database_problems(library)]
    notes = list(_notes(differences, edits))
    if not store.is_unfit():
        if store.record.is_begun() and record.is_damaged(library.disk):
            store.record.begin_again()
            notes.append(_finding("record", RECORD, "it was damaged, and is written anew from the database"))
        transact(library, lambda catalog: _remember(catalog, edits, first_digests))
    for finding in problems + notes:
        finding["path"] = os.path.normpath(os.path.join(library.location.root, finding["path"]))
    return {"checked": len(checked), "problems": problems, "notes": notes}


def _finding(kind: str, path: str, reason: str) -> Reply:
    return {"kind": kind, "path": path, "reason": reason}


def _problems(differences: Differences, edits: Edits) -> Iterator[Reply]:
    for path, reason in differences.unreadable.items():
        yield _finding("unreadable", path, reason)
    for file in edits.gone:
        seen = differences.missing.get(file.id) or differences.changed[file.id]
        yield _finding("missing", seen.path, "it is no longer in the library")
    for _, seen, reason in edits.damaged:
        yield _finding("damaged", seen.path, f"{reason}. {ADVICE}")
    for seen, examined in edits.new:
        if examined.facts.kind != Kind.SIDECAR:
            yield _finding("stray", seen.path, "it isn't indexed yet; `photoevents events` does that")


def _notes(differences: Differences, edits: Edits) -> Iterator[Reply]:
    for _, seen, _ in edits.edited:
        yield _finding("edited", seen.path, "it has been edited")
    for file, seen in edits.moved:
        if before := differences.missing.get(file.id):
            yield _finding("moved", seen.path, f"it was {before.path}")


def _note_fault(differences: Differences, edits: Edits, seen: Seen, file: File, error: OSError) -> None:
    if error.errno == errno.EIO:  # a bad sector, so that an import should replace it
        edits.damaged.append((file, seen, "its disk can't read it"))
    else:
        differences.unreadable[seen.path] = error.strerror or ""


def _remember(catalog: Catalog, edits: Edits, first_digests: list[File]) -> None:
    catalog.files.set_picture_digests(first_digests)
    take_damage(catalog, edits)
    edited = [replace(file, damage=None) for file, _, _ in edits.edited]
    have_read_again(catalog, edited)  # an edit in place changes no folder's time, and perhaps not even the file's


def _unread_files(library: Library, differences: Differences, edits: Edits) -> Iterator[tuple[Seen, File]]:
    """The files that the comparison had no reason to read, each with where it lies now."""
    moved = {file.id: seen for file, seen in edits.moved if file.id in differences.missing}
    judged = (differences.missing.keys() | differences.changed.keys()) - moved.keys()
    return (
        (moved.get(file.id) or Seen(folder, file.name, file.size, file.mtime_ns), file)
        for folder, file in library.store.files.present()
        if file.id not in judged and folder not in differences.unreadable and not library.disk.is_away(folder)
    )


def _read_all(library: Library, files: Iterator[tuple[Seen, File]]) -> Iterator[tuple[Seen, File, File | OSError]]:
    """Each with its row as the disk has it, or the fault of reading it. Only a few are in memory at once."""

    def read(some: list[tuple[Seen, File]]) -> list[tuple[Seen, File, File | OSError]]:
        return [(seen, file, _as_on_disk(library.disk.path(seen.path), file)) for seen, file in some]

    progress, threads = Progress("Verifying", library.store.files.present_count()), os.process_cpu_count() or 1
    with library.activity.showing(progress), ThreadPoolExecutor(threads) as pool:
        while some := list(islice(files, _AT_ONCE)):
            library.check_not_stopping()
            for found in pool.map(read, (some[n::threads] for n in range(threads))):
                yield from found
            progress.done += len(some)


def _as_on_disk(path: str, file: File) -> File | OSError:
    """A file of format 1 gets its picture's digest here, so that later edits can be told from damage."""
    try:
        with open(path, "rb", buffering=0) as opened:
            system.drop_cache(opened.fileno())
            if (digest := digest_of(opened)) != file.digest:
                return replace(file, digest=digest)
        if file.picture_digest is None and file.kind != Kind.SIDECAR and (first := picture_digest(path)):
            return replace(file, picture_digest=first)
    except OSError as error:
        return error
    return file


def _database_problems(library: Library) -> Iterator[Reply]:
    """Where what was computed bit by bit, as photos arrived, differs from a computation in one go."""
    store, database = library.store, library.location.database
    detector, profile = detector_of(store, library.settings), stored_profile(store)
    for owner in store.timeline.owners():
        track = read_track(store, owner)
        levels = detector.levels(track.timeline.seconds)
        if profile is None or (levels != track.levels[1:]).any():
            yield _finding("database", database, "its boundary tree differs from a recomputation")
            continue
        strengths = detector.gaps(track.timeline, levels, profile, owner).strength
        expected_cuts = cuts(track.strengths, detector.granularity)
        if (strengths != track.strengths[1:]).any() or (expected_cuts != track.cuts).any():
            yield _finding("database", database, "its cuts differ from a recomputation")
    if wrong := store.events.inconsistent():
        yield _finding("database", database, f"{wrong} of its events or photos disagree with each other")
