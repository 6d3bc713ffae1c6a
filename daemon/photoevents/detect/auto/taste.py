"""One person's taste in events: a few numbers that bend the verdicts of the model and the rules."""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.auto.bouts import JOURNEY_SECONDS
from photoevents.detect.auto.cues import Cues
from photoevents.detect.auto.rules import Rule, Verdict
from photoevents.detect.reasons import Reason, duration_in_words
from photoevents.detect.timeline import Bools, Floats
from photoevents.times import HOUR

# A boundary of taste is a weak one, so that one step coarser gives the whole trip back.
_MARGIN = 0.5


@dataclass(frozen=True, kw_only=True)
class Taste:
    """How someone's events differ from most people's. It is plain data, and the default changes nothing.

    Attributes
    ----------
    lean
        How many doublings shorter than usual a gap may be and still end an event. Negative for longer.
    joined_hours
        Two outings this close together are one event, unless one is at home and the other away.
    days
        Each night ends an event.
    stops
        A gap ends an event if its margin as the end of a part is over this. At 0 each part is an event.
    longest_gap_hours
        A longer gap ends an event.
    stop_km
        A longer move ends an event.
    """

    lean: float = 0.0
    joined_hours: float | None = None
    days: bool = False
    stops: float | None = None
    longest_gap_hours: float | None = None
    stop_km: float | None = None

    def bend(self, event: Verdict, part_margin: Floats, cues: Cues) -> Verdict:
        """The verdict on events as this person would give it."""
        # Nothing draws snapshots together, or daily life would become one event.
        lean = np.where(cues.full_sides > 0, self.lean, max(self.lean, 0))
        verdict = event._replace(margin=event.margin + lean)
        if (hours := self.joined_hours) is not None:
            verdict = Rule("joined outings", _outings_in_one_region, lambda _: hours * HOUR).overrule(verdict, cues)
        if self.days:
            verdict = _cut(verdict, cues.overnight & cues.new_day, Reason.YOUR_DAYS)
        if self.stop_km is not None:
            moved = (cues.step_km > self.stop_km) & (cues.seconds > JOURNEY_SECONDS / 2)
            verdict = _cut(verdict, moved, Reason.YOUR_MOVES)
        if self.stops is not None:
            verdict = _cut(verdict, part_margin > self.stops, Reason.YOUR_PAUSES)
        if self.longest_gap_hours is not None:
            verdict = _cut(verdict, cues.seconds > self.longest_gap_hours * HOUR, Reason.YOUR_PAUSES)
        return verdict

    @property
    def description(self) -> str:
        """The taste as clauses that can follow "In your events,". It is empty for the default.

        Examples
        --------
        >>> Taste(days=True, stop_km=10).description
        'each day is an event, and a move of over 10 km starts a new event'
        """
        clauses = []
        if self.days:
            clauses.append("each day is an event")
        if self.stops is not None:
            kind = "each day or stop" if self.stops <= 0 else "each clearly separate day or stop"
            clauses.append(f"{kind} is an event")
        if self.stop_km is not None:
            clauses.append(f"a move of over {self.stop_km:g} km starts a new event")
        if self.longest_gap_hours is not None:
            clauses.append(f"a gap of over {duration_in_words(self.longest_gap_hours * HOUR)} always ends an event")
        if self.joined_hours is not None:
            clauses.append(f"outings up to {duration_in_words(self.joined_hours * HOUR)} apart are one event")
        if self.lean:
            clauses.append(f"it takes a {'shorter' if self.lean > 0 else 'longer'} gap than usual to end an event")
        return ", and ".join(clauses)


def _outings_in_one_region(cues: Cues) -> Bools:
    return np.asarray((cues.full_sides == 2) & ~cues.leaves_home & ~cues.comes_home)


def _cut(verdict: Verdict, where: Bools, reason: Reason) -> Verdict:
    added = where & (verdict.margin <= 0)
    return Verdict(np.where(added, _MARGIN, verdict.margin), np.where(added, np.int8(reason), verdict.reason))
