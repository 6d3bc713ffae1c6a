"""What became of the files of one import, and whether that makes its sources safe."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto

from photoevents.errors import Paused
from photoevents.service.intake.candidates import Candidate
from photoevents.service.replies import Reply
from photoevents.text import counted

OUTCOMES = ("filed", "duplicate", "repaired", "edited", "deleted", "ignored", "held", "failed")


class Stake(Enum):
    """What would be lost with a file that stays behind. Only with `NONE` is its source safe."""

    NONE = auto()
    DELETED = auto()  # this and the next two are pictures that a person has chosen to do without
    EDITED = auto()
    EXCLUDED = auto()
    CUT_OFF = auto()  # `--incomplete` would file it
    AT_RISK = auto()


_ABSENT = {
    Stake.DELETED: "{files} that you deleted from it (`--again` brings them back)",
    Stake.EDITED: "the unedited form of {files} that you have edited there",
    Stake.EXCLUDED: "what the setting `ignore` leaves out",
}


@dataclass
class Summary:
    counts: Counter[str] = field(default_factory=Counter)
    left: list[Reply] = field(default_factory=list)  # all that stays behind, housekeeping aside
    problems: list[Reply] = field(default_factory=list)  # those of them that are held back or failed
    importable: list[Reply] = field(default_factory=list)  # those that `import` takes in if it is given their paths
    stakes: Counter[Stake] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    paused: str | None = None  # why the import ended early
    waits_for: Paused | None = None  # the second disk that some files wait for, once the others are filed
    action: int | None = None  # what `undo` knows the import by
    busy: list[Candidate] = field(default_factory=list)  # still being written; only a watched inbox waits for them

    def leave(self, path: str, reason: str, stake: Stake, *, is_importable: bool = False) -> None:
        """Name a file that stays behind."""
        self.left.append({"path": path, "reason": reason})
        if is_importable:
            self.importable.append(self.left[-1])
        self.stakes[stake] += 1

    def problem(self, outcome: str, path: str, reason: str, stake: Stake = Stake.AT_RISK) -> None:
        """Count and name a file that is held back, or has failed."""
        self.counts[outcome] += 1
        self.problems.append({"outcome": outcome, "path": path, "reason": reason})
        self.leave(path, reason, stake)

    def note(self, text: str) -> None:
        """Add a sentence to the report, once."""
        if text not in self.notes:
            self.notes.append(text)

    def absorb(self, other: Summary) -> None:
        """Add a round's results."""
        self.counts.update(other.counts)
        self.stakes.update(other.stakes)
        self.left += other.left
        self.problems += other.problems
        self.importable += other.importable
        self.busy += other.busy
        self.action = other.action
        for text in other.notes:
            self.note(text)

    @property
    def is_complete(self) -> bool:
        """Whether nothing stays behind that may hold pictures or sound, except by a person's choice."""
        return not (self.paused or self.stakes[Stake.AT_RISK] or self.stakes[Stake.CUT_OFF])

    def verdict(self) -> str:
        """The sentence on which people format their cards."""
        if not self.is_complete:
            hint = " `--incomplete` files cut-off files as they are." if self.stakes[Stake.CUT_OFF] else ""
            return f"Some files are not in the library, so the card is not safe to format.{hint}"
        absent = [
            words.format(files=counted(count, "file"))
            for stake, words in _ABSENT.items()
            if (count := self.stakes[stake])
        ]
        if absent:
            return f"The library has everything except {' and '.join(absent)}."
        if not any(self.counts[outcome] for outcome in ("filed", "duplicate", "repaired")):
            return "There were no photos to file."
        return "Every photo is safe in the library."

    def reply(self) -> Reply:
        """As the socket and `--json` show it."""
        return {
            **{outcome: self.counts[outcome] for outcome in OUTCOMES},
            "complete": self.is_complete,
            "safe": self.is_complete and not any(self.stakes[stake] for stake in _ABSENT),
            "verdict": self.verdict(),
            "left": self.left,
            "problems": self.problems,
            "notes": self.notes,
            "paused": self.paused,
        }
