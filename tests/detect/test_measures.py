import math
from dataclasses import dataclass

import numpy as np
import pytest

from photoevents.detect.labels import Example
from photoevents.detect.measures import bcubed_f1, boundary_scores, divergence, nmi, score
from photoevents.detect.timeline import Timeline
from photoevents.detect.validation import cross_validated

TRUTH, FOUND = np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1])


def test_boundary_scores_follow_equations_11_to_13():
    # Of 3 found boundaries 1 is right, and there are 2 true ones.
    found = boundary_scores(np.array([0, 0, 1, 1, 2, 2]), np.array([0, 1, 2, 2, 2, 3]))
    assert found == pytest.approx((1 / 3, 1 / 2, 2 / 5))


def test_bcubed_averages_over_photos():
    # Precision is (2/3 + 2/3 + 1/3 + 1) / 4 = 2/3, and recall (1 + 1 + 1/2 + 1/2) / 4 = 3/4.
    assert bcubed_f1(TRUTH, FOUND) == pytest.approx(12 / 17)


def test_nmi_is_twice_the_information_over_both_entropies():
    information = math.log(4 / 3) / 2 + math.log(2 / 3) / 4 + math.log(2) / 4
    entropies = math.log(2) + 0.75 * math.log(4 / 3) + 0.25 * math.log(4)
    assert nmi(TRUTH, FOUND) == pytest.approx(2 * information / entropies)


def test_divergence_gives_nothing_for_what_chance_would_find():
    truth = np.repeat(np.arange(20), 50)
    assert divergence(truth, np.zeros(1000, int)) == pytest.approx(0)
    assert divergence(truth, np.arange(1000)) == pytest.approx(0)
    assert divergence(truth, truth) == pytest.approx(1 - (1 + 49 * 49 / 999) / 50, abs=0.005)


@pytest.mark.parametrize("labels", [[0], [4, 4], [0, 1, 0, 2]])
def test_the_same_events_under_other_numbers_are_perfect(labels):
    assert score(np.array(labels), 9 - np.array(labels))[:5] == pytest.approx([1] * 5)


def test_unlabelled_photos_may_be_grouped_in_any_way_among_themselves():
    assert score(np.array([0, 0, -1, -1, -1, 1]), np.array([0, 0, 1, 2, 3, 4]))[:5] == pytest.approx([1] * 5)
    assert score(np.array([0, 0, -1, 1]), np.array([0, 0, 0, 1])).recall == 0.5


@dataclass
class Memoriser:
    """Finds just the boundaries that it was trained on."""

    starts: tuple = ()

    def fit(self, examples):
        return Memoriser([t for timeline, labels in examples for t in timeline.seconds[1:][np.diff(labels) != 0]])

    def detect(self, timeline):
        return np.searchsorted(self.starts, timeline.seconds, side="right")


def test_cross_validation_gives_no_credit_for_remembering_labels():
    example = Example(Timeline.from_seconds(np.arange(30)), np.arange(30) // 2)
    assert Memoriser().fit([example]).detect(example.timeline).max() == 14
    assert cross_validated(Memoriser(), example).max() == 0


def test_cross_validation_keeps_interleaved_events_whole_across_folds():
    class Alternating(Memoriser):
        def fit(self, examples):
            return self

        def detect(self, timeline):
            return np.arange(len(timeline)) % 2

    example = Example(Timeline.from_seconds(np.arange(9)), np.zeros(9, int))
    assert cross_validated(Alternating(), example).tolist() == [0, 1] * 4 + [0]
