"""What became of the files of one import."""

from collections import Counter
from dataclasses import dataclass, field

from photoevents.service.records import Record

OUTCOMES = ("filed", "duplicate", "edited", "deleted", "ignored", "held", "failed")


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)
    problems: list[Record] = field(default_factory=list)  # each file that is held back or failed
    notes: list[str] = field(default_factory=list)
    paused: str | None = None  # why the import ended early

    def problem(self, outcome: str, path: str, reason: str) -> None:
        self.counts[outcome] += 1
        self.problems.append({"outcome": outcome, "path": path, "reason": reason})

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def absorb(self, other: "Summary") -> None:
        self.counts.update(other.counts)
        self.problems += other.problems
        for text in other.notes:
            self.note(text)

    def record(self) -> Record:
        complete = not (self.problems or self.paused)
        return {
            **{outcome: self.counts[outcome] for outcome in OUTCOMES},
            "complete": complete,
            "safe": complete and not (self.counts["deleted"] or self.counts["edited"]),
            "problems": self.problems,
            "notes": self.notes,
            "paused": self.paused,
        }
