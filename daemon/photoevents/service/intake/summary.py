"""What became of the files of one import."""

from collections import Counter
from dataclasses import dataclass, field

from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.sources import Listing
from photoevents.service.replies import Reply

OUTCOMES = ("filed", "duplicate", "edited", "deleted", "ignored", "held", "failed")


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Reply] = field(default_factory=list)  # each file that is held back or failed
    notes: list[str] = field(default_factory=list)
    paused: str | None = None  # why the import ended early
    action: int | None = None  # what `undo` knows the import by
    busy: list[Candidate] = field(default_factory=list)  # still being written; only a watched inbox waits for them

    def problem(self, outcome: str, path: str, reason: str) -> None:
        self.counts[outcome] += 1
        self.problems.append({"outcome": outcome, "path": path, "reason": reason})

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def absorb(self, other: "Summary") -> None:
        self.counts.update(other.counts)
        self.problems += other.problems
        self.busy += other.busy
        self.action = other.action
        for text in other.notes:
            self.note(text)

    def add_unread(self, listing: Listing) -> None:
        """Account for what the scan passed over."""
        skipped, others = listing.skipped, self.counts["ignored"]
        self.counts["ignored"] += skipped.housekeeping + skipped.links
        for folder, reason in skipped.unreadable.items():
            self.problem("failed", folder, reason)
        if others:
            self.note(f"{others} of the ignored files are no photo, video or sidecar, and weren't copied.")
        if skipped.links:
            self.note(f"{skipped.links} of the ignored files are links, pipes or devices, which are never followed.")
        if any(source.mode_in(folder) != source.mode for folder, (source, _) in listing.folders.items()):
            self.note(
                "Files in a sync tool's folder were copied, not moved, because a deletion there reaches your other "
                'devices. Only `mode = "move"` in that [[inbox]] setting moves them.'
            )

    def reply(self) -> Reply:
        complete = not (self.problems or self.paused)
        return {
            **{outcome: self.counts[outcome] for outcome in OUTCOMES},
            "complete": complete,
            "safe": complete and not (self.counts["deleted"] or self.counts["edited"]),
            "problems": self.problems,
            "notes": self.notes,
            "paused": self.paused,
        }
