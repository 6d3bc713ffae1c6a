"""Each method on a small case, with the arithmetic from its paper beside it."""

import math
from dataclasses import replace

import numpy as np
import pytest

from photoevents.detect.adaptive import Adaptive
from photoevents.detect.joint import Joint
from photoevents.detect.labels import Example
from photoevents.detect.lvq import Codebook, Lvq
from photoevents.detect.phototoc import PhotoToc
from photoevents.detect.scale_space import ScaleSpace, smoothed_gaps
from photoevents.detect.similarity import Similarity
from photoevents.detect.social import Clusters, Distances
from photoevents.detect.social_fused import Normal, SocialFused
from photoevents.detect.social_vote import SocialVote
from photoevents.detect.threshold import Threshold
from photoevents.detect.timeline import Timeline
from photoevents.detect.two_means import TwoMeans
from photoevents.errors import BadInput
from photoevents.times import DAY, HOUR

NAN = math.nan


def with_gaps(*gaps):
    return Timeline.from_seconds(np.cumsum([0, *gaps]))


def cuts(method, *gaps):
    return np.flatnonzero(np.diff(method.detect(with_gaps(*gaps)))).tolist()


def crowd(*photos):
    """From (seconds, owner, lat, lon, tags) for each photo."""
    seconds, owner, lat, lon, tags = zip(*photos, strict=True)
    columns = (np.array(column, dtype=float) for column in (seconds, lat, lon))
    return Timeline(*columns, owner=np.array(owner), tags=[frozenset(words) for words in tags])


def test_threshold_cuts_only_above_the_gap():
    assert cuts(Threshold(), 36 * HOUR, 36 * HOUR + 1, 5) == [1]


def test_phototoc_compares_a_gap_with_the_geometric_mean_around_it():
    # With d = 1 the rule is g >= 17 (10 g 10)^(1/3), so g >= 17^1.5 * 10 = 700.9.
    assert cuts(PhotoToc(half_window=1), 10, 701, 10) == [1]
    assert cuts(PhotoToc(half_window=1), 10, 700, 10) == []


def test_adaptive_splits_each_cluster_at_its_own_outliers():
    # Gaps of 10, 20, 30, 40 and more have quartiles of 20 and 40, so the limit is 40 + 2.5 * 20 = 90.
    assert cuts(Adaptive(), 10, 20, 91, 30, 40, 2 * DAY, 10, 20, 90, 30, 40) == [2, 5]
    assert cuts(Adaptive(), 10, 20, 91, 30, 40, 2 * DAY, 100, 200, 900, 300, 400) == [2, 5]


def test_adaptive_agrees_with_numpys_quartiles():
    gaps = np.random.default_rng(0).lognormal(6, 3, 500)
    expected = gaps > DAY
    for cluster in np.unique(np.cumsum(gaps > DAY)[gaps <= DAY]):
        inside = (np.cumsum(gaps > DAY) == cluster) & (gaps <= DAY)
        lower, upper = np.quantile(gaps[inside], [0.25, 0.75])
        expected[inside] = gaps[inside] > upper + 2.5 * (upper - lower)
    assert cuts(Adaptive(), *gaps) == np.flatnonzero(expected).tolist()


def test_two_means_takes_the_split_with_the_least_squared_error():
    # {1, 2, 3} and {10, 20} err by 2 + 50 = 52; {1, 2, 3, 10} and {20} by 50 + 0.
    assert cuts(TwoMeans(), 1, 20, 2, 10, 3) == [1]
    # {1, 2, 3} and {12, 20} err by 2 + 32 = 34; {1, 2, 3, 12} and {20} by 77.
    assert cuts(TwoMeans(), 1, 20, 2, 12, 3) == [1, 3]


def test_scale_space_filters_by_equation_7():
    # One gap of 100 spreads as 100 exp(-j^2 / 2) / sqrt(2 pi).
    assert smoothed_gaps(np.array([0, 100.0, 0, 0]), 1) == pytest.approx([24.197, 39.894, 24.197, 5.399], abs=1e-3)
    assert cuts(ScaleSpace(sigmas=(1,), threshold_seconds=39), 0, 100, 0, 0) == [1]
    assert cuts(ScaleSpace(sigmas=(1,), threshold_seconds=40), 0, 100, 0, 0) == []


def test_scale_space_traces_a_shifted_peak_back_to_its_gap():
    # At sigma 2 the middle gap scores 0.1995 (1 + 190 * 0.8825) = 33.6, and the first 31.0.
    assert smoothed_gaps(np.array([100.0, 1, 90]), 2).argmax() == 1
    assert cuts(ScaleSpace(sigmas=(2,), threshold_seconds=32), 100, 1, 90) == [0]


def test_lvq_moves_the_nearest_vector_by_equation_5():
    codebook = Codebook(np.array([[0.0, 0.0], [1.0, 1.0]]), np.array([False, True]))
    trained = codebook.trained(np.array([[0.8, 0.6], [0.2, 0.4]]), np.array([True, True]), rate=0.5)
    # The boundary vector goes half way to the first sample. The other backs off a quarter from the second.
    assert trained.vectors == pytest.approx(np.array([[-0.05, -0.1], [0.9, 0.8]]))
    assert trained.classify(np.array([[0.4, 0.3], [0.5, 0.4]])).tolist() == [False, True]


@pytest.mark.parametrize("days_per_event", [1, 4])
def test_lvq_learns_whether_a_person_splits_trips_into_days(days_per_event):
    def trips(count):
        day = np.repeat(np.arange(4 * count), 10)
        seconds = day * DAY + day // 4 * 60 * DAY + np.tile(np.arange(10), 4 * count) * 300
        return Example(Timeline.from_seconds(seconds), day // days_per_event)

    unseen = trips(3)
    assert Lvq().fit([trips(10)]).detect(unseen.timeline).tolist() == unseen.labels.tolist()


@pytest.mark.parametrize(("equation", "near"), [(10, 0.6), (9, 0.25 / math.e + 0.75 * 0.6)])
def test_joint_similarity_follows_equations_9_and_10(equation, near):
    # The pictures' cosine is 0.6, but the third is over 48 hours away and the fourth shows nothing.
    seconds = np.array([0, 12, 60, 12]) * float(HOUR)
    units = np.array([[1, 0], [0.6, 0.8], [0.6, 0.8], [0, 0]])
    found = Joint(equation=equation).similarity(seconds, units, 12 * HOUR, np.zeros(3, int), np.arange(1, 4))
    assert found == pytest.approx([near, math.exp(-5), math.exp(-1)])


def test_joint_keeps_two_days_together_only_if_they_look_alike():
    days = with_gaps(*[60] * 9, 30 * HOUR, *[60] * 9)
    alike, unlike = np.ones((20, 2)), np.repeat(np.eye(2), 10, axis=0)
    assert Similarity().detect(days).max() == 1
    assert Joint().detect(replace(days, features=alike)).max() == 0
    assert Joint().detect(replace(days, features=unlike)).tolist() == [0] * 10 + [1] * 10


def test_joint_needs_pictures():
    with pytest.raises(BadInput, match="folder of photos"):
        Joint().detect(with_gaps(1))


def test_clusters_are_compared_by_mean_time_mean_place_and_pooled_tags():
    clusters = Clusters.of(crowd((0, 0, 0, 179.9, "ab"), (10, 0, 0, -179.9, "c"), (65, 1, 1, 180, "bcd")))
    assert clusters.of_photo.tolist() == [0, 0, 1]
    assert np.ravel(clusters.apart) == pytest.approx([60, 111.195, 1 - 2 / 4, 0], abs=1e-3)


@pytest.mark.parametrize(("between", "merged"), [(14, True), (15, False)])
def test_a_cluster_is_compared_with_the_next_15(between, merged):
    others = [(1 + n, 2 + n, NAN, NAN, "") for n in range(between)]
    labels = SocialVote().detect(crowd((0, 0, 5, 5, "a"), *others, (99, 1, 5, 5, "a")))
    assert (labels[0] == labels[-1]) == merged


def test_a_photo_dated_at_its_upload_makes_no_cluster():
    timeline = with_gaps(*[10] * 9, 90 * DAY)
    assert Clusters.of(timeline).count == 2
    assert Clusters.of(replace(timeline, uploaded=np.full(11, timeline.seconds[-1]))).count == 1


@pytest.mark.parametrize(
    ("lat", "tags", "merged"), [(5, "ab", True), (5, "xy", False), (6, "ab", False), (NAN, "ab", False)]
)
def test_vote_merges_two_owners_only_on_place_and_tags_together(lat, tags, merged):
    # 0.2 + 0.2 is over 0.3, and either alone isn't.
    labels = SocialVote().detect(crowd((0, 0, 5, 5, "ab"), (60, 1, lat, 5, tags)))
    assert (labels[0] == labels[1]) == merged


def test_vote_learns_thresholds_between_the_pairs_of_one_event_and_the_rest():
    # One event's photos are 11.1 km apart and share 1 tag of 3. The nearest other is 100.1 km off, with none.
    timeline = crowd((0, 0, 0, 5, "ab"), (1, 1, 0.1, 5, "bc"), (2, 2, 1, 5, "x"))
    taught = SocialVote().fit([Example(timeline, np.array([0, 0, 1]))])
    assert (taught.near_km, taught.tag_distance) == pytest.approx((55.6, (2 / 3 + 1) / 2), abs=0.01)
    assert (SocialVote().detect(timeline).tolist(), taught.detect(timeline).tolist()) == (
        [0, 1, 2],
        [0, 0, 1],
    )


def test_fusion_weighs_normalised_distances_by_table_1():
    method = SocialFused(seconds=Normal(100, 50), km=Normal(2, 1), tags=Normal(0.5, 0.25))
    # z is 0 for time, -1 for place and 1 for tags, so 1 - Phi is 0.5, 0.8413 and 0.1587.
    apart = Distances(np.array([100, 100]), np.array([1, NAN]), np.array([0.75, 0.75]), np.array([False, True]))
    expected = [0.06 * 0.5 + 0.28 * 0.8413 + 0.22 * 0.1587, 0.08 * 0.5 + 0.30 * 0.1587 + 0.60]
    assert method.fused(apart) == pytest.approx(expected, abs=1e-4)


def test_fusion_learns_from_pairs_of_one_event_only():
    # Half of the pairs are 100 s apart, and half 300 s.
    taught = SocialFused().fit([Example(with_gaps(100, DAY, 300, DAY, 5), np.array([0, 0, 1, 1, -1, -1]))])
    assert taught.seconds == pytest.approx((200, 100), rel=0.05)
    assert taught.km == SocialFused().km
