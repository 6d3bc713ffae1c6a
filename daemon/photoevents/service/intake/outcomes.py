"""One round of read files goes into the database, and each gets its outcome."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from photoevents.filing.disk import Disk, child
from photoevents.filing.marker import INCOMING
from photoevents.media.companions import Member
from photoevents.media.facts import Kind
from photoevents.service.catalog.admission import Arrival, Fate, Neighbour, admit, claim, fate_of
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import file_row
from photoevents.service.examination import Examined, Outcome, signature_of
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.summary import Summary
from photoevents_store import Store
from photoevents_store.files import File
from photoevents_store.sources import Removal, SourceFile, Verdict

_ONE_ARRIVAL_SECONDS = 60  # what reaches a watched inbox without a longer pause is undone together
DAMAGED = "the library's copy of it is damaged; keep this file, and run `photoevents verify`"
_ORPHAN = "it is a sidecar, and its photo isn't here"
_VERDICTS = {Outcome.IGNORED: Verdict.IGNORED, Outcome.INCOMPLETE: Verdict.INCOMPLETE}


@dataclass
class Stored:
    summary: Summary
    source_files: list[SourceFile] = field(default_factory=list)  # still to be saved
    new_files: set[int] = field(default_factory=set)
    used_copies: set[str | None] = field(default_factory=set)
    duplicates: list[tuple[Candidate, File]] = field(default_factory=list)
    again: list[Candidate] = field(default_factory=list)  # they turn out to need copying


def store_round(
    catalog: Catalog, candidates: list[Candidate], rules: Rules, *, action: int | None, now: float
) -> Stored:
    """`action` is that of the import's earlier rounds."""
    round_ = _Round(catalog, candidates, rules, Stored(Summary(action=action)), now)
    round_.take_known([(c, c.known) for c in candidates if c.known])
    round_.take_read([(c, c.examined) for c in candidates if c.examined and c.examined.outcome == Outcome.READ])
    for candidate in candidates:
        if candidate.examined and candidate.examined.outcome != Outcome.READ:
            round_.take_unread(candidate, candidate.examined)
    return round_.stored


def check_copies(store: Store, disk: Disk, stored: Stored) -> set[str]:
    """A duplicate is only safe if the library's copy is still there. Returns the folders where one has changed."""
    folders, suspects = store.folders.paths(file.folder for _, file in stored.duplicates), set()
    for candidate, file in stored.duplicates:
        if (folder := folders[file.folder]) != INCOMING:
            try:
                copy = os.stat(disk.path(child(folder, file.name)))
                size, mtime_ns = copy.st_size, copy.st_mtime_ns
            except OSError:
                size = mtime_ns = -2
            if (size, mtime_ns) != (file.size, file.mtime_ns):
                suspects.add(folder)
            if size != file.size:
                stored.summary.counts[Fate.DUPLICATE] -= 1
                stored.summary.problem("failed", candidate.path, DAMAGED)
                stored.source_files = [row for row in stored.source_files if row.file != file.id]
    return suspects


class _Round:
    def __init__(self, catalog: Catalog, candidates: list[Candidate], rules: Rules, stored: Stored, now: float) -> None:
        self.catalog, self.store, self.rules, self.stored = catalog, catalog.store, rules, stored
        self.summary, self.rows, self.now = stored.summary, stored.source_files, now
        self.origins = {folder: self.store.sources.origin_id(folder) for folder in {c.folder for c in candidates}}

    def take_known(self, known: list[tuple[Candidate, SourceFile]]) -> None:
        files = self.store.files.by_id(row.file for _, row in known)
        claims = defaultdict(set)
        for candidate, row in known:
            if row.verdict != Verdict.KNOWN:
                self._count_unfiled(candidate, row)
                continue
            fate, file = fate_of(row.digest or b"", [files[row.file]], self.rules.retake)
            if file is None:
                self.stored.again.append(replace(candidate, known=None, must_copy=True))
                continue
            self._count(candidate, fate, file)
            if fate != Fate.DELETED and file.photo and file.kind != Kind.SIDECAR:
                claims[candidate.source.owner].add(file.photo)
            if removal := _removal(candidate, fate):
                self.rows.append(row._replace(removal=removal))
        for owner, photos in sorted(claims.items()):
            claim(self.catalog, photos, owner)

    def take_read(self, read: list[tuple[Candidate, Examined]]) -> None:
        read = list(self._with_copies(read))
        if not read:
            return
        action, incoming = self._action(), self.store.folders.id_of(INCOMING)
        arrivals = []
        for candidate, examined in read:
            origin, name = self.origins[candidate.folder], candidate.name
            # A dry run makes no copy, and shows the source's path in its place.
            staged = os.path.basename(candidate.staged) if candidate.staged else candidate.path
            file = file_row(
                examined, name, candidate.key, origin=origin, folder=incoming, stored_as=staged, action=action
            )
            arrivals.append(Arrival(file, Member(name, examined.facts, origin), candidate.source.owner))
        fates = admit(self.catalog, arrivals, self._neighbours(arrivals), retake=self.rules.retake)
        for (candidate, examined), (fate, stands_for) in zip(read, fates, strict=True):
            self._take_fate(candidate, examined, fate, stands_for)
        if self.stored.new_files:
            self._record(action)

    def _with_copies(self, read: list[tuple[Candidate, Examined]]) -> Iterator[tuple[Candidate, Examined]]:
        """Leave out what was taken for a duplicate and not copied, unless it is one."""
        uncopied = {examined.digest for candidate, examined in read if candidate.staged and not examined.copied}
        known = self.store.files.with_digests(uncopied)
        for candidate, examined in read:
            if candidate.staged and not examined.copied:
                fate, _ = fate_of(examined.digest, known.get(examined.digest, ()), self.rules.retake)
                if fate == Fate.NEW or examined.facts.kind == Kind.SIDECAR:
                    self.stored.again.append(replace(candidate, examined=None, must_copy=True))
                    continue
            yield candidate, examined

    def _neighbours(self, arrivals: list[Arrival]) -> list[Neighbour]:
        """What came earlier from the same folders, unless another file has since taken its name."""
        keys = defaultdict(set)
        for arrival in arrivals:
            keys[arrival.file.origin].add(arrival.file.companion_key)
        rows = [
            row
            for folder, origin in self.origins.items()
            for row in self.store.sources.with_keys(origin, keys[origin])
            if row.file and not _is_replaced(folder, row)
        ]
        files = self.store.files.by_id(row.file for row in rows)
        return [Neighbour(s.origin, s.companion_key, s.name, files[s.file]) for s in rows]

    def _take_fate(self, candidate: Candidate, examined: Examined, fate: Fate, file: File | None) -> None:
        if file is None:
            self.rows.append(self._row(candidate, examined, Verdict.ORPHAN, reason=_ORPHAN))
            self._count_unfiled(candidate, self.rows[-1])
            return
        self.rows.append(self._row(candidate, examined, Verdict.KNOWN, file=file.id, removal=_removal(candidate, fate)))
        self._count(candidate, fate, file)
        if fate == Fate.NEW:
            self.stored.new_files.add(file.id)
            self.stored.used_copies.add(candidate.staged)
            if candidate.mode == "link" and examined.copied and not examined.linked:
                self.summary.note("Some files were copied, because they can't be hard-linked into the library.")
            if examined.time_refused:
                self.summary.note("The library's disk refuses to keep the files' modification times.")

    def take_unread(self, candidate: Candidate, examined: Examined) -> None:
        verdict = _VERDICTS.get(examined.outcome, Verdict.FAILED)
        reason = None if verdict == Verdict.IGNORED else examined.reason
        row = self._row(candidate, examined, verdict, reason=reason)
        if examined.outcome == Outcome.NO_ROOM:
            return
        if examined.outcome == Outcome.BUSY and self.rules.watching:
            self.summary.busy.append(candidate)
            if not examined.stalled:
                return
        if examined.outcome == Outcome.GONE:
            self.store.sources.forget([row])
            if self.rules.watching:
                return
        else:
            self.rows.append(row)
        self._count_unfiled(candidate, row, busy=examined.outcome == Outcome.BUSY)

    def _row(self, candidate: Candidate, examined: Examined, verdict: Verdict, **outcome: Any) -> SourceFile:
        return SourceFile(
            origin=self.origins[candidate.folder],
            companion_key=candidate.key,
            name=candidate.name,
            signature=examined.signature,
            digest=examined.digest or None,
            verdict=verdict,
            **outcome,
        )

    def _count(self, candidate: Candidate, fate: Fate, file: File) -> None:
        self.summary.counts[fate] += 1
        if fate == Fate.DUPLICATE:
            self.stored.duplicates.append((candidate, file))

    def _count_unfiled(self, candidate: Candidate, row: SourceFile, *, busy: bool = False) -> None:
        if row.reason is None:
            self.summary.counts["ignored"] += 1
        else:
            failed = row.verdict == Verdict.FAILED and not busy
            self.summary.problem("failed" if failed else "held", candidate.path, row.reason)

    def _action(self) -> int:
        """The import that these files belong to, for `undo`."""
        last = self.store.history.last()
        if last and self.rules.watching and last.kind == "arrival":
            ongoing = self.now - last.at < _ONE_ARRIVAL_SECONDS
            return last.id if ongoing else self.store.history.next_id()
        return self.summary.action or self.store.history.next_id()

    def _record(self, action: int) -> None:
        history, now = self.store.history, self.now
        if action == history.next_id():
            history.begin("arrival" if self.rules.watching else "import", now)
        else:
            history.extend(action, now)
        self.summary.action = action


def _is_replaced(folder: str, row: SourceFile) -> bool:
    try:
        return signature_of(os.lstat(os.path.join(folder, row.name))) != row.signature
    except OSError:
        return False


def _removal(candidate: Candidate, fate: Fate) -> Removal:
    if candidate.mode != "move":
        return Removal.NO
    return Removal.DUE if fate in (Fate.NEW, Fate.DUPLICATE) else Removal.REFUSED
