"""What the differences between the folders and the database are: moves, edits, deletions or new files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import chain

from photoevents.media.facts import Facts, Kind, TimeSource
from photoevents.service.activity import Progress
from photoevents.service.hand_edits.changed_bytes import damage_of, other_shot, same_shot
from photoevents.service.hand_edits.differences import Differences, Seen
from photoevents.service.library import Library
from photoevents.service.reading.jobs import Examined, Job, Outcome
from photoevents.service.reading.workers import Workers
from photoevents_store import Store
from photoevents_store.files import NEVER_PLACED, File, State

_WORTH_A_BAR = 200  # files to read
_FEW_TOUCHED = 3  # more files than this with new times and old bytes suggest a copy of the library


@dataclass
class Edits:
    moved: list[tuple[File, Seen]] = field(default_factory=list)  # or only touched
    edited: list[tuple[File, Seen, Examined]] = field(default_factory=list)
    damaged: list[tuple[File, Seen, str]] = field(default_factory=list)  # with what is wrong
    mended: list[File] = field(default_factory=list)  # those of the moved that were damaged, and are whole again
    gone: list[File] = field(default_factory=list)
    new: list[tuple[Seen, Examined]] = field(default_factory=list)
    busy_folders: set[str] = field(default_factory=set)  # those with a file that is still being written
    times_are_lost: bool = False  # as after a copy that gave every file a new modification time

    def whereabouts(self) -> list[tuple[File, Seen]]:
        """Each known file that has been seen to differ, with where it lies now."""
        return [*self.moved, *((file, seen) for file, seen, _ in (*self.damaged, *self.edited))]


def recognise(library: Library, differences: Differences) -> Edits:
    """Match the files that have gone with those that have come, by the cheapest sign first. It changes no row."""
    edits = Edits()
    files = {file.id: file for file in library.store.files.get([*differences.missing, *differences.changed])}
    missing, unknown = _match_unread(edits, [files[file] for file in differences.missing], differences.unknown)
    examined = _read(library, [*differences.changed.values(), *unknown])
    held = _held_digests(library.store, (examined[seen].digest for seen in differences.changed.values()))
    touched = sum(examined[seen].digest == files[file].digest for file, seen in differences.changed.items())
    edits.times_are_lost = touched > max(len(differences.changed) - touched, _FEW_TOUCHED)
    for file_id, seen in differences.changed.items():
        file, now = files[file_id], examined[seen]
        if now.digest != file.digest and now.digest in held:
            missing.append(file)  # another photo was moved over it
            unknown.append(seen)
        else:
            judge_change(edits, file, seen, now)
    _match_by_content(edits, missing, [(seen, examined[seen]) for seen in unknown])
    _match_changed(edits)
    return edits


def _held_digests(store: Store, digests: Iterable[bytes]) -> set[bytes]:
    """Those that a present file has. Sidecars are often alike, so their bytes say nothing about where one came from."""
    return {
        digest
        for digest, files in store.files.with_digests(digests).items()
        if any(file.digest == digest and file.state == State.PRESENT and file.kind != Kind.SIDECAR for file in files)
    }


def _match_by_content(edits: Edits, missing: list[File], unknown: list[tuple[Seen, Examined]]) -> None:
    """A file with a missing one's bytes is that one. Many sidecars are alike, so namesakes are paired first."""
    missing, unknown = _pair(edits, missing, unknown, key=lambda digest, name: (digest, name))
    missing, unknown = _pair(edits, missing, unknown, key=lambda digest, name: digest)
    edits.gone += missing
    for seen, now in unknown:
        if now.outcome == Outcome.READ:
            edits.new.append((seen, now))
        elif now.outcome != Outcome.IGNORED:
            edits.busy_folders.add(seen.folder)


def _pair(
    edits: Edits, missing: list[File], unknown: list[tuple[Seen, Examined]], *, key: Callable[[bytes, str], Hashable]
) -> tuple[list[File], list[tuple[Seen, Examined]]]:
    """Match those with the same `key` of digest and name, a photo's file before a spare copy. Returns the rest."""
    by_key, unmatched = defaultdict(list), []
    for file in sorted(missing, key=lambda file: file.photo is not None):
        by_key[key(file.digest, file.name)].append(file)
    for seen, now in unknown:
        if same := by_key.get(key(now.digest, seen.name)):
            judge_change(edits, same.pop(), seen, now)
        else:
            unmatched.append((seen, now))
    return [file for same in by_key.values() for file in same], unmatched


def _match_changed(edits: Edits) -> None:
    """Match the files that were both changed and moved.

    Such a file has its picture or its capture time still. Or it has its name, and the same two folders as a file
    that was only moved.
    """
    came_from = defaultdict(set)  # by folder, those that files were moved to it from
    for file, seen in edits.moved:
        came_from[seen.folder].add(file.folder)
    gone = {file.id: file for file in edits.gone}
    by_trait = defaultdict(list)
    by_name: defaultdict[str, dict[int | None, File]] = defaultdict(dict)  # and then by folder
    for file in edits.gone:
        by_name[file.name][file.folder] = file
        for trait in _traits(file.name, file.picture_digest, file):
            by_trait[trait].append(file)

    unmatched, edits.new = edits.new, []
    # A namesake is likelier than another frame of the same second.
    for seen, now in sorted(unmatched, key=lambda pair: pair[0].name not in by_name):
        alike = (file for trait in _traits(seen.name, now.picture_digest, now.facts) for file in by_trait[trait])
        namesakes = by_name.get(seen.name, {})
        folders = sorted(filter(None, namesakes.keys() & came_from[seen.folder]))
        same = (file for file in alike if same_shot(file, now))
        taken_along = (namesakes[folder] for folder in folders if not other_shot(namesakes[folder], now))
        former = next((file for file in chain(same, taken_along) if file.id in gone), None)
        if former and former.size != NEVER_PLACED:
            judge_change(edits, gone.pop(former.id), seen, now)
        else:
            edits.new.append((seen, now))
    edits.gone = list(gone.values())


def _traits(name: str, picture_digest: bytes | None, said: File | Facts) -> list[Hashable]:
    """What an edit may leave as it is, the most telling first."""
    moment = (said.kind, said.camera, said.seconds) if said.camera and said.time_source == TimeSource.METADATA else None
    named_moment = None if said.seconds is None else (name, said.seconds)
    return [trait for trait in (picture_digest, named_moment, moment) if trait]


def _match_unread(edits: Edits, missing: list[File], unknown: list[Seen]) -> tuple[list[File], list[Seen]]:
    """A file whose name, size and time are its alone has been moved, and needn't be read. Returns the rest."""
    files = {(file.name, file.size, file.mtime_ns): file for file in missing}
    counts = Counter((file.name, file.size, file.mtime_ns) for file in missing)
    counts.update(seen.looks for seen in unknown)
    matched = {seen: files[seen.looks] for seen in unknown if seen.looks in files and counts[seen.looks] == 2}
    edits.moved += [(file, seen) for seen, file in matched.items()]
    placed = {file.id for file in matched.values()}
    return [file for file in missing if file.id not in placed], [seen for seen in unknown if seen not in matched]


def _read(library: Library, files: list[Seen]) -> dict[Seen, Examined]:
    # A file in Undated had a modification time that we didn't trust when we filed it, and its copy has the same.
    undated = set(filter(library.templates.is_undated, {seen.folder for seen in files}))
    jobs = [Job(library.disk.path(f.path), take_incomplete=True, trust_mtime=f.folder not in undated) for f in files]
    progress, examined = Progress("Indexing", len(jobs)), {}
    shown = library.activity.showing(progress) if len(jobs) > _WORTH_A_BAR else nullcontext()
    with shown, Workers(library.disk) as workers:
        for seen, result in zip(files, workers.start(jobs), strict=True):
            examined[seen] = result
            progress.done += 1
            library.check_not_stopping()
    return examined


def judge_change(edits: Edits, file: File, seen: Seen, now: Examined) -> None:
    """Add a known file that has been read again to the edits of its kind."""
    if now.outcome in (Outcome.BUSY, Outcome.GONE):
        edits.busy_folders.add(seen.folder)
    elif now.digest == file.digest:
        edits.moved.append((file, seen))
        if file.damage is not None:
            edits.mended.append(file)
    elif damage := damage_of(file, now, times_are_lost=edits.times_are_lost):
        edits.damaged.append((file, seen, damage))
    elif file.size == NEVER_PLACED:
        edits.gone.append(file)
    else:
        edits.edited.append((file, seen, now))
