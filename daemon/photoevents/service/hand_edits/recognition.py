"""What the differences between the folders and the database are: moves, edits, deletions or new files."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from photoevents.media.facts import Facts, Kind, TimeSource
from photoevents.service.activity import Progress
from photoevents.service.catalog.damage import CHANGED
from photoevents.service.examination import Examined, Job, Outcome, same_time
from photoevents.service.hand_edits.differences import Differences, Seen
from photoevents.service.library import Library
from photoevents.service.workers import Workers
from photoevents_store.files import NEVER_PLACED, File, State

_WORTH_A_BAR = 200
_FEW_TOUCHED = 3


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
    edits = Edits()
    files = {file.id: file for file in library.store.files.get([*differences.missing, *differences.changed])}
    missing, unknown = _match_unread(edits, [files[file] for file in differences.missing], differences.unknown)
    examined = _read(library, [*differences.changed.values(), *unknown])
    known = library.store.files.with_digests(examined[seen].digest for seen in differences.changed.values())
    touched = sum(examined[seen].digest == files[file].digest for file, seen in differences.changed.items())
    edits.times_are_lost = touched > max(len(differences.changed) - touched, _FEW_TOUCHED)
    for file_id, seen in differences.changed.items():
        file, now = files[file_id], examined[seen]
        others = [other for other in known.get(now.digest, ()) if other.digest == now.digest]
        # Sidecars are often alike, so equal bytes say nothing about where one came from.
        if now.digest != file.digest and any(o.state == State.PRESENT and o.kind != Kind.SIDECAR for o in others):
            missing.append(file)  # another photo was moved over it
            unknown.append(seen)
        else:
            judge_change(edits, file, seen, now)
    _match_by_content(edits, missing, [(seen, examined[seen]) for seen in unknown])
    _match_changed(edits)
    return edits


def _match_by_content(edits: Edits, missing: list[File], unknown: list[tuple[Seen, Examined]]) -> None:
    by_digest: dict[bytes, list[File]] = {}
    for file in missing:
        by_digest.setdefault(file.digest, []).append(file)
    for seen, now in unknown:
        if same := by_digest.get(now.digest):
            # Many sidecars are alike, so prefer the one of the same name.
            same.sort(key=lambda file: (file.name == seen.name, file.photo is not None))
            judge_change(edits, same.pop(), seen, now)
        elif now.outcome == Outcome.READ:
            edits.new.append((seen, now))
        elif now.outcome != Outcome.IGNORED:
            edits.busy_folders.add(seen.folder)
    edits.gone += [file for same in by_digest.values() for file in same]


def _match_changed(edits: Edits) -> None:
    """A file that was changed and moved has its picture or its capture time still. Or it has its name, and the same
    two folders as a file that was only moved.
    """
    ways = {(file.folder, seen.folder) for file, seen in edits.moved}
    gone = {file.id: file for file in edits.gone}
    by_trait = defaultdict(list)
    for file in edits.gone:
        for trait in _traits(file.name, file.picture_digest, file):
            by_trait[trait].append(file)
    unmatched, edits.new = edits.new, []
    # A namesake is likelier than another frame of the same second.
    for seen, now in sorted(unmatched, key=lambda pair: pair[0].name not in by_trait):
        traits = _traits(seen.name, now.picture_digest, now.facts)
        alike = [file for trait in traits for file in by_trait.get(trait, ()) if file.id in gone]
        likely = [file for file in alike if same_shot(file, now)] or [
            file for file in alike if (file.folder, seen.folder) in ways and not _other_shot(file, now)
        ]
        if likely and likely[0].size != NEVER_PLACED:
            judge_change(edits, gone.pop(likely[0].id), seen, now)
        else:
            edits.new.append((seen, now))
    edits.gone = list(gone.values())


def _traits(name: str, picture_digest: bytes | None, said: File | Facts) -> list[Hashable]:
    """What an edit may leave as it is, the most telling first."""
    moment = (said.kind, said.camera, said.seconds) if said.camera and said.time_source == TimeSource.METADATA else None
    return [trait for trait in (picture_digest, name, moment) if trait]


def same_shot(file: File, now: Examined) -> bool:
    """Whether they hold the same picture, or the same camera is said to have taken both in the same second."""
    facts = now.facts
    if file.picture_digest and file.picture_digest == now.picture_digest:
        return True
    return facts.time_source == TimeSource.METADATA and (file.seconds, file.camera) == (facts.seconds, facts.camera)


def _other_shot(file: File, now: Examined) -> bool:
    return now.facts.time_source == TimeSource.METADATA == file.time_source and not same_shot(file, now)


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
    activity, examined = library.activity, {}
    outer = activity.progress
    progress = Progress("Indexing", len(jobs))
    try:
        activity.progress = progress if len(jobs) > _WORTH_A_BAR else outer
        with Workers(library.disk) as workers:
            for seen, result in zip(files, workers.start(jobs), strict=True):
                examined[seen] = result
                progress.done += 1
                library.check_not_stopping()
    finally:
        activity.progress = outer
    return examined


def judge_change(edits: Edits, file: File, seen: Seen, now: Examined) -> None:
    """Add a known file that has been read again to the edits of its kind."""
    if now.outcome in (Outcome.BUSY, Outcome.GONE):
        edits.busy_folders.add(seen.folder)
    elif now.digest == file.digest:
        edits.moved.append((file, seen))
        edits.mended += [file] if file.damage is not None else []
    elif damage := damage_of(file, now, times_are_lost=edits.times_are_lost):
        edits.damaged.append((file, seen, damage))
    elif file.size == NEVER_PLACED:
        edits.gone.append(file)
    else:
        edits.edited.append((file, seen, now))


def damage_of(file: File, now: Examined, *, times_are_lost: bool = False) -> str | None:
    """What is wrong with a file that has other bytes than it had. None if it has been edited.

    A whole file with the same picture is an edit, whatever its time. Any other change under the old time is damage.
    Where the time says nothing, the old size stands in for it.
    """
    if now.outcome != Outcome.READ or now.reason:
        return now.reason or CHANGED
    if file.picture_digest and not now.picture_digest and now.size < file.size:
        return "it ends before its picture does"
    is_metadata_edit = file.picture_digest == now.picture_digest if file.picture_digest else _seems_edited(file, now)
    time_says_nothing = times_are_lost or bool(file.damage)
    is_untouched = same_time(file.mtime_ns, now.mtime_ns) or (time_says_nothing and now.size == file.size)
    return CHANGED if is_untouched and not is_metadata_edit else None


def _seems_edited(file: File, now: Examined) -> bool:
    """Where the picture's digest isn't known. A fault of the disk makes no file longer, nor shorter and yet whole."""
    if now.size == file.size:
        return file.kind in (Kind.IMAGE, Kind.RAW) and now.facts.camera == file.camera and _other_shot(file, now)
    return now.size > file.size or file.kind == Kind.SIDECAR or now.picture_digest is not None
