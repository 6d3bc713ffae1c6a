"""The rules that overrule the model, where the labelled timelines are too few to teach what people expect.

Each says that where it applies, a gap of over so many hours is a boundary, or that a shorter one is none.
Later rules overrule earlier ones. docs/detection.md gives what each one contributes.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from photoevents.detect.auto.bouts import EVENT_PHOTOS, JOURNEY_SECONDS, PAUSE_SECONDS
from photoevents.detect.auto.cues import DAY_TRIP_KM, NEARBY_SECONDS, Cues
from photoevents.detect.auto.model import Model
from photoevents.detect.homes import HOME_KM
from photoevents.detect.reasons import Reason
from photoevents.detect.timeline import Bools, Floats, Reasons
from photoevents.times import DAY, HOUR, MINUTE

# A bout stands on its own from this many photos an hour. Finer scales than this one ask for fewer.
_OUTING_PHOTOS_PER_HOUR, _SPARSE_SCALE_SECONDS = 2.0, 64 * HOUR
# Someone takes everyday snapshots if they select this scale, and this share of their days holds no more.
_DAILY_SCALE_SECONDS, _SNAPSHOT_SHARE = 16 * HOUR, 0.35
# From this share of the days on, a thin day is likelier a snapshot than a day of a trip.
_MOSTLY_SNAPSHOTS = 0.6
# The longest gap in a trip just outside home. It grows with the square root of the distance.
_TRIP_GAP_SECONDS = 36 * HOUR
# A day with so many photos is a part of its own, however evenly they are spread.
_DAY_PHOTOS = 3
# Two photos this close together are at one place.
_SAME_PLACE_KM = 1.0


class Verdict(NamedTuple):
    """For each gap: by how many doublings it is longer than a boundary must be, and why it is one if it is."""

    margin: Floats
    reason: Reasons


@dataclass(frozen=True)
class Rule:
    """With a `reason` it cuts the gaps that are longer than its limit. Without one it joins the others."""

    name: str
    applies: Callable[[Cues], Bools | bool]
    limit_seconds: Callable[[Cues], Floats | float]
    reason: Reason | None = None

    def overrule(self, verdict: Verdict, cues: Cues) -> Verdict:
        """The verdict with this rule's word added."""
        own = np.log2(cues.seconds / self.limit_seconds(cues))
        if self.reason is None:
            joins = self.applies(cues) & (own <= 0)
            return verdict._replace(margin=np.where(joins, np.minimum(verdict.margin, own), verdict.margin))
        cuts = self.applies(cues) & (own > 0)
        return Verdict(
            margin=np.where(cuts, np.maximum(verdict.margin, own), verdict.margin),
            reason=np.where(cuts, np.int8(self.reason), verdict.reason),
        )


def overruled(margin: Floats, cues: Cues, rules: Iterable[Rule]) -> Verdict:
    """The verdict on the model's margins after each of the rules in turn."""
    verdict = Verdict(margin, np.full(len(margin), Reason.PAUSE, dtype=np.int8))
    for rule in rules:
        verdict = rule.overrule(verdict, cues)
    return verdict


def verdicts(cues: Cues, model: Model) -> tuple[Verdict, Verdict]:
    """Whether each gap ends an event, and whether it ends a part, for someone of ordinary taste."""
    event = overruled(model.event_margins(cues), cues, EVENT_RULES)
    part = overruled(model.part_margins(cues), cues, PART_RULES)
    return event, part


def _between_outings(cues: Cues) -> Bools:
    """Two dense bouts, with a peak of novelty between them at the scale of a pause or above."""
    leniency = np.minimum(cues.scale_seconds / _SPARSE_SCALE_SECONDS, 1)
    return (cues.density >= _OUTING_PHOTOS_PER_HOUR * leniency) & (cues.peak_seconds >= PAUSE_SECONDS)


def _ends_ordinary_day(cues: Cues) -> Bools:
    """A night beside a day like any other: of snapshots, at home, or of someone who always takes many."""
    often_snaps = (cues.scale_seconds <= _DAILY_SCALE_SECONDS) & (cues.snapshot_share >= _SNAPSHOT_SHARE)
    beside_outing = (cues.full_sides == 1) & (cues.sittings > 1)
    snapshots = (often_snaps | cues.daily_life) & (cues.lively_sides < 2) & ((cues.moments == 0) | beside_outing)
    quiet_at_home = cues.at_home & (cues.full_sides == 0)
    routine = cues.daily_life & (cues.at_home | (cues.ordinary_weight >= EVENT_PHOTOS))
    return np.asarray(cues.new_day & (cues.full_sides < 2) & (snapshots | routine | quiet_at_home))


def _between_lone_snapshots(cues: Cues) -> Bools:
    """Where snapshots are few and far between, the model would let them add up to an event of weeks."""
    quiet = (cues.full_sides == 0) & (cues.moments == 0) & (cues.lively_sides < 2)
    return np.asarray(quiet & (cues.snapshot_share >= _MOSTLY_SNAPSHOTS))


def _trip_gap_seconds(cues: Cues) -> Floats:
    return _TRIP_GAP_SECONDS * np.sqrt(np.maximum(cues.away_km / HOME_KM, 1))


EVENT_RULES = (
    Rule("lunch", lambda _: True, lambda _: PAUSE_SECONDS),
    Rule("errands", lambda cues: cues.snapshots & ~cues.overnight, lambda cues: cues.scale_seconds / 8, Reason.PAUSE),
    Rule("everyday life", _ends_ordinary_day, lambda _: PAUSE_SECONDS, Reason.PAUSE),
    Rule("lone snapshots", _between_lone_snapshots, lambda _: 30 * HOUR, Reason.PAUSE),
    Rule("two outings", _between_outings, lambda _: PAUSE_SECONDS, Reason.NEW_OUTING),
    Rule("run of full days", lambda cues: cues.in_run, lambda _: NEARBY_SECONDS),
    Rule("away", lambda cues: cues.away_km > 0, _trip_gap_seconds),
    Rule("a week", lambda _: True, lambda _: 7 * DAY, Reason.PAUSE),
    Rule("leaving home", lambda cues: cues.leaves_home, lambda _: JOURNEY_SECONDS, Reason.LEFT_HOME),
    Rule("coming home", lambda cues: cues.comes_home, lambda _: JOURNEY_SECONDS, Reason.CAME_HOME),
)

PART_RULES = (
    Rule("a breather", lambda _: True, lambda _: 20 * MINUTE),
    Rule("same place", lambda cues: ~cues.overnight & (cues.step_km < _SAME_PLACE_KM), lambda _: 6 * HOUR),
    Rule(
        "separate days",
        lambda cues: cues.new_day & (cues.day_photos >= _DAY_PHOTOS),
        lambda _: PAUSE_SECONDS,
        Reason.NEW_DAY,
    ),
    Rule("another region", lambda cues: cues.moved_km > DAY_TRIP_KM, lambda _: JOURNEY_SECONDS, Reason.MOVED),
)
