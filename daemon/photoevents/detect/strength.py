"""The one tree that events, parts, granularity and the slider all cut: a strength for each gap.

A strength is in hundredths of a step of granularity. A gap is cut at granularity ``g`` if its strength is
over ``-100 * g``, so a finer cut keeps every boundary of a coarser one. Events are the cut at 0 unless a
setting says otherwise, and their parts are the cut at `PART_GRANULARITY`. Importing this doesn't load numpy.
"""

lazy from photoevents.detect.timeline import Bools, Strengths

STEP = 100
WEAKEST, STRONGEST = -4 * STEP, 4 * STEP
"""No granularity cuts the weakest gaps, and every granularity cuts the strongest."""

PART_GRANULARITY = 2
PART_STRENGTH = -STEP * PART_GRANULARITY
"""A stronger gap ends a part."""


def cuts(strength: Strengths, granularity: float = 0.0) -> Bools:
    """Which gaps are boundaries at a granularity.

    Examples
    --------
    >>> import numpy as np
    >>> cuts(np.array([150, -50, -250]), granularity=1).tolist()
    [True, True, False]
    """
    return strength > min(max(-STEP * granularity, WEAKEST), STRONGEST - 1)
