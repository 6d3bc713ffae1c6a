"""What the differences between the folders and the database are: moves, edits, deletions or new files."""

from collections import Counter
from dataclasses import dataclass, field

from photoevents.media.facts import Kind, TimeSource
from photoevents.service.activity import Progress
from photoevents.service.examination import Examined, Job, Outcome, same_time
from photoevents.service.hand_edits.differences import Differences, Seen
from photoevents.service.library import Library
from photoevents.service.workers import Workers
from photoevents_store.files import NEVER_PLACED, File, State

_WORTH_A_BAR = 200


@dataclass
class Edits:
    moved: list[tuple[File, Seen]] = field(default_factory=list)  # or only touched
    edited: list[tuple[File, Seen, Examined]] = field(default_factory=list)
    damaged: list[tuple[File, Seen]] = field(default_factory=list)
    gone: list[File] = field(default_factory=list)
    new: list[tuple[Seen, Examined]] = field(default_factory=list)
    busy_folders: set[str] = field(default_factory=set)  # those with a file that is still being written

    def whereabouts(self) -> list[tuple[File, Seen]]:
        """Each known file that has been seen to differ, with where it lies now."""
        return [*self.moved, *self.damaged, *((file, seen) for file, seen, _ in self.edited)]


def recognise(library: Library, differences: Differences) -> Edits:
    edits = Edits()
    files = {file.id: file for file in library.store.files.get([*differences.missing, *differences.changed])}
    missing, unknown = _match_unread(edits, [files[file] for file in differences.missing], differences.unknown)
    examined = _read(library, [*differences.changed.values(), *unknown])
    known = library.store.files.with_digests(examined[seen].digest for seen in differences.changed.values())
    for file_id, seen in differences.changed.items():
        file, now = files[file_id], examined[seen]
        others = [other for other in known.get(now.digest, ()) if other.digest == now.digest]
        # Sidecars are often alike, so equal bytes say nothing about where one came from.
        if now.digest != file.digest and any(o.state == State.PRESENT and o.kind != Kind.SIDECAR for o in others):
            missing.append(file)  # another photo was moved over it
            unknown.append(seen)
        else:
            _judge_change(edits, file, seen, now)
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
            edits.moved.append((same.pop(), seen))
        elif now.outcome == Outcome.READ:
            edits.new.append((seen, now))
        elif now.outcome != Outcome.IGNORED:
            edits.busy_folders.add(seen.folder)
    edits.gone += [file for same in by_digest.values() for file in same]


def _match_changed(edits: Edits) -> None:
    """A file that was changed and moved has its name still, and either its capture time or the same two folders as
    a file that was only moved.
    """
    ways = {(file.folder, seen.folder) for file, seen in edits.moved}
    gone: dict[str, list[File]] = {}
    for file in edits.gone:
        gone.setdefault(file.name, []).append(file)
    unmatched, edits.new, edits.gone = edits.new, [], []
    for seen, now in unmatched:
        namesakes = gone.get(seen.name, [])
        likely = [f for f in namesakes if same_shot(f, now)] or [
            file for file in namesakes if (file.folder, seen.folder) in ways and not _other_shot(file, now)
        ]
        if likely and likely[0].size != NEVER_PLACED:
            namesakes.remove(likely[0])
            _judge_change(edits, likely[0], seen, now)
        else:
            edits.new.append((seen, now))
    edits.gone = [file for namesakes in gone.values() for file in namesakes]


def same_shot(file: File, now: Examined) -> bool:
    """Whether the same camera is said to have taken both in the same second."""
    facts = now.facts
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
    undated = library.templates.undated()
    jobs = [Job(library.disk.path(f.path), take_incomplete=True, trust_mtime=f.folder != undated) for f in files]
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


def _judge_change(edits: Edits, file: File, seen: Seen, now: Examined) -> None:
    """New bytes with a new modification time are an edit. With the old time, or cut off, they are damage."""
    if now.outcome in (Outcome.BUSY, Outcome.GONE):
        edits.busy_folders.add(seen.folder)
    elif now.digest == file.digest:
        edits.moved.append((file, seen))
    elif now.outcome != Outcome.READ or now.reason or same_time(file.mtime_ns, seen.mtime_ns):
        edits.damaged.append((file, seen))
    elif file.size == NEVER_PLACED:
        edits.gone.append(file)
    else:
        edits.edited.append((file, seen, now))
