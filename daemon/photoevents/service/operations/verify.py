"""`verify`: every file against its checksum, the folders against the database, and the database itself.

It changes nothing. What the user has moved or edited is noted; what is missing, stray or damaged is a problem.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from photoevents import system
from photoevents.filing.disk import child
from photoevents.media.facts import Kind
from photoevents.service.activity import Progress
from photoevents.service.events.detector import detector_of, read_track, stored_profile
from photoevents.service.examination import digest_of
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.hand_edits.recognition import recognise
from photoevents.service.library import Library
from photoevents.service.replies import Reply
from photoevents_store.files import File

_DAMAGED = "its bytes have changed without an edit. Restore it from a backup, or delete it and `import --again`"
_AT_ONCE = 1000


def verify(library: Library) -> Reply:
    store, root = library.store, library.location.root
    problems = [_finding("database", library.location.database, damage) for damage in store.damage()]
    differences = compare_folders(library, [".", *(folder.path for folder in store.folders.all())])
    edits = recognise(library, differences)
    problems += [_finding("unreadable", folder, reason) for folder, reason in differences.unreadable.items()]
    for file in edits.gone:
        seen = differences.missing.get(file.id) or differences.changed[file.id]
        problems.append(_finding("missing", seen.path, "it is no longer in the library"))
    problems += [_finding("damaged", seen.path, _DAMAGED) for _, seen in edits.damaged]
    strays = [seen for seen, examined in edits.new if examined.facts.kind != Kind.SIDECAR]
    problems += [_finding("stray", seen.path, "it isn't indexed yet; `import` or `run` does that") for seen in strays]
    notes = [_finding("edited", seen.path, "it has been edited") for _, seen, _ in edits.edited]
    moved = {file.id: seen.path for file, seen in edits.moved}
    notes += [
        _finding("moved", moved[file], f"it was {seen.path}")
        for file, seen in differences.missing.items()
        if file in moved
    ]
    judged = (differences.missing.keys() | differences.changed.keys()) - moved.keys()
    files = [(moved.get(f.id, child(folder, f.name)), f) for folder, f in store.files.present() if f.id not in judged]
    problems += _checksums(library, files)
    problems += _tree(library)
    for finding in problems + notes:
        finding["path"] = os.path.normpath(os.path.join(root, finding["path"]))
    return {"checked": len(files) + len(judged), "problems": problems, "notes": notes}


def _finding(kind: str, path: str, reason: str) -> Reply:
    return {"kind": kind, "path": path, "reason": reason}


def _checksums(library: Library, files: list[tuple[str, File]]) -> Iterator[Reply]:
    def check(some: list[tuple[str, File]]) -> list[Reply]:
        return [finding for path, file in some if (finding := _check(library, path, file))]

    progress = library.activity.progress = Progress("Verifying", len(files))
    remaining, threads = iter(files), os.cpu_count() or 1
    try:
        with ThreadPoolExecutor(threads) as pool:
            while some := list(islice(remaining, _AT_ONCE)):
                library.check_not_stopping()
                for findings in pool.map(check, (some[n::threads] for n in range(threads))):
                    yield from findings
                progress.done += len(some)
    finally:
        library.activity.progress = None


def _check(library: Library, path: str, file: File) -> Reply | None:
    try:
        with open(library.disk.path(path), "rb", buffering=0) as opened:
            system.drop_cache(opened.fileno())
            return None if digest_of(opened) == file.digest else _finding("damaged", path, _DAMAGED)
    except OSError as error:
        return _finding("unreadable", path, error.strerror or "")


def _tree(library: Library) -> Iterator[Reply]:
    store, database = library.store, library.location.database
    detector, profile = detector_of(store, library.settings), stored_profile(store)
    for owner in store.timeline.owners():
        track = read_track(store, owner)
        levels = detector.levels(track.timeline.seconds)
        if profile is None or (levels != track.levels[1:]).any():
            yield _finding("database", database, "its boundary tree differs from a recomputation")
        elif (detector.cut(track.timeline, levels, profile, owner) != track.cuts[1:]).any():
            yield _finding("database", database, "its cuts differ from a recomputation")
    if wrong := store.events.inconsistent():
        yield _finding("database", database, f"{wrong} of its events or photos disagree with each other")
