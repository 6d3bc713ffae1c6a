"""The default method: a learned strength for each gap, with a few rules and the owner's taste on top.

docs/detection.md describes the steps, and gives the scores.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from photoevents.detect.auto.bouts import PAUSE_SECONDS
from photoevents.detect.auto.cues import REACH_SECONDS, Cues
from photoevents.detect.auto.habits import find_habits
from photoevents.detect.auto.lessons import Lesson, learn_taste
from photoevents.detect.auto.model import FITTED, Model
from photoevents.detect.auto.rules import verdicts
from photoevents.detect.auto.scale import SCALES_SECONDS, Evidence
from photoevents.detect.auto.taste import Taste
from photoevents.detect.homes import find_homes
from photoevents.detect.incremental import Analysis, Gaps, Profile
from photoevents.detect.labels import Example
from photoevents.detect.methods import MOST_GRANULARITY
from photoevents.detect.strength import PART_GRANULARITY, STEP, STRONGEST, WEAKEST
from photoevents.detect.timeline import Floats, Ints, Levels, Strengths, Timeline
from photoevents.detect.tree import REACH_PHOTOS, time_levels
from photoevents.times import HOUR

# The finest granularity cuts every longer gap.
_OUTING_SECONDS = 3 * HOUR
# The top of the tree lies beyond every setting, and joins events up to three months apart.
_SEASONS_GRANULARITY = -3.6


@dataclass(frozen=True, kw_only=True)
class Auto:
    """Group photos as a person would: a trip is one event, and two parties on one weekend are two.

    The methods are those of `photoevents.detect.incremental.Incremental`, and `fit`.

    Parameters
    ----------
    granularity
        Positive for finer events and negative for coarser. At 2 a trip falls into its parts, and at
        -3 events a few days apart join. A finer setting keeps every boundary of a coarser one.
    taste
        How this person's events differ from most people's. `fit` learns it.

    Examples
    --------
    >>> saturday, sunday = np.arange(19, 23, 0.1) * HOUR, np.arange(38, 41, 0.1) * HOUR
    >>> np.bincount(Auto().detect(Timeline.from_seconds([*saturday, *sunday]))).tolist()
    [40, 30]
    """

    granularity: float = 0.0
    taste: Taste = field(default_factory=Taste)

    model: ClassVar[Model] = FITTED
    scales_seconds: ClassVar[tuple[float, ...]] = SCALES_SECONDS
    reach_photos: ClassVar[int] = REACH_PHOTOS
    reach_seconds: ClassVar[int] = REACH_SECONDS

    def levels(self, seconds: Floats) -> Levels:
        return time_levels(seconds, self.scales_seconds)

    def select(self, tracks: Mapping[int, Timeline], levels: Mapping[int, Levels]) -> Profile:
        evidence = {o: Evidence.of(track.seconds, levels[o]) for o, track in tracks.items() if len(track)}
        library = Evidence.pooled(evidence.values())
        level = library.steady_level()
        return Profile(
            level=level,
            confidence=tuple(library.so_far().confidence()[:, -1].tolist()),
            homes={owner: homes for owner in evidence if (homes := find_homes(tracks[owner]))},
            habits={owner: find_habits(tracks[owner].seconds, own, level) for owner, own in evidence.items()},
        )

    def gaps(self, track: Timeline, levels: Levels, profile: Profile, owner: int) -> Gaps:
        gaps = Gaps.weakest(len(levels))
        if len(levels):
            cues = Cues.of(track, levels, profile, owner)
            event, part = verdicts(cues, self.model)
            event = self.taste.bend(event, part.margin, cues)
            gaps.strength[cues.gap] = _strength(event.margin, part.margin, cues)
            gaps.reason[cues.gap] = np.where(event.margin > 0, event.reason, part.reason)
        return gaps

    def granularity_of(self, level: int, profile: Profile) -> float:
        known_levels = 0, profile.level, len(self.scales_seconds) - 1
        return float(np.interp(level, known_levels, (_SEASONS_GRANULARITY, self.granularity, MOST_GRANULARITY)))

    def detect(self, timeline: Timeline) -> Ints:
        return Analysis.of(timeline, self).events(self)

    def fit(self, examples: Sequence[Example]) -> Self:
        """A copy with the taste that these events show, or with none if cross-validation finds no gain."""
        return replace(self, taste=self.lesson(examples).taste)

    def lesson(self, examples: Sequence[Example], *, least_occasions: int = 0) -> Lesson:
        """What labelled timelines teach. See `photoevents.detect.auto.lessons.learn_taste`."""
        labelled = [(Analysis.of(timeline, self), labels) for timeline, labels in examples]
        return learn_taste(labelled, self.model, least_occasions=least_occasions)


def _strength(event_margin: Floats, part_margin: Floats, cues: Cues) -> Strengths:
    """Put the ends of events above 0, the ends of parts just below them, and all other gaps below those."""
    # Real events reach for each other faster than snapshots do: each step coarser triples their reach.
    reach = np.log(1 + cues.seconds / PAUSE_SECONDS) / np.log(3)
    as_event = np.where(cues.full_sides == 2, np.minimum(event_margin, reach), event_margin)
    as_event = np.minimum(as_event, MOST_GRANULARITY) + _squeezed(np.maximum(as_event - MOST_GRANULARITY, 0))
    as_part = -PART_GRANULARITY * _squeezed(np.abs(event_margin))
    as_pause = np.minimum(np.log2(cues.seconds / _OUTING_SECONDS) / 3 - MOST_GRANULARITY, -PART_GRANULARITY)
    steps = np.select([event_margin > 0, part_margin > 0], [as_event, as_part], as_pause)
    return np.asarray(np.clip(np.ceil(STEP * steps), WEAKEST, STRONGEST), dtype=np.int16)


def _squeezed(steps: Floats) -> Floats:
    """From any number of steps to less than one, keeping their order."""
    return steps / (steps + 2)
