"""The one tree that events, parts, granularity and the slider all cut: a strength for each gap.

A strength is in hundredths of a step of granularity. A gap is cut at granularity ``g`` if its strength is
over ``-100 * g``, so a finer cut keeps every boundary of a coarser one. Events are the cut at 0 unless a
setting says otherwise, and their parts are the cut at `PART_GRANULARITY`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from photoevents.detect.timeline import Bools

Strengths = NDArray[np.int16]

STEP = 100
WEAKEST, STRONGEST = -4 * STEP, 4 * STEP
"""No granularity cuts the weakest gaps, and every granularity cuts the strongest."""

PART_GRANULARITY = 2


class Gaps(NamedTuple):
    """What a method says of each of a track's n - 1 gaps, whatever the granularity."""

    strength: Strengths
    reason: NDArray[np.int8]  # see `photoevents.detect.reasons.Reason`

    @classmethod
    def weakest(cls, count: int) -> "Gaps":
        """So many gaps that are never cut."""
        return cls(np.full(count, WEAKEST, dtype=np.int16), np.zeros(count, dtype=np.int8))


def cuts(strength: Strengths, granularity: float = 0.0) -> Bools:
    """Which gaps are boundaries at a granularity.

    Examples
    --------
    >>> cuts(np.array([150, -50, -250]), granularity=1).tolist()
    [True, True, False]
    """
    return strength > -STEP * granularity
