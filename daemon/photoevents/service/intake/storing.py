"""One round of read files goes into the database, and each gets its outcome."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from photoevents.filing.disk import child
from photoevents.filing.marker import INCOMING
from photoevents.media.companions import Member
from photoevents.media.facts import Kind
from photoevents.service.batch import Batch
from photoevents.service.intake.admitting import Arrival, Fate, Neighbour, admit, claim, fate_of, file_from
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.examining import Examined, Outcome, signature_of
from photoevents.service.intake.releasing import DAMAGED
from photoevents.service.intake.summary import Summary
from photoevents_store.files import File
from photoevents_store.sources import Removal, Source, Verdict

_ONE_ARRIVAL_SECONDS = 60  # what reaches a watched inbox without a longer pause is undone together
_ORPHAN = "it is a sidecar, and its photo isn't here"
_VERDICTS = {Outcome.IGNORED: Verdict.IGNORED, Outcome.INCOMPLETE: Verdict.INCOMPLETE}


@dataclass
class Stored:
    action: int | None
    summary: Summary = field(default_factory=Summary)
    new_files: set[int] = field(default_factory=set)
    used_copies: set[str | None] = field(default_factory=set)
    busy: list[Candidate] = field(default_factory=list)
    again: list[Candidate] = field(default_factory=list)


def store_round(batch: Batch, candidates: list[Candidate], rules: Rules, action: int | None, reselect: bool) -> Stored:
    batch.reselect = reselect
    round_ = _Round(batch, candidates, rules, Stored(action))
    round_.take_known([(c, c.known) for c in candidates if c.known])
    round_.take_read([(c, c.examined) for c in candidates if c.examined and c.examined.outcome == Outcome.READ])
    for candidate in candidates:
        if candidate.examined and candidate.examined.outcome != Outcome.READ:
            round_.take_unread(candidate, candidate.examined)
    round_.check_copies()
    batch.store.sources.save(round_.sources)
    return round_.stored


class _Round:
    def __init__(self, batch: Batch, candidates: list[Candidate], rules: Rules, stored: Stored) -> None:
        self.batch, self.store, self.rules, self.stored = batch, batch.store, rules, stored
        self.summary = stored.summary
        self.origins = {folder: self.store.sources.origin_id(folder) for folder in {c.folder for c in candidates}}
        self.sources: list[Source] = []
        self.duplicates: list[tuple[Candidate, File]] = []

    def take_known(self, known: list[tuple[Candidate, Source]]) -> None:
        files = {file.id: file for file in self.store.files.get({source.file for _, source in known})}
        claims = defaultdict(set)
        for candidate, source in known:
            if source.verdict != Verdict.KNOWN:
                self._count_unfiled(candidate, source)
                continue
            fate, file = fate_of(source.digest or b"", [files[source.file or 0]], self.rules.retake)
            if file is None:
                self.stored.again.append(replace(candidate, known=None, must_copy=True))
                continue
            self._count(candidate, fate, file)
            if fate != Fate.DELETED and file.photo and file.kind != Kind.SIDECAR:
                claims[candidate.origin.owner].add(file.photo)
            if removal := _removal(candidate, fate):
                self.sources.append(source._replace(removal=removal))
        for owner, photos in sorted(claims.items()):
            claim(self.batch, photos, owner)

    def take_read(self, read: list[tuple[Candidate, Examined]]) -> None:
        read = list(self._with_copies(read))
        if not read:
            return
        action, incoming = self._action(), self.store.folders.id_of(INCOMING)
        arrivals = []
        for candidate, examined in read:
            origin, name = self.origins[candidate.folder], candidate.name
            # A rehearsal makes no copy, and shows the source's path in its place.
            staged = os.path.basename(candidate.staged) if candidate.staged else candidate.path
            file = file_from(examined, name, candidate.key, origin, incoming, staged, action)
            arrivals.append(Arrival(file, Member(name, examined.facts, origin), candidate.origin.owner))
        fates = admit(self.batch, arrivals, self._neighbours(arrivals), retake=self.rules.retake)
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
        sources = [
            source
            for folder, origin in self.origins.items()
            for source in self.store.sources.with_keys(origin, keys[origin])
            if source.file and not _is_replaced(folder, source)
        ]
        files = {file.id: file for file in self.store.files.get({source.file for source in sources})}
        return [Neighbour(s.origin, s.companion_key, s.name, files[s.file or 0]) for s in sources]

    def _take_fate(self, candidate: Candidate, examined: Examined, fate: Fate, file: File | None) -> None:
        where = self.origins[candidate.folder], candidate.key, candidate.name, examined.signature
        if file is None:
            self.sources.append(Source(*where, Verdict.ORPHAN, reason=_ORPHAN))
            self._count_unfiled(candidate, self.sources[-1])
            return
        self.sources.append(Source(*where, 0, file.id, examined.digest, None, _removal(candidate, fate)))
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
        where = self.origins[candidate.folder], candidate.key, candidate.name, examined.signature
        source = Source(*where, verdict, reason=reason)
        if examined.outcome == Outcome.NO_ROOM:
            return
        if examined.outcome == Outcome.BUSY and self.rules.watching:
            self.stored.busy.append(candidate)
            if not examined.stalled:
                return
        if examined.outcome == Outcome.GONE:
            self.store.sources.forget([source])
            if self.rules.watching:
                return
        else:
            self.sources.append(source)
        self._count_unfiled(candidate, source, busy=examined.outcome == Outcome.BUSY)

    def _count(self, candidate: Candidate, fate: Fate, file: File) -> None:
        self.summary.counts[fate] += 1
        if fate == Fate.DUPLICATE:
            self.duplicates.append((candidate, file))

    def _count_unfiled(self, candidate: Candidate, source: Source, *, busy: bool = False) -> None:
        if source.reason is None:
            self.summary.counts["ignored"] += 1
        else:
            failed = source.verdict == Verdict.FAILED and not busy
            self.summary.problem("failed" if failed else "held", candidate.path, source.reason)

    def check_copies(self) -> None:
        """A duplicate is only safe if the library's copy is still there."""
        library = self.batch.library
        folders = self.store.folders.paths(file.folder for _, file in self.duplicates)
        suspects = set()
        for candidate, file in () if library.rehearsing else self.duplicates:
            if (folder := folders[file.folder or 0]) != INCOMING:
                try:
                    found = os.stat(library.disk.path(child(folder, file.name)))
                    size, mtime_ns = found.st_size, found.st_mtime_ns
                except OSError:
                    size = mtime_ns = -2
                if (size, mtime_ns) != (file.size, file.mtime_ns):
                    suspects.add(folder)
                if size != file.size:
                    self.summary.counts[Fate.DUPLICATE] -= 1
                    self.summary.problem("failed", candidate.path, DAMAGED)
                    self.sources = [s for s in self.sources if s.file != file.id]
        self.batch.suspect(suspects)

    def _action(self) -> int:
        """The import that these files belong to, for `undo`."""
        last = self.store.history.last()
        if last and self.rules.watching and last.kind == "arrival":
            ongoing = self.batch.library.now() - last.at < _ONE_ARRIVAL_SECONDS
            return last.id if ongoing else self.store.history.next_id()
        return self.stored.action or self.store.history.next_id()

    def _record(self, action: int) -> None:
        history, now = self.store.history, self.batch.library.now()
        if action == history.next_id():
            history.begin("arrival" if self.rules.watching else "import", now)
        else:
            history.extend(action, now)
        self.stored.action = action


def _is_replaced(folder: str, source: Source) -> bool:
    try:
        return signature_of(os.lstat(os.path.join(folder, source.name))) != source.signature
    except OSError:
        return False


def _removal(candidate: Candidate, fate: Fate) -> int:
    if candidate.mode != "move":
        return 0
    return Removal.DUE if fate in (Fate.NEW, Fate.DUPLICATE) else Removal.REFUSED
