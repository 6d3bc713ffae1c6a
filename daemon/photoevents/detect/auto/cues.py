"""What the photos around each gap say about it. The model weighs these cues, and the rules read them.

Every cue looks at most `REACH_SECONDS` and a few photos to each side, and keeps running sums only of
whole numbers, so a slice of a track gives exactly the same cues as the whole. Photos are counted after
crowded stretches have been thinned.
"""

from dataclasses import dataclass, fields

import numpy as np

from photoevents.detect.auto.bouts import EVENT_PHOTOS, LINGER_SECONDS, PAUSE_SECONDS, Bouts, new_moments
from photoevents.detect.auto.habits import habits_at
from photoevents.detect.auto.scale import SCALES_SECONDS
from photoevents.detect.auto.trips import Whereabouts, in_run_of_full_days
from photoevents.detect.crowds import telling_photos
from photoevents.detect.geo import distance_km
from photoevents.detect.homes import HOME_KM
from photoevents.detect.incremental import Profile
from photoevents.detect.timeline import Bools, Floats, Ints, Levels, Timeline, labels_from_cuts, run_starts
from photoevents.times import DAY, HOUR

REACH_SECONDS = 7 * DAY
"""How far photos are counted. A run of full days looks five days away, and may borrow a position from a sixth."""

NEARBY_SECONDS = 3 * DAY
"""A long weekend: how far activity is counted, and the longest gap in a run of full days."""

DAY_TRIP_KM = 100.0
"""Within this distance people sleep at home, and commute. A guess."""

# A day is full when it weighs this much more than its owner's ordinary day, and this many times as much.
_FULL_WEIGHT, _TIMES_ORDINARY = EVENT_PHOTOS, 2
_CONTRAST_GAPS = 3
# A pause this long is a night at any hour, since the camera may be on another zone's time.
_NIGHT_SECONDS = 6 * HOUR


@dataclass(frozen=True)
class Cues:
    """The cues for the g gaps of a track that are over 10 minutes long. Every attribute has shape (g,).

    Attributes
    ----------
    gap, seconds
        Each gap's index in the track, and its length.
    contrast
        How many times it would have to be halved to equal the geometric mean of the 7 gaps around it.
    peak_seconds
        The coarsest scale at which novelty peaks there, or half the finest scale.
    scale_seconds
        The selected scale, as this owner's habits shift it there.
    snapshot_share
        How many of the owner's days with photos, at that time of their life, hold only snapshots.
    new_day
        It passes 04:00.
    overnight
        It is long enough to have been slept through.
    sittings, week_photos
        On the quieter side: how often the camera came out within 3 days, and the photos within 7.
    moments
        On the busier side: the moments within 12 hours.
    day_photos
        The photos of the day before it or of the day after, whichever has fewer.
    full_sides
        How many of the bouts on its two sides would fill a day.
    density
        Photos an hour, beyond `EVENT_PHOTOS`, in the thinner of the two bouts.
    in_run
        It lies in a run of full days.
    snapshots
        A few photos on each side and nothing going on, yet enough to make a false event if they joined.
    lively_sides
        On how many of its two sides an outing had a second moment within 3 days.
    daily_life, ordinary_weight
        The owner takes photos on most days, and how many. See `photoevents.detect.auto.habits.Habits`.
    at_home, leaves_home, comes_home
        Both sides are at home, or only the first, or only the second.
    away_km
        Where both sides are on one journey, the nearer one's distance from home. Otherwise 0.
    moved_km, step_km
        The distance between the two bouts, and that between the two photos if they tell it. Or NaN.
    """

    gap: Ints
    seconds: Floats
    contrast: Floats
    peak_seconds: Floats
    scale_seconds: Floats
    snapshot_share: Floats
    new_day: Bools
    overnight: Bools
    sittings: Ints
    week_photos: Ints
    moments: Ints
    day_photos: Ints
    full_sides: Ints
    density: Floats
    in_run: Bools
    snapshots: Bools
    lively_sides: Ints
    daily_life: Bools
    ordinary_weight: Ints
    at_home: Bools
    leaves_home: Bools
    comes_home: Bools
    away_km: Floats
    moved_km: Floats
    step_km: Floats

    @classmethod
    def of(cls, track: Timeline, levels: Levels, profile: Profile, owner: int) -> Cues:
        """Read the cues of a track that isn't empty, given its levels of novelty."""
        telling = telling_photos(track.seconds)
        track = Timeline(track.seconds[telling], track.lat[telling], track.lon[telling])
        seconds, bouts = track.seconds, Bouts.of(track)
        where = Whereabouts.of(track, bouts, profile.homes.get(owner, ()))
        habits = habits_at(profile.habits.get(owner, ()), bouts.begin, where.at_home)
        ordinary = habits.ordinary_weight
        full_weight = np.maximum(_FULL_WEIGHT + ordinary, _TIMES_ORDINARY * ordinary)
        full = bouts.weight >= full_weight
        lively = bouts.moments * (bouts.weight > _TIMES_ORDINARY * ordinary)
        density = (bouts.photos - EVENT_PHOTOS) / np.maximum(bouts.hours, 1e-6)
        day_of_bout = labels_from_cuts(np.diff(bouts.day) > 0)
        day_photos = np.bincount(day_of_bout, bouts.photos).astype(np.int64)[day_of_bout]
        runs_on = np.append(in_run_of_full_days(bouts, full_weight, where.at_home), False)
        of_run = runs_on | np.roll(runs_on, 1)

        gaps = np.diff(seconds)
        is_long = gaps > LINGER_SECONDS[0]
        gap = np.flatnonzero(is_long)
        # The bouts on the two sides are one and the same where the gap is only a pause.
        a, b = np.searchsorted(bouts.last, gap), np.searchsorted(bouts.last, gap + 1)
        scale = np.take(SCALES_SECONDS, profile.level + habits.level_shift[a], mode="clip")
        is_moment = new_moments(seconds)
        new_day = bouts.day[a] != bouts.day[b]
        moved = distance_km(where.lat[a], where.lon[a], where.lat[b], where.lon[b])
        step = distance_km(track.lat[gap], track.lon[gap], track.lat[gap + 1], track.lon[gap + 1])
        # A walk along the edge of home crosses it without going anywhere.
        travelled = moved > HOME_KM / 2
        return cls(
            gap=telling[gap],
            seconds=gaps[gap],
            contrast=_contrast(gaps, gap),
            peak_seconds=np.take([*SCALES_SECONDS, SCALES_SECONDS[-1] / 2], levels[telling[gap]]),
            scale_seconds=scale,
            snapshot_share=habits.snapshot_share[a],
            new_day=new_day,
            overnight=gaps[gap] > np.where(new_day, PAUSE_SECONDS, _NIGHT_SECONDS),
            sittings=np.minimum(*_each_side(seconds, np.append(True, is_long), gap, NEARBY_SECONDS)),
            week_photos=np.minimum(*_each_side(seconds, np.ones(len(seconds), np.bool_), gap, REACH_SECONDS)),
            moments=np.maximum(*_each_side(seconds, is_moment, gap, 12 * HOUR)),
            day_photos=np.minimum(day_photos[a], day_photos[b]),
            full_sides=np.add(full[a], full[b], dtype=np.int64),
            density=np.minimum(density[a], density[b]),
            in_run=np.where(a == b, of_run[a], runs_on[a]),
            snapshots=_between_few_photos(gaps)[gap] & _quiet_chain(bouts, lively, a, b, scale),
            lively_sides=np.count_nonzero(_each_side(seconds, is_moment, gap, NEARBY_SECONDS), axis=0),
            daily_life=habits.daily_life[a],
            ordinary_weight=ordinary[a],
            at_home=where.at_home[a] & where.at_home[b],
            leaves_home=where.at_home[a] & where.away[b] & travelled,
            comes_home=where.away[a] & where.at_home[b] & travelled,
            away_km=_journey_km(where, a, b, moved, full[a] | full[b]),
            moved_km=moved,
            step_km=np.where(np.isnan(step) & (a != b), moved, step),
        )

    def take(self, which: Bools) -> Cues:
        """The cues of some of the gaps."""
        return Cues(**{field.name: getattr(self, field.name)[which] for field in fields(self)})


def _contrast(gaps: Floats, gap: Ints) -> Floats:
    doublings = np.log2(np.maximum(gaps, 1))
    total, count = np.zeros(len(gap)), np.zeros(len(gap))
    for offset in range(-_CONTRAST_GAPS, _CONTRAST_GAPS + 1):
        exists = (gap + offset >= 0) & (gap + offset < len(gaps))
        total += doublings.take(gap + offset, mode="clip") * exists
        count += exists
    return np.asarray(doublings[gap] - total / count)


def _each_side(seconds: Floats, counted: Bools, gap: Ints, within_seconds: float) -> tuple[Ints, Ints]:
    """How many of the counted photos lie in a stretch of time before each gap, and after it."""
    totals = np.append(0, np.cumsum(counted))
    earliest = np.searchsorted(seconds, seconds[gap] - within_seconds)
    latest = np.searchsorted(seconds, seconds[gap + 1] + within_seconds, side="right")
    return totals[gap + 1] - totals[earliest], totals[latest] - totals[gap + 1]


def _around(bouts: Bouts, values: Ints, a: Ints, b: Ints, within_seconds: Floats) -> Ints:
    """The sum of the bouts' values back from each ``a``, and on from each ``b``."""
    totals = np.append(0, np.cumsum(values))
    earliest = np.searchsorted(bouts.end, bouts.end[a] - within_seconds)
    latest = np.searchsorted(bouts.begin, bouts.begin[b] + within_seconds, side="right")
    return np.asarray(totals[latest] - totals[earliest])


def _quiet_chain(bouts: Bouts, moments: Ints, a: Ints, b: Ints, scale_seconds: Floats) -> Bools:
    """Where no bout close by has a second moment, yet together they have the size of an event."""
    lively = _around(bouts, moments, a, b, np.minimum(scale_seconds / 2, NEARBY_SECONDS)) > 0
    photos = _around(bouts, bouts.photos, a, b, np.minimum(scale_seconds / 3, NEARBY_SECONDS))
    return ~lively & (photos >= EVENT_PHOTOS)


def _between_few_photos(gaps: Floats) -> Bools:
    """Which gaps part two errands that are each too small to be an event."""
    starts = run_starts(gaps > LINGER_SECONDS[1])
    few = np.diff(starts, append=len(gaps) + 1) < EVENT_PHOTOS
    found = np.zeros(len(gaps), dtype=np.bool_)
    found[starts[1:] - 1] = few[:-1] & few[1:]
    return found


def _journey_km(where: Whereabouts, a: Ints, b: Ints, moved_km: Floats, either_full: Bools) -> Floats:
    nearer = np.minimum(where.from_home_km[a], where.from_home_km[b])
    farther = np.maximum(where.from_home_km[a], where.from_home_km[b])
    # Close to home, snapshots from work are no journey, nor are two day trips in different directions.
    stayed_out = (nearer > DAY_TRIP_KM) | (either_full & (moved_km < farther))
    return np.where((nearer > HOME_KM) & stayed_out, nearer, 0.0)
