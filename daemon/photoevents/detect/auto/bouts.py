"""Bouts of photography: runs of photos with no long pause and no journey between them.

`auto` reasons about bouts rather than photos. A bout never passes 04:00, so that what is known of it
depends on one day's photos at most. The end of a bout isn't a boundary in itself.
"""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.geo import distance_km
from photoevents.detect.homes import HOME_KM
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline, run_starts
from photoevents.times import DAY, HOUR, MINUTE

EVENT_PHOTOS = 5
"""Fewer photos than this are snapshots."""

PAUSE_SECONDS = 4 * HOUR
"""A break that any event can hold, such as lunch. A guess."""

JOURNEY_SECONDS = HOUR
"""A change of town in less time than this is taken for a wrong position."""

LINGER_SECONDS = (10 * MINUTE, 2 * HOUR)
"""A photo this long after the last is a new moment of the same outing: no retake, and no new errand."""

_DAY_STARTS = 4 * HOUR
_MOMENT_SECONDS = 30 * MINUTE
# Door to door, by air. Anything faster is a stale position, or a picture that someone sent.
_FASTEST_KM_PER_HOUR = 400


def day_of(seconds: Floats) -> Ints:
    """Days numbered from 1970. They begin at 04:00, so that an evening keeps its small hours."""
    return np.floor((seconds - _DAY_STARTS) / DAY).astype(np.int64)


def new_moments(seconds: Floats) -> Bools:
    """For each photo, whether it opens a new moment of an outing. Snapshots are one moment each."""
    gaps = np.diff(seconds, prepend=seconds[:1])
    return (gaps >= LINGER_SECONDS[0]) & (gaps <= LINGER_SECONDS[1])


@dataclass(frozen=True)
class Bouts:
    """The b bouts of a track that isn't empty. Every attribute has shape (b,).

    Attributes
    ----------
    first, last
        The indices of each bout's first and last photo. ``last[:-1]`` are the gaps between bouts.
    begin, end
        Their times, in seconds.
    day
        See `day_of`.
    moments
        How many moments follow the first. Each half hour of unbroken shooting is one too.
    """

    first: Ints
    last: Ints
    begin: Floats
    end: Floats
    day: Ints
    moments: Ints

    @classmethod
    def of(cls, track: Timeline) -> Bouts:
        gaps, days = np.diff(track.seconds), day_of(track.seconds)
        breaks = (gaps > PAUSE_SECONDS) | (np.diff(days) > 0)
        long = np.flatnonzero(gaps > JOURNEY_SECONDS)
        moved = distance_km(track.lat[long], track.lon[long], track.lat[long + 1], track.lon[long + 1])
        breaks[long[(moved > HOME_KM) & (moved < _FASTEST_KM_PER_HOUR * gaps[long] / HOUR)]] = True
        first = run_starts(breaks)
        last = np.append(first[1:], len(track)) - 1
        inside = np.append(False, ~breaks)
        moments = np.add.reduceat(new_moments(track.seconds) & inside, first, dtype=np.int64)
        unbroken = np.add.reduceat(np.append(0, gaps * (gaps < LINGER_SECONDS[0])) * inside, first)
        moments += (unbroken // _MOMENT_SECONDS).astype(np.int64)
        return cls(first, last, track.seconds[first], track.seconds[last], days[first], moments)

    @property
    def photos(self) -> Ints:
        return self.last - self.first + 1

    @property
    def hours(self) -> Floats:
        return (self.end - self.begin) / HOUR

    @property
    def weight(self) -> Ints:
        """How much was photographed. A photo that opens a new moment counts twice."""
        return self.photos + self.moments
