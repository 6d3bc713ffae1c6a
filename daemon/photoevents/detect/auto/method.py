"""The default method: the boundary tree at the selected scale, cut locally with time and place.

Each gap gets a tolerance: the longest pause that one event could hold there. It starts as a share of
the selected scale, and local cues lengthen or shorten it. A gap is cut where it is longer than its
tolerance, or where the tree has a strong boundary outside a trip. docs/detection.md gives the scores.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from photoevents.detect.auto.bouts import JOURNEY_SECONDS
from photoevents.detect.auto.cues import NEARBY_SECONDS, REACH_SECONDS, Cues
from photoevents.detect.auto.habits import find_habits
from photoevents.detect.auto.scale import SCALES_SECONDS, Evidence
from photoevents.detect.homes import HOME_KM, find_homes
from photoevents.detect.incremental import Analysis, Profile
from photoevents.detect.timeline import Bools, Floats, Ints, Levels, Timeline
from photoevents.detect.tree import REACH_PHOTOS, time_levels
from photoevents.times import DAY, HOUR

# Between two parties the tree is read at this level, whatever the library's.
_PARTY_LEVEL = SCALES_SECONDS.index(4 * HOUR)
_SPARSE_SCALE_SECONDS = 64 * HOUR
# The share of the usual tolerance that is left at home, and between snapshots.
_HOME_SHARE, _SNAPSHOT_SHARE = 1 / 2, 3 / 8
# At this granularity every tolerance has shrunk to that of a single outing.
_FINEST_GRANULARITY, _OUTING_SECONDS = 3, 3 * HOUR


@dataclass(frozen=True, kw_only=True)
class Auto:
    """Group photos as a person would: a trip is one event, and two parties on one weekend are two.

    The methods are those of `photoevents.detect.incremental.Incremental`. Only `cut` reads the
    parameters, so a tree and a profile serve any of them. The defaults were set on three labelled
    collections, except where they are called a guess.

    Parameters
    ----------
    granularity
        Positive for finer events and negative for coarser. At 3 a trip falls into its outings, and at
        -3 events a few days apart join. A finer setting keeps every boundary of a coarser one.
    pause_hours
        A break that any event can hold, such as lunch. A guess.
    patience
        The usual tolerance, as a share of the selected scale.
    momentum
        How much each moment of activity on both sides of a gap adds to its tolerance.
    party_photos_per_hour
        A bout this dense stands on its own, and doesn't join another such bout outside a trip.
    trip_gap_hours
        The tolerance just outside home. It grows with the square root of the distance.
    longest_gap_hours
        No tolerance is longer. A guess.
    stop_km
        If given, a move this long is a boundary even within a trip.

    Examples
    --------
    >>> saturday, sunday = np.arange(19, 23, 0.1) * HOUR, np.arange(38, 41, 0.1) * HOUR
    >>> np.bincount(Auto().detect(Timeline.from_seconds([*saturday, *sunday]))).tolist()
    [40, 30]
    """

    granularity: float = 0.0
    pause_hours: float = 4.0
    patience: float = 1 / 3
    momentum: float = 0.5
    party_photos_per_hour: float = 2.0
    trip_gap_hours: float = 36.0
    longest_gap_hours: float = 168.0
    stop_km: float | None = None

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

    def cut(self, track: Timeline, levels: Levels, profile: Profile, owner: int) -> Bools:
        cuts = np.zeros(len(levels), dtype=np.bool_)
        if len(cuts):
            cues = Cues.of(track, profile, owner, pause_seconds=self.pause_hours * HOUR)
            cuts[cues.gap] = self.judge(cues, levels[cues.gap])
        return cuts

    def detect(self, timeline: Timeline) -> Ints:
        return Analysis.of(timeline, self).events(self)

    def judge(self, cues: Cues, levels: Levels) -> Bools:
        """Which of the cues' gaps to cut, given their levels in the tree."""
        too_long = cues.seconds > self._at_granularity(self._tolerance_seconds(cues, levels), cues)
        # Boundaries that outlast the selected scale stand, however busy the days around them.
        strong = levels < cues.level + 1.5 * self.granularity
        more_than_a_pause = cues.seconds > self.pause_hours * HOUR * 2**-self.granularity
        return np.asarray(too_long | (strong & more_than_a_pause & ~cues.in_run & (cues.away_km == 0)))

    def _tolerance_seconds(self, cues: Cues, levels: Levels) -> Floats:
        """Each rule overrides those before it."""
        pause = self.pause_hours * HOUR
        usual = self.patience * cues.scale_seconds
        tolerance = np.minimum(usual * (1 + self.momentum * cues.activity), NEARBY_SECONDS)
        tolerance = np.maximum(np.where(cues.at_home, _HOME_SHARE * tolerance, tolerance), pause)
        np.minimum(tolerance, _SNAPSHOT_SHARE * usual, out=tolerance, where=cues.snapshots)
        np.maximum(tolerance, DAY, out=tolerance, where=cues.beside_run)
        tolerance[self._between_parties(cues) & (levels <= _PARTY_LEVEL)] = pause
        tolerance[cues.in_run] = NEARBY_SECONDS
        tolerance = np.maximum(tolerance, self.trip_gap_hours * HOUR * np.sqrt(cues.away_km / HOME_KM))
        tolerance[cues.crossing] = JOURNEY_SECONDS
        if self.stop_km is not None:
            tolerance[cues.moved_km > self.stop_km] = JOURNEY_SECONDS
        return np.minimum(tolerance, self.longest_gap_hours * HOUR)

    def _between_parties(self, cues: Cues) -> Bools:
        # At the finer scales, which daily life and single cards select, thinner outings stand alone too.
        leniency = np.minimum(cues.scale_seconds / _SPARSE_SCALE_SECONDS, 1)
        return np.asarray(cues.density >= self.party_photos_per_hour * leniency)

    def _at_granularity(self, tolerance: Floats, cues: Cues) -> Floats:
        if self.granularity > 0:
            shrink = np.minimum(_OUTING_SECONDS / tolerance, 1)
            return np.asarray(tolerance * shrink ** (self.granularity / _FINEST_GRANULARITY))
        # Real events reach for each other faster than snapshots do, or daily life would become one event.
        reach = self.pause_hours * HOUR * (3**-self.granularity - 1)
        return np.asarray(tolerance * 2**-self.granularity + reach * cues.full)
