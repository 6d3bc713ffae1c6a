"""Similarity in time and in content together (Cooper et al. 2003, section 5.3)."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from photoevents.detect.confidence import summed_confidence
from photoevents.detect.incremental import Profile
from photoevents.detect.labels import cut_at
from photoevents.detect.novelty import kernel_novelty, time_similarity
from photoevents.detect.similarity import Similarity
from photoevents.detect.strength import cuts
from photoevents.detect.timeline import Floats, Ints, Timeline
from photoevents.detect.tree import levels_from_novelty
from photoevents.errors import BadInput
from photoevents.times import HOUR

HORIZON_SECONDS = 48 * HOUR
"""Photos further apart than this are compared by time alone."""


@dataclass(frozen=True, kw_only=True)
class Joint:
    """Alg. 3, with novelty from a similarity that also looks at the pictures.

    ``C`` is the cosine between two photos' features (Eq. 1), and ``S`` their similarity in time (Eq. 2).
    As in the paper, the joint similarity replaces ``S`` in the novelty; the confidence keeps ``S``. A
    photo whose features are all 0, such as a video, is compared by time alone.

    Parameters
    ----------
    equation
        10 takes ``max(C, S)``, which the paper found better. 9 takes ``a S + (1 - a) C``, where ``a`` is
        the time between the photos as a share of 48 hours.
    granularity
        As for `Similarity`.
    """

    equation: Literal[9, 10] = 10
    granularity: float = 0.0

    def similarity(self, seconds: Floats, units: NDArray[np.floating], scale: float, i: Ints, j: Ints) -> Floats:
        """The joint similarity of photos ``i`` and ``j``, from features of length 1 or 0."""
        apart = np.abs(seconds[i] - seconds[j])
        by_time, by_content = time_similarity(apart, scale), np.einsum("nd,nd->n", units[i], units[j])
        if self.equation == 10:
            joint = np.maximum(by_content, by_time)
        else:
            joint = by_content + apart / HORIZON_SECONDS * (by_time - by_content)
        seen = np.asarray(units.any(axis=1))
        return np.where((apart <= HORIZON_SECONDS) & seen[i] & seen[j], joint, by_time)

    def detect(self, timeline: Timeline) -> Ints:
        if timeline.features is None:
            raise BadInput("The method joint compares pictures, so it needs a folder of photos, not only times.")
        lengths = np.linalg.norm(timeline.features, axis=1, keepdims=True)
        units = timeline.features / np.where(lengths > 0, lengths, 1)
        printed = Similarity(granularity=self.granularity)
        novelties = (
            kernel_novelty(partial(self.similarity, timeline.seconds, units, scale), len(timeline))
            for scale in printed.scales_seconds
        )
        levels = levels_from_novelty(novelties, timeline.seconds)
        scores = summed_confidence({0: timeline}, {0: levels}, printed.scales_seconds)
        gaps = printed.gaps(timeline, levels, Profile(int(np.argmax(scores)), scores), 0)
        return cut_at(timeline, cuts(gaps.strength, self.granularity))
