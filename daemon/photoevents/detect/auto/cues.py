"""What the photos around each long gap say about it. `auto` weighs these cues.

Every cue looks at most `REACH_SECONDS` to each side, and sums only whole numbers, so a slice of a
track gives exactly the same cues as the whole.
"""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.auto.bouts import EVENT_PHOTOS, JOURNEY_SECONDS, LINGER_SECONDS, Bouts, run_starts
from photoevents.detect.auto.habits import habits_at
from photoevents.detect.auto.scale import SCALES_SECONDS
from photoevents.detect.auto.trips import Whereabouts, in_run_of_full_days
from photoevents.detect.geo import distance_km
from photoevents.detect.homes import HOME_KM
from photoevents.detect.incremental import Profile
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline
from photoevents.times import DAY

REACH_SECONDS = 7 * DAY
"""A run of full days looks five days away, and their bouts may borrow a position from a sixth."""

NEARBY_SECONDS = 3 * DAY
"""A long weekend: how far activity is counted, and the longest gap that time alone can bridge."""

# A day is full when it weighs this much more than its owner's ordinary day, and this many times as much.
_FULL_WEIGHT, _TIMES_ORDINARY = EVENT_PHOTOS, 2
# A bout's activity is its moments up to this many, plus a quarter for being there at all.
_MOST_MOMENTS, _QUARTERS = 3, 4
# Within this distance people sleep at home, and commute. A guess.
_DAY_TRIP_KM = 100.0


@dataclass(frozen=True)
class Cues:
    """The cues for the g gaps of a track that are long enough to cut. Every attribute has shape (g,).

    Attributes
    ----------
    gap, seconds
        Each gap's index in the track, and its length.
    level, scale_seconds
        The selected scale, as this owner's habits shift it there.
    activity
        How much was going on in the nearby days, on the quieter side.
    snapshots
        A few photos on each side and nothing going on, yet enough to make a false event if they joined.
    full
        The bouts on both sides would each fill a day.
    density
        Photos an hour, beyond `EVENT_PHOTOS`, in the thinner of the two bouts.
    at_home
        Both sides are at home.
    crossing
        It leaves home or comes back.
    away_km
        Where both sides are on one journey, the nearer one's distance from home. Otherwise 0.
    moved_km
        The distance between the two sides, or NaN.
    in_run, beside_run
        It lies in a run of full days, or between one and what may be its thin first or last day.
    """

    gap: Ints
    seconds: Floats
    level: Ints
    scale_seconds: Floats
    activity: Floats
    snapshots: Bools
    full: Bools
    density: Floats
    at_home: Bools
    crossing: Bools
    away_km: Floats
    moved_km: Floats
    in_run: Bools
    beside_run: Bools

    @classmethod
    def of(cls, track: Timeline, profile: Profile, owner: int, *, pause_seconds: float) -> "Cues":
        """Read the cues of a track that isn't empty."""
        bouts = Bouts.of(track, pause_seconds=pause_seconds)
        where = Whereabouts.of(track, bouts, profile.homes.get(owner, ()))
        ordinary, shift = habits_at(profile.habits.get(owner, ()), bouts.begin)
        full_weight = np.maximum(_FULL_WEIGHT + ordinary, _TIMES_ORDINARY * ordinary)
        full, unusual = bouts.weight >= full_weight, bouts.weight > _TIMES_ORDINARY * ordinary
        moments = np.minimum(bouts.moments, _MOST_MOMENTS) * unusual
        density = (bouts.photos - EVENT_PHOTOS) / np.maximum(bouts.hours, 1e-6)
        runs_on = np.append(in_run_of_full_days(bouts, full_weight, where.at_home), False)
        of_run = runs_on | np.roll(runs_on, 1)

        gaps = np.diff(track.seconds)
        gap = np.flatnonzero(gaps > min(JOURNEY_SECONDS, pause_seconds))
        # The bouts on the two sides are one and the same where the gap is only a pause.
        a, b = np.searchsorted(bouts.last, gap), np.searchsorted(bouts.last, gap + 1)
        level = np.clip(profile.level + shift[a], 0, len(SCALES_SECONDS) - 1)
        scale = np.array(SCALES_SECONDS)[level]
        quarters = np.minimum(*_around(bouts, _QUARTERS * moments + unusual, a, b, NEARBY_SECONDS))
        moved = distance_km(where.lat[a], where.lon[a], where.lat[b], where.lon[b])
        return cls(
            gap=gap,
            seconds=gaps[gap],
            level=level,
            scale_seconds=scale,
            activity=quarters / _QUARTERS,
            snapshots=_between_few_photos(gaps)[gap] & _quiet_chain(bouts, moments, a, b, scale),
            full=full[a] & full[b],
            density=np.minimum(density[a], density[b]),
            at_home=where.at_home[a] & where.at_home[b],
            crossing=_crosses(where, a, b, moved),
            away_km=_journey_km(where, a, b, moved, full[a] | full[b]),
            moved_km=moved,
            in_run=np.where(a == b, of_run[a], runs_on[a]),
            beside_run=_ends_run(bouts, of_run, a, b) & (ordinary[a] == 0) & ~(moved > HOME_KM),
        )


def _around(bouts: Bouts, values: Ints, a: Ints, b: Ints, within_seconds: Floats | int) -> tuple[Ints, Ints]:
    """The sums of the bouts' values back from each ``a``, and on from each ``b``."""
    totals = np.append(0, np.cumsum(values))
    earliest = np.searchsorted(bouts.end, bouts.end[a] - within_seconds)
    latest = np.searchsorted(bouts.begin, bouts.begin[b] + within_seconds, side="right")
    return totals[a + 1] - totals[earliest], totals[latest] - totals[b]


def _quiet_chain(bouts: Bouts, moments: Ints, a: Ints, b: Ints, scale_seconds: Floats) -> Bools:
    """Where no bout close by has a second moment, yet together they have the size of an event."""
    lively = np.add(*_around(bouts, moments, a, b, np.minimum(scale_seconds / 2, NEARBY_SECONDS))) > 0
    photos = np.add(*_around(bouts, bouts.photos, a, b, np.minimum(scale_seconds / 3, NEARBY_SECONDS)))
    return np.asarray(~lively & (photos - (a == b) * bouts.photos[a] >= EVENT_PHOTOS))


def _between_few_photos(gaps: Floats) -> Bools:
    """Which gaps part two errands that are each too small to be an event."""
    starts = run_starts(gaps > LINGER_SECONDS[1])
    few = np.diff(starts, append=len(gaps) + 1) < EVENT_PHOTOS
    found = np.zeros(len(gaps), dtype=np.bool_)
    found[starts[1:] - 1] = few[:-1] & few[1:]
    return found


def _ends_run(bouts: Bouts, of_run: Bools, a: Ints, b: Ints) -> Bools:
    """A trip's thin first or last day has an empty day beyond it, as a daily snapshot doesn't."""
    opens = of_run[b] & ~np.isin(bouts.day[a] - 1, bouts.day)
    closes = of_run[a] & ~np.isin(bouts.day[b] + 1, bouts.day)
    return np.asarray(opens | closes)


def _journey_km(where: Whereabouts, a: Ints, b: Ints, moved_km: Floats, either_full: Bools) -> Floats:
    nearer = np.minimum(where.from_home_km[a], where.from_home_km[b])
    farther = np.maximum(where.from_home_km[a], where.from_home_km[b])
    # Close to home, snapshots from work are no journey, nor are two day trips in different directions.
    stayed_out = (nearer > _DAY_TRIP_KM) | (either_full & (moved_km < farther))
    return np.where((nearer > HOME_KM) & stayed_out, nearer, 0.0)


def _crosses(where: Whereabouts, a: Ints, b: Ints, moved_km: Floats) -> Bools:
    changed = (where.at_home[a] & where.away[b]) | (where.away[a] & where.at_home[b])
    # A walk along the edge of home crosses it without going anywhere.
    return changed & (moved_km > HOME_KM / 2)
