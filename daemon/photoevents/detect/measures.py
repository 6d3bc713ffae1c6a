"""How well found events match a person's, by the measures of both papers.

Labels are in time order. A person's may be `UNLABELLED`: such photos take no part in the measures of
clusters, and a gap between two of them takes none in the measures of boundaries.
"""

from typing import NamedTuple

import numpy as np

from photoevents.detect.labels import UNLABELLED, known_gaps
from photoevents.detect.timeline import Ints

_SHUFFLES = 5


class Scores(NamedTuple):
    """Higher is better, and 1 is the most."""

    precision: float
    recall: float
    f_score: float
    bcubed_f1: float
    nmi: float
    divergence: float


def score(truth: Ints, found: Ints) -> Scores:
    """Every measure. At least one photo must be labelled."""
    labelled = truth != UNLABELLED
    clusters = truth[labelled], found[labelled]
    return Scores(*boundary_scores(truth, found), bcubed_f1(*clusters), nmi(*clusters), divergence(*clusters))


def boundary_scores(truth: Ints, found: Ints) -> tuple[float, float, float]:
    """Precision, recall and F-score of the boundaries (Cooper et al. 2003, Eq. 11 to 13).

    A share of no boundaries counts as 1: finding none makes no false one.

    Examples
    --------
    >>> boundary_scores(np.array([0, 0, 1, 1]), np.array([0, 1, 2, 2]))
    (0.5, 1.0, 0.6666666666666666)
    """
    known = known_gaps(truth)
    true, detected = (np.diff(truth) != 0)[known], (np.diff(found) != 0)[known]
    correct, true_count, detected_count = (int(gaps.sum()) for gaps in (true & detected, true, detected))
    return (
        _share(correct, detected_count),
        _share(correct, true_count),
        _share(2 * correct, detected_count + true_count),
    )


def bcubed_f1(truth: Ints, found: Ints) -> float:
    """The harmonic mean of B-cubed precision and recall.

    A photo's precision is the share of its found event that is in its true event, and its recall the
    share of its true event that is in its found one. Each is averaged over the photos.
    """
    both, in_truth, in_found = _overlaps(truth, found)
    precision, recall = (float((both**2 / sizes).sum()) / len(truth) for sizes in (in_found, in_truth))
    return 2 * precision * recall / (precision + recall)


def nmi(truth: Ints, found: Ints) -> float:
    """Normalised mutual information, ``2 I / (H1 + H2)``. It is 1 where both have a single event."""
    both, in_truth, in_found = _overlaps(truth, found)
    joint, first, second = (float((both * np.log(len(truth) / sizes)).sum()) for sizes in (both, in_truth, in_found))
    return max(_share(2 * (first + second - joint), first + second), 0.0)


def divergence(truth: Ints, found: Ints, *, seed: int = 0) -> float:
    """B-cubed F1, less its mean over a few shuffles of the photos among found events of the same sizes."""
    random = np.random.default_rng(seed)
    chance = np.mean([bcubed_f1(truth, random.permutation(found)) for _ in range(_SHUFFLES)])
    return bcubed_f1(truth, found) - float(chance)


def _overlaps(truth: Ints, found: Ints) -> tuple[Ints, Ints, Ints]:
    """For each true and found event that meet: their common photos, and the size of each."""
    _, rows, row_sizes = np.unique(truth, return_inverse=True, return_counts=True)
    _, columns, column_sizes = np.unique(found, return_inverse=True, return_counts=True)
    cells, both = np.unique(rows * len(column_sizes) + columns, return_counts=True)
    return both, row_sizes[cells // len(column_sizes)], column_sizes[cells % len(column_sizes)]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 1.0
