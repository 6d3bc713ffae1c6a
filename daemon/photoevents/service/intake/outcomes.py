"""One round of read files goes into the database, and each gets its outcome."""

import os
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from photoevents.exports.layout import Layout
from photoevents.filing.disk import Disk
from photoevents.filing.marker import INCOMING
from photoevents.media.companions import Member, companion_key
from photoevents.media.extensions import holds_footage
from photoevents.media.facts import Kind
from photoevents.service.catalog.admission import claim
from photoevents.service.catalog.arrivals import Arrival
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import file_row
from photoevents.service.catalog.fates import Fate, fate_of
from photoevents.service.intake import reasons
from photoevents.service.intake.albums import note_albums
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.neighbours import neighbours_of
from photoevents.service.intake.summary import Summary
from photoevents.service.intake.tally import Stored, Tally
from photoevents.service.intake.versions import admit_versions
from photoevents.service.reading.jobs import Examined, Outcome
from photoevents_store.files import File
from photoevents_store.history import ARRIVAL
from photoevents_store.sources import Removal, SourceFile, Verdict

_ONE_ARRIVAL_SECONDS = 60  # what reaches a watched inbox without a longer pause is undone together

type Read = list[tuple[Candidate, Examined]]


def store_round(
    catalog: Catalog,
    disk: Disk,
    candidates: list[Candidate],
    rules: Rules,
    layout: Layout,
    *,
    action: int | None,
    now: float,
) -> Stored:
    """`action` is that of the import's earlier rounds."""
    round_ = _Round(catalog, disk, candidates, rules, layout, Stored(Summary(action=action)), now)
    round_.take_known([(c, c.known) for c in candidates if c.known])
    round_.take_read([(c, c.examined) for c in candidates if c.examined and c.examined.outcome == Outcome.READ])
    for candidate in candidates:
        if candidate.examined and candidate.examined.outcome != Outcome.READ:
            round_.take_unread(candidate, candidate.examined)
    round_.take_albums()
    return round_.stored


class _Round:
    def __init__(
        self,
        catalog: Catalog,
        disk: Disk,
        candidates: list[Candidate],
        rules: Rules,
        layout: Layout,
        stored: Stored,
        now: float,
    ) -> None:
        self.catalog, self.store, self.rules, self.layout = catalog, catalog.store, rules, layout
        self.disk, self.tally = disk, Tally(stored, rules, layout)
        self.stored, self.summary, self.rows, self.now = stored, stored.summary, stored.source_files, now
        origins = dict.fromkeys(candidate.origin for candidate in candidates)
        # A source's row goes by the folder where it lies, and companions by the folder that all parts share.
        self.origin_ids = {origin: self.store.sources.origin_id(origin.path) for origin in origins}
        self.tree_ids = {origin: self.store.sources.origin_id(origin.tree_path) for origin in origins}

    def take_known(self, known: list[tuple[Candidate, SourceFile]]) -> None:
        files = self.store.files.by_id(row.file for _, row in known)
        claims = defaultdict(set)
        for candidate, row in known:
            if row.verdict != Verdict.KNOWN:
                self.tally.count_unfiled(candidate, row)
                continue
            fate, file = fate_of(row.digest or b"", [files[row.file]], self.rules.retake)
            if file is None:
                self.stored.again.append(candidate.to_copy())
                continue
            self.tally.count(candidate, fate, file)
            if fate != Fate.DELETED and file.photo and file.kind != Kind.SIDECAR:
                claims[candidate.source.owner].add(file.photo)
            if removal := _removal(candidate, fate):
                self.rows.append(replace(row, removal=removal))
        for owner, photos in sorted(claims.items()):
            claim(self.catalog, photos, owner)

    def take_read(self, read: Read) -> None:
        if not (read := list(self._with_copies(read))):
            return
        action = self._action()
        orphans = self._admit(read, action)
        if self.rules.take_incomplete:  # the small copy of a video that isn't here is then a video
            footage = [(c, _as_video(examined)) for c, examined in orphans if holds_footage(c.name)]
            orphans = [(c, examined) for c, examined in orphans if not holds_footage(c.name)]
            orphans += self._admit(footage, action) if footage else []
        for candidate, examined in orphans:
            reason = reasons.ORPHAN_FOOTAGE if holds_footage(candidate.name) else reasons.ORPHAN
            self.rows.append(self._row(candidate, examined, Verdict.ORPHAN, reason=reason))
            self.tally.count_unfiled(candidate, self.rows[-1])
        if self.stored.new_files:
            self._record(action)

    def take_albums(self) -> None:
        """An import that brings nothing but a name can be undone too."""
        action = self._action()
        if note_albums(self.catalog, self.layout, self.stored.landed, action=action):
            self._record(action)

    def _with_copies(self, read: Read) -> Iterator[tuple[Candidate, Examined]]:
        """Leave out what was taken for a duplicate and not copied, unless it is one."""
        uncopied = {examined.digest for candidate, examined in read if candidate.staged and not examined.copied}
        known = self.store.files.with_digests(uncopied)
        for candidate, examined in read:
            if candidate.staged and not examined.copied:
                fate, _ = fate_of(examined.digest, known.get(examined.digest, ()), self.rules.retake)
                if fate in (Fate.NEW, Fate.EDITED) or examined.facts.kind == Kind.SIDECAR:
                    self.stored.again.append(candidate.to_copy())
                    continue
            yield candidate, examined

    def _admit(self, read: Read, action: int) -> Read:
        """Returns the sidecars that have found no photo."""
        incoming, arrivals = self.store.folders.id_of(INCOMING), []
        previous = self.store.files.by_id(candidate.previous for candidate, _ in read if candidate.previous)
        for candidate, examined in read:
            origin, name = self.tree_ids[candidate.origin], _visible(candidate.name)
            key = candidate.key if name == candidate.name else companion_key(name)
            # A dry run makes no copy, and shows the source's path in its place.
            staged = os.path.basename(candidate.staged) if candidate.staged else candidate.path
            file = file_row(examined, name, key, origin=origin, folder=incoming, stored_as=staged, action=action)
            arrival = Arrival(
                file,
                Member(name, examined.facts, origin, examined.size),
                candidate.source.owner,
                previous=previous.get(candidate.previous),
                undated_in=candidate.origin.subfolders if file.seconds is None else None,
            )
            arrivals.append(arrival)
        neighbours = neighbours_of(self.store, [candidate for candidate, _ in read], self.tree_ids)
        restored: set[int] = set()
        fates, successions = admit_versions(
            self.catalog, self.disk, arrivals, neighbours, retake=self.rules.retake, restored=restored
        )
        self.stored.successions += successions
        self.summary.counts["repaired"] += len(restored)
        for (candidate, examined), (fate, stands_for) in zip(read, fates, strict=True):
            if stands_for:
                self._take_fate(candidate, examined, fate, stands_for)
        return [each for each, (_, stands_for) in zip(read, fates, strict=True) if not stands_for]

    def _take_fate(self, candidate: Candidate, examined: Examined, fate: Fate, file: File) -> None:
        self.rows.append(self._row(candidate, examined, Verdict.KNOWN, file=file.id, removal=_removal(candidate, fate)))
        self.tally.count(candidate, fate, file)
        if examined.linked:
            self.stored.linked.append((candidate, self.rows[-1]))
        if fate == Fate.NEW:
            self.stored.new_files.add(file.id)
            self.stored.used_copies.add(candidate.staged)
            if candidate.origin.mode == "link" and examined.copied and not examined.linked:
                self.summary.note("Some files were copied, because they can't be hard-linked into the library.")
            if examined.time_refused:
                self.summary.note("The library's disk refuses to keep the files' modification times.")

    def take_unread(self, candidate: Candidate, examined: Examined) -> None:
        if examined.outcome == Outcome.NO_ROOM:
            return
        verdict = self._verdict(examined)
        reason = None if verdict in (Verdict.IGNORED, Verdict.UNKNOWN) else examined.reason
        row = self._row(candidate, examined, verdict, reason=reason, file=candidate.previous)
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
        self.tally.count_unfiled(candidate, row, busy=examined.outcome == Outcome.BUSY)

    def _verdict(self, unread: Examined) -> Verdict:
        if unread.outcome == Outcome.IGNORED:
            return Verdict.UNKNOWN if unread.may_hold_media else Verdict.IGNORED
        if unread.outcome == Outcome.INCOMPLETE:  # where cut-off files are taken, only empty ones are left
            return Verdict.IGNORED if self.rules.take_incomplete else Verdict.INCOMPLETE
        return Verdict.FAILED

    def _row(
        self,
        candidate: Candidate,
        examined: Examined,
        verdict: Verdict,
        *,
        file: int | None = None,
        reason: str | None = None,
        removal: Removal = Removal.NO,
    ) -> SourceFile:
        return SourceFile(
            origin=self.origin_ids[candidate.origin],
            companion_key=candidate.key,
            name=candidate.name,
            signature=examined.signature,
            verdict=verdict,
            file=file,
            digest=examined.digest or None,
            reason=reason,
            removal=removal,
        )

    def _action(self) -> int:
        """The import that these files belong to, for `undo`."""
        last = self.store.history.last()
        if last and self.rules.watching and last.kind == ARRIVAL:
            ongoing = self.now - last.at < _ONE_ARRIVAL_SECONDS
            return last.id if ongoing else self.store.history.next_id()
        return self.summary.action or self.store.history.next_id()

    def _record(self, action: int) -> None:
        history, now = self.store.history, self.now
        if action == history.next_id():
            history.begin(ARRIVAL if self.rules.watching or self.rules.is_arrival else "import", now)
        else:
            history.extend(action, now)
        self.summary.action = action


def _visible(name: str) -> str:
    """A hidden or temporary file that someone has asked for mustn't be hidden in the library."""
    return name.lstrip(".").removesuffix(".tmp").removesuffix(".temp") or "_"


def _as_video(examined: Examined) -> Examined:
    return replace(examined, facts=replace(examined.facts, kind=Kind.VIDEO))


def _removal(candidate: Candidate, fate: Fate) -> Removal:
    if candidate.origin.mode != "move":
        return Removal.NO
    return Removal.DUE if fate in (Fate.NEW, Fate.DUPLICATE) else Removal.REFUSED
