"""A fixed gap (Cooper et al. 2003, section 6). Most photo tools that find events use this."""

from dataclasses import dataclass

import numpy as np

from photoevents.detect.labels import cut_at
from photoevents.detect.timeline import Ints, Timeline
from photoevents.times import HOUR


@dataclass(frozen=True, kw_only=True)
class Threshold:
    """Cut wherever ``t[i + 1] - t[i] > gap_seconds``.

    Parameters
    ----------
    gap_seconds
        The paper tunes it for each collection. The default is LibrePhotos', which spans a night.
    granularity
        Each step up halves the gap.

    Examples
    --------
    >>> Threshold(gap_seconds=60).detect(Timeline.from_seconds([0, 60, 121])).tolist()
    [0, 0, 1]
    """

    gap_seconds: float = 36 * HOUR
    granularity: float = 0.0

    def detect(self, timeline: Timeline) -> Ints:
        return cut_at(timeline, np.diff(timeline.seconds) > self.gap_seconds / 2**self.granularity)
