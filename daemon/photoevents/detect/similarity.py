"""Time-based similarity analysis as printed (Cooper et al. 2003, Alg. 3)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from photoevents.detect.confidence import summed_confidence
from photoevents.detect.homes import find_homes
from photoevents.detect.incremental import Analysis, Gaps, Profile
from photoevents.detect.strength import STEP, STRONGEST, WEAKEST
from photoevents.detect.timeline import Floats, Ints, Levels, Timeline
from photoevents.detect.tree import REACH_PHOTOS, time_levels
from photoevents.times import MINUTE


@dataclass(frozen=True, kw_only=True)
class Similarity:
    """Cut the boundary tree at the one scale with the highest confidence (Eq. 8).

    The scales are the paper's: 100,000, 10,000 and 1,000 minutes. Positions play no part in the cut.
    The methods are those of `photoevents.detect.incremental.Incremental`.

    Parameters
    ----------
    granularity
        Each step moves the cut by one scale, as far as there are scales.

    Examples
    --------
    >>> Similarity().detect(Timeline.from_seconds([0, 60, 120, 900_000, 900_060])).tolist()
    [0, 0, 0, 1, 1]
    """

    granularity: float = 0.0

    scales_seconds: ClassVar[tuple[float, ...]] = (1e5 * MINUTE, 1e4 * MINUTE, 1e3 * MINUTE)
    reach_photos: ClassVar[int] = REACH_PHOTOS
    reach_seconds: ClassVar[int] = 0

    def levels(self, seconds: Floats) -> Levels:
        return time_levels(seconds, self.scales_seconds)

    def select(self, tracks: Mapping[int, Timeline], levels: Mapping[int, Levels]) -> Profile:
        scores = summed_confidence(tracks, levels, self.scales_seconds)
        # The cut ignores homes, but event names leave them out.
        homes = {owner: found for owner, track in tracks.items() if (found := find_homes(track))}
        return Profile(int(np.argmax(scores)), scores, homes)

    def gaps(self, track: Timeline, levels: Levels, profile: Profile, owner: int) -> Gaps:
        gaps = Gaps.weakest(len(levels))
        # Each scale is one step, and a granularity between two of them cuts at the nearer.
        by_level = [STEP * (profile.level - level) + STEP // 2 for level in range(1, len(self.scales_seconds))]
        gaps.strength[:] = np.take([STRONGEST, *by_level, WEAKEST], levels)
        return gaps

    def granularity_of(self, level: int, profile: Profile) -> float:
        return level - profile.level

    def detect(self, timeline: Timeline) -> Ints:
        return Analysis.of(timeline, self).events(self)
