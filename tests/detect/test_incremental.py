"""The contract that the store relies on, for both incremental methods."""

import subprocess
import sys
from dataclasses import replace

import msgspec
import numpy as np
import pytest

from photoevents.detect.auto import Auto
from photoevents.detect.homes import Home
from photoevents.detect.incremental import Analysis, Habit, Profile
from photoevents.detect.similarity import Similarity
from photoevents.detect.strength import cuts
from photoevents.detect.timeline import Timeline
from photoevents.times import DAY, HOUR
from tests.detect.lives import BERLIN, HAMBURG, Life, erratic, published

both_methods = pytest.mark.parametrize("method", [Auto(), Similarity()], ids=["auto", "similarity"])


def context(seconds, gap, method):
    """The least slice that the contract promises is enough for a gap."""
    start = np.searchsorted(seconds, seconds[gap] - method.reach_seconds)
    stop = np.searchsorted(seconds, seconds[gap + 1] + method.reach_seconds, side="right")
    return slice(max(start - method.reach_photos, 0), stop + method.reach_photos)


@both_methods
@pytest.mark.parametrize("seed", range(12))
def test_a_gap_depends_only_on_the_profile_and_the_photos_in_reach(method, seed):
    track = erratic(seed)
    method = replace(method, granularity=(0, 0, -1, 2)[seed % 4])
    levels = method.levels(track.seconds)
    middle = track.seconds[len(track) // 2]
    profile = Profile(
        method.select({0: track}, {0: levels}).level - seed % 2,
        (),
        {0: (Home(0, *BERLIN), Home(middle, *HAMBURG))},
        {0: (Habit(0), Habit(middle, ordinary_weight=seed % 5, level_shift=-2, snapshot_percent=60, lasting=True))},
    )
    gaps = method.gaps(track, levels, profile, 0)
    cut = cuts(gaps.strength, method.granularity)
    assert 0 < cut.sum() < len(cut)
    assert not cut[np.diff(track.seconds) == 0].any()
    for gap in np.flatnonzero((np.diff(track.seconds) > HOUR) | (np.arange(len(cut)) % 20 == 0)):
        window = context(track.seconds, gap, method)
        part = track.take(window)
        part_levels = method.levels(part.seconds)
        assert part_levels[gap - window.start] == levels[gap]
        part_gaps = method.gaps(part, part_levels, profile, 0)
        assert [values[gap - window.start] for values in part_gaps] == [values[gap] for values in gaps]


@both_methods
@pytest.mark.parametrize("seed", range(6))
def test_a_finer_granularity_keeps_every_boundary(method, seed):
    analysis = Analysis.of(erratic(seed), method)
    steps = [replace(method, granularity=step / 2) for step in range(-6, 7)]
    found = np.array([np.diff(analysis.events(step)) for step in steps])
    assert (np.diff(found, axis=0) >= 0).all()
    assert found[0].sum() < found[-1].sum()


@both_methods
def test_the_profile_is_the_same_whichever_numbers_the_owners_have(method):
    tracks = [erratic(seed) for seed in range(4)]

    def select(order):
        by_owner = {owner: tracks[i] for owner, i in enumerate(order)}
        return method.select(by_owner, {o: method.levels(track.seconds) for o, track in by_owner.items()})

    first, second = select([0, 1, 2, 3]), select([3, 1, 0, 2])
    assert (first.level, first.confidence) == (second.level, second.confidence)
    assert (first.homes.get(0), first.habits.get(0)) == (second.homes.get(2), second.habits.get(2))


@both_methods
def test_the_method_and_its_profile_survive_json(method):
    profile = Analysis.of(Life().weekdays(range(60)).timeline, method).profile
    assert profile.homes_at(0) == [(52.5, 13.4)]
    for record in (method, profile):
        assert msgspec.json.decode(msgspec.json.encode(record), type=type(record)) == record


@both_methods
def test_no_owners_and_owners_without_photos_select_alike(method):
    empty = Timeline.from_seconds([])
    levels = method.levels(empty.seconds)
    profile = method.select({3: empty}, {3: levels})
    assert profile == method.select({}, {})
    assert len(profile.confidence) == len(method.scales_seconds)
    assert method.gaps(empty, levels, profile, 3).strength.tolist() == profile.homes_at(0) == []


@both_methods
@pytest.mark.parametrize(
    "seconds",
    [[], [5], [5] * 50, np.arange(10_000) // 10],
    ids=["empty", "one photo", "identical times", "a burst of 10,000"],
)
def test_photos_with_nothing_between_them_are_one_event(method, seconds):
    assert method.detect(Timeline.from_seconds(seconds)).tolist() == [0] * len(seconds)


@both_methods
def test_a_photo_from_the_year_2_stands_alone_and_changes_nothing(method):
    track = Life().shoot("a", 0, (10, 12), 20).shoot("b", 9, (10, 12), 20).timeline
    seconds = np.append(-1968 * 365.2425 * DAY, track.seconds)
    timeline = Timeline(seconds, np.append(10, track.lat), np.append(10, track.lon))
    assert np.bincount(method.detect(timeline)).tolist() == [1, 20, 20]


def test_reset_clocks_join_no_real_event():
    timeline, _ = published("other", "sed2013_sample.csv")
    labels = Auto().detect(timeline)
    for event in np.unique(labels):
        assert np.ptp(timeline.seconds[labels == event]) < 60 * DAY


def test_the_daemons_methods_need_no_scipy():
    code = (
        "import sys; from photoevents.detect import auto, similarity, timeline;"
        "auto.Auto().detect(timeline.Timeline.from_seconds([0, 1e6])); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_older_first_photo_changes_no_home_and_another_moving_day_does():
    def living(since, moved):
        return Profile(0, (), homes={1: (Home(since, 48.1, 11.6), Home(moved, 38.7, -9.1))})

    assert living(100, 500).has_homes_of(living(50, 500))
    assert not living(100, 500).has_homes_of(living(100, 600))
    assert not Profile(0, ()).has_homes_of(living(100, 500))
