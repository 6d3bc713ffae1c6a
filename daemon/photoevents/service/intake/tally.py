"""What a round of files has left to do and to report, once it is in the database."""

from dataclasses import dataclass, field

from photoevents.exports.layout import Layout
from photoevents.media.extensions import holds_footage
from photoevents.media.facts import Kind
from photoevents.service.catalog.fates import Fate
from photoevents.service.folders.successions import Succession
from photoevents.service.intake import reasons
from photoevents.service.intake.albums import Landed
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.summary import Stake, Summary
from photoevents_store.files import File, State
from photoevents_store.sources import SourceFile, Verdict

# Why a source stays behind, by the state of the library's file for it.
_REASONS = {State.PRESENT: reasons.EDITED, State.UNDONE: reasons.UNDONE, State.REPLACED: reasons.REPLACED}


@dataclass
class Stored:
    summary: Summary  # without the duplicates, which count once their copies have been checked
    source_files: list[SourceFile] = field(default_factory=list)  # still to be saved
    new_files: set[int] = field(default_factory=set)
    used_copies: set[str | None] = field(default_factory=set)
    linked: list[tuple[Candidate, SourceFile]] = field(default_factory=list)
    duplicates: list[tuple[Candidate, File]] = field(default_factory=list)
    landed: list[Landed] = field(default_factory=list)  # each that has a file in the library
    successions: list[Succession] = field(default_factory=list)  # newer saves that take earlier ones' places
    again: list[Candidate] = field(default_factory=list)  # they turn out to need copying


class Tally:
    """Counts each file of a round under its outcome, and names those that stay behind."""

    def __init__(self, stored: Stored, rules: Rules, layout: Layout) -> None:
        self.stored, self.summary, self.rules, self.layout = stored, stored.summary, rules, layout

    def count(self, candidate: Candidate, fate: Fate, file: File) -> None:
        """The library has, or once had, `file` for it."""
        origin, facts = candidate.origin, candidate.examined.facts if candidate.examined else None
        # What merely still lies in an inbox names nothing: release 0.1.0 may have filed it, and it has settled.
        is_old = fate != Fate.NEW and file.kind != Kind.SIDECAR and (candidate.known or candidate.previous)
        if not (is_old and self.rules.is_arrival):
            self.stored.landed.append(
                Landed(origin.source.path, origin.path, candidate.name, file, facts, is_new=fate == Fate.NEW)
            )
        if fate == Fate.DUPLICATE:
            self.stored.duplicates.append((candidate, file))
            return
        self.summary.counts[fate] += 1
        if fate == Fate.NEW:
            return
        stake = Stake.EDITED if fate == Fate.EDITED else Stake.DELETED
        reason = _REASONS.get(file.state, reasons.DELETED)
        holds_media = file.kind != Kind.SIDECAR or holds_footage(candidate.name)
        self.summary.leave(candidate.path, reason, stake if holds_media else Stake.NONE)

    def count_unfiled(self, candidate: Candidate, row: SourceFile, *, busy: bool = False) -> None:
        """It is ignored, held back or has failed, as its row says."""
        summary, path, origin = self.summary, candidate.path, candidate.origin
        if row.reason is None:
            summary.counts["ignored"] += 1
            if row.verdict == Verdict.UNKNOWN:
                is_zip = origin.members is None and path.lower().endswith(".zip")
                reason = reasons.unopened_zip(path) if is_zip else reasons.UNKNOWN
                summary.leave(path, reason, Stake.AT_RISK, is_importable=is_zip)
            elif not self.layout.is_note(origin.path, candidate.name):
                summary.leave(path, reasons.NO_PICTURES, Stake.NONE)
        elif row.verdict == Verdict.FAILED:
            summary.problem("held" if busy else "failed", path, row.reason)
        elif row.verdict == Verdict.INCOMPLETE or holds_footage(candidate.name):
            summary.problem("held", path, row.reason, Stake.CUT_OFF)
        else:
            summary.counts["held"] += 1
            summary.leave(path, row.reason, Stake.NONE)
