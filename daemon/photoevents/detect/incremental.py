"""What a method must offer for the daemon to keep its events up to date without rereading the timeline.

The work has a local part and a global one. The level and the strength of gap ``i`` depend only on the
`Profile` and on nearby photos: those within ``reach_seconds`` before photo ``i`` or after photo
``i + 1``, and ``reach_photos`` more on each side. Any slice that holds them gives the same answer, bit
for bit, as the whole track. All that needs the whole timeline is decided by ``select``.

A crowded slice may first be thinned with `photoevents.detect.crowds`. As long as a gap keeps its own two photos
and the levels are those of the full track, its strength stays the same.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from photoevents.detect.homes import Home, home_at
from photoevents.detect.household import join
from photoevents.detect.parts import part_labels
from photoevents.detect.strength import STRONGEST, WEAKEST, cuts
from photoevents.detect.timeline import Bools, Floats, Ints, Levels, Reasons, Strengths, Timeline, labels_from_cuts


@dataclass(frozen=True)
class Habit:
    """A way of photographing, from a time until the next habit. The first covers all earlier times too.

    Attributes
    ----------
    ordinary_weight
        The median day's weight (see `Bouts.weight`). It is 0 for someone with no photos on most days.
    level_shift
        How many levels finer than the library's this period is cut.
    snapshot_percent
        How many of the days with photos hold only snapshots.
    lasting
        Photos on most days go on for longer than nearly any journey.
    """

    since_seconds: float
    ordinary_weight: int = 0
    level_shift: int = 0
    snapshot_percent: int = 0
    lasting: bool = False


@dataclass(frozen=True)
class Profile:
    """All that reselection decides. It is plain data, and the same at every granularity.

    Attributes
    ----------
    level
        The selected scale, as an index into the method's ``scales_seconds``.
    confidence
        The score of each scale.
    homes
        Each owner's homes in time order. An owner with no known home is left out.
    habits
        How each owner photographs, in time order.
    """

    level: int
    confidence: tuple[float, ...]
    homes: dict[int, tuple[Home, ...]] = field(default_factory=dict)
    habits: dict[int, tuple[Habit, ...]] = field(default_factory=dict)

    def homes_at(self, seconds: float) -> list[tuple[float, float]]:
        """The latitude and longitude of all owners' homes at a time."""
        current = (home_at(homes, seconds) for homes in self.homes.values())
        return sorted({(home.lat, home.lon) for home in current})

    def has_homes_of(self, other: Profile) -> bool:
        """Whether both give the same homes at all times. A first home's start plays no part in that."""
        starts = {home.since_seconds for each in (self, other) for homes in each.homes.values() for home in homes}
        return all(self.homes_at(seconds) == other.homes_at(seconds) for seconds in starts)


class Gaps(NamedTuple):
    """What a method says of each of a track's n - 1 gaps, whatever the granularity."""

    strength: Strengths  # see `photoevents.detect.strength`
    reason: Reasons  # see `photoevents.detect.reasons`

    @classmethod
    def weakest(cls, count: int) -> Gaps:
        """So many gaps that are never cut."""
        return cls(np.full(count, WEAKEST, dtype=np.int16), np.zeros(count, dtype=np.int8))


class Incremental(Protocol):
    """A method that the daemon can file with. A track is one owner's timeline."""

    @property
    def granularity(self) -> float:
        """Positive for finer events and negative for coarser, from -3 to 3. No strength depends on it."""

    @property
    def scales_seconds(self) -> tuple[float, ...]:
        """The scales of the tree, coarsest first. A level is an index into them."""

    @property
    def reach_photos(self) -> int:
        """How many photos a gap depends on, on each side, beyond those within `reach_seconds`."""

    @property
    def reach_seconds(self) -> int:
        """How far in time a gap looks on each side."""

    def levels(self, seconds: Floats) -> Levels:
        """The coarsest level at which each gap is a boundary, or ``len(scales_seconds)`` if at none."""

    def select(self, tracks: Mapping[int, Timeline], levels: Mapping[int, Levels]) -> Profile:
        """Decide the scale and all else that needs every photo, from each owner's track and tree."""

    def gaps(self, track: Timeline, levels: Levels, profile: Profile, owner: int) -> Gaps:
        """Each gap of a track, or of a slice of it. A gap of 0 seconds is the weakest."""

    def granularity_of(self, level: int, profile: Profile) -> float:
        """The granularity at which the tree is cut to show one of `scales_seconds`. It rises with the level."""

    def detect(self, timeline: Timeline) -> Ints:
        """Each photo's event, for all owners, numbered from 0 in order of first appearance."""


@dataclass(frozen=True)
class Analysis:
    """A whole timeline with its trees and profile, ready to be cut at any granularity."""

    timeline: Timeline
    indices: dict[int, Ints]
    tracks: dict[int, Timeline]
    levels: dict[int, Levels]
    profile: Profile

    @classmethod
    def of(cls, timeline: Timeline, method: Incremental, profile: Profile | None = None) -> Analysis:
        """A slice of a timeline takes the `profile` of the whole."""
        indices = dict(timeline.by_owner())
        bare = Timeline(timeline.seconds, timeline.lat, timeline.lon)
        tracks = {owner: bare.take(which) for owner, which in indices.items()}
        levels = {owner: method.levels(track.seconds) for owner, track in tracks.items()}
        return cls(timeline, indices, tracks, levels, profile or method.select(tracks, levels))

    def gaps_before(self, method: Incremental) -> Gaps:
        """For each photo, the gap before it in its owner's track. An owner's first photo has the strongest."""
        before = Gaps.weakest(len(self.timeline))
        for owner, indices in self.indices.items():
            gaps = method.gaps(self.tracks[owner], self.levels[owner], self.profile, owner)
            before.strength[indices] = np.append(np.int16(STRONGEST), gaps.strength)
            before.reason[indices[1:]] = gaps.reason
        return before

    def events(self, method: Incremental) -> Ints:
        """Cut each track, and join what the owners shared. See `Incremental.detect`."""
        return self._joined(cuts(self.gaps_before(method).strength, method.granularity))

    def events_and_parts(self, method: Incremental) -> tuple[Ints, Ints]:
        """Each photo's event and its part, both numbered from 0 in order of first appearance."""
        strength = self.gaps_before(method).strength
        events = self._joined(cuts(strength, method.granularity))
        return events, part_labels(self.timeline, events, strength)

    def _joined(self, opens_segment: Bools) -> Ints:
        segments = np.empty(len(self.timeline), dtype=np.int64)
        for indices in self.indices.values():
            opens = opens_segment[indices]
            # A segment is labelled by its first photo, which no other owner has.
            segments[indices] = indices[opens][labels_from_cuts(opens[1:])]
        first_photos = join(self.timeline, segments)
        numbers: Ints = np.cumsum(first_photos == np.arange(len(segments))) - 1
        return numbers[first_photos]
