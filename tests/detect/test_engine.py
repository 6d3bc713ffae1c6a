"""Novelty, the tree and confidence, against the paper's equations written out on the full matrix."""

from itertools import pairwise

import numpy as np
import pytest

from photoevents.detect.auto.scale import SCALES_SECONDS, Evidence
from photoevents.detect.confidence import confidence
from photoevents.detect.novelty import checkerboard, kernel_novelty, novelty
from photoevents.detect.timeline import Timeline, labels_from_cuts
from photoevents.detect.tree import levels_from_novelty, peaks, time_levels
from photoevents.times import DAY, HOUR
from tests.detect.lives import erratic


def dense_similarity(seconds, scale):
    return np.exp(-np.abs(seconds[:, None] - seconds) / scale)


def dense_novelty(matrix, half=6):
    offsets = np.arange(2 * half) - half + 0.5
    kernel = np.array([[np.sign(a * b) * np.exp(-(a * a + b * b) / (half**2 / 2)) for a in offsets] for b in offsets])
    padded = np.pad(matrix, half - 1, mode="edge")
    sums = [(padded[i : i + 2 * half, i : i + 2 * half] * kernel).sum() for i in range(len(matrix) - 1)]
    return np.array(sums) / kernel.clip(min=0).sum()


def dense_terms(seconds, cuts, scale):
    matrix = dense_similarity(seconds, scale)
    blocks = [slice(*ends) for ends in pairwise([0, *np.flatnonzero(cuts) + 1, len(seconds)])]
    return [matrix[a, a].mean() for a in blocks], [matrix[a, b].mean() for a, b in pairwise(blocks)]


@pytest.mark.parametrize("count", [1, 2, 3, 11, 12, 13, 200])
@pytest.mark.parametrize("scale", [HOUR, DAY, 85 * DAY])
def test_novelty_is_equation_3(count, scale):
    seconds = erratic(count, count).seconds
    assert novelty(seconds, scale) == pytest.approx(dense_novelty(dense_similarity(seconds, scale)), abs=1e-12)


@pytest.mark.parametrize("half", [1, 3, 6, 10])
def test_the_kernel_serves_any_similarity_and_width(half):
    features = np.random.default_rng(half).normal(size=(40, 3))
    matrix = features @ features.T
    found = kernel_novelty(lambda i, j: matrix[i, j], 40, half_width=half)
    assert found == pytest.approx(dense_novelty(matrix, half), abs=1e-12)


def test_a_perfect_boundary_scores_one_and_no_change_scores_zero():
    assert checkerboard().shape == (12, 12)
    scores = novelty(np.repeat([0.0, 1e9], 20), HOUR)
    assert scores[[0, 19, -1]] == pytest.approx([0, 1, 0], abs=1e-12)


@pytest.mark.parametrize("count", [1, 2, 3, 64, 201])
@pytest.mark.parametrize("share_cut", [0, 0.1, 1])
@pytest.mark.parametrize("scale", [HOUR, DAY, 85 * DAY])
def test_confidence_is_equation_8(count, share_cut, scale):
    seconds = erratic(count, count).seconds
    cuts = np.random.default_rng(count).random(count - 1) < share_cut
    within, between = dense_terms(seconds, cuts, scale)
    assert confidence(seconds, cuts, scale) == pytest.approx(sum(within) - sum(between), abs=1e-11)


def test_mean_confidence_is_the_shrunk_difference_of_the_dense_means():
    seconds = erratic(1).seconds
    levels = time_levels(seconds, SCALES_SECONDS)
    found = Evidence.of(seconds, levels).so_far().confidence()[:, -1]
    for level, scale in enumerate(SCALES_SECONDS):
        within, between = dense_terms(seconds, levels <= level, scale)
        difference = np.mean(within) - np.mean(between or [0])
        assert found[level] == pytest.approx(difference * len(within) / (len(within) + 1))


def test_peaks_are_local_maxima_above_the_threshold():
    scores = np.array([0.9, 0.2, 0.4, 0.2, 0.7, 0.7, 0.6, 0.8])
    assert np.flatnonzero(peaks(scores)).tolist() == [0, 4, 7]
    assert np.flatnonzero(peaks(scores, threshold=0.3)).tolist() == [0, 2, 4, 7]


def test_a_gap_has_the_coarsest_level_at_which_it_peaks():
    seconds = np.repeat([0.0, 3 * HOUR, 30 * DAY], 10)
    levels = time_levels(seconds, (10 * DAY, DAY, HOUR))
    assert levels.dtype == np.int8
    assert {int(gap): levels[gap] for gap in np.flatnonzero(levels < 3)} == {9: 2, 19: 0}


def test_a_gap_of_no_time_is_no_boundary_whatever_its_novelty():
    assert levels_from_novelty([np.array([1.0, 0.0, 1.0])], np.array([0.0, 0, 1, 2])).tolist() == [1, 1, 0]


def test_a_long_timeline_has_no_seams_between_its_blocks():
    seconds = erratic(2, 40_000).seconds
    whole = levels_from_novelty((novelty(seconds, scale) for scale in SCALES_SECONDS), seconds)
    assert np.array_equal(time_levels(seconds, SCALES_SECONDS), whole)


def test_a_timeline_is_taken_apart_by_owner_with_all_its_columns():
    column = np.arange(4.0)
    tags = [frozenset(tag) for tag in "abcd"]
    timeline = Timeline(column, column, column, np.array([7, 2, 7, 2]), column, tags, np.eye(4))
    owners = dict(timeline.by_owner())
    assert {owner: indices.tolist() for owner, indices in owners.items()} == {2: [1, 3], 7: [0, 2]}
    part = timeline.take(owners[2])
    assert (part.uploaded.tolist(), part.tags, part.features.shape) == ([1, 3], [{"b"}, {"d"}], (2, 4))
    assert labels_from_cuts(np.array([True, False])).tolist() == [0, 1, 1]
