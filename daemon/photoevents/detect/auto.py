"""The default method: the boundary tree at the selected scale, cut locally with time and place."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from photoevents.detect.homes import HOME_KM, find_homes, km_from_home
from photoevents.detect.incremental import Analysis, Profile
from photoevents.detect.scale import mean_confidence, steady_level
from photoevents.detect.timeline import Bools, Floats, Ints, Levels, Timeline
from photoevents.detect.tree import REACH_PHOTOS, time_levels
from photoevents.times import DAY, HOUR


@dataclass(frozen=True, kw_only=True)
class Auto:
    """Group photos as a person would."""

    granularity: float = 0.0

    scales_seconds: ClassVar[tuple[float, ...]] = tuple(float(HOUR * 2**k) for k in range(11, -1, -1))
    reach_photos: ClassVar[int] = REACH_PHOTOS
    reach_seconds: ClassVar[int] = 14 * DAY

    def levels(self, seconds: Floats) -> Levels:
        return time_levels(seconds, self.scales_seconds)

    def select(self, tracks: Mapping[int, Timeline], levels: Mapping[int, Levels]) -> Profile:
        scores = mean_confidence(tracks, levels, self.scales_seconds)
        homes = {owner: found for owner, track in tracks.items() if (found := find_homes(track))}
        return Profile(steady_level(scores, coarsest=5, finest=8), scores, homes)

    def cut(self, track: Timeline, levels: Levels, profile: Profile, owner: int) -> Bools:
        gaps = np.diff(track.seconds) * 2**self.granularity
        away = km_from_home(track, profile.homes.get(owner, ())) > HOME_KM
        near = ((levels <= profile.level + self.granularity) & (gaps > 5 * HOUR)) | (gaps > 36 * HOUR)
        return np.where(away[:-1] & away[1:], gaps > 6 * DAY, near)

    def detect(self, timeline: Timeline) -> Ints:
        return Analysis.of(timeline, self).events(self)
