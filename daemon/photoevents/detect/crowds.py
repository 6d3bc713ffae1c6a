"""Thinning crowded stretches of a track, so that judging a gap costs little however many photos surround it.

Of each ten minutes on the clock, only the first and the last few photos tell anything of the longer gaps. A
burst then counts as a handful of photos, and no gap of over ten minutes appears or vanishes.
"""

import numpy as np

from photoevents.detect.timeline import Floats, Ints
from photoevents.times import MINUTE

SLOT_SECONDS = 10 * MINUTE
END_PHOTOS = 4
"""So many are kept at each end of a slot."""


def telling_photos(seconds: Floats) -> Ints:
    """The indices of the photos that are kept. Thinning a track that has been partly thinned keeps the same ones.

    Examples
    --------
    >>> telling_photos(np.arange(12.0)).tolist()
    [0, 1, 2, 3, 8, 9, 10, 11]
    """
    slots = np.floor(seconds / SLOT_SECONDS)
    inner = np.zeros(len(seconds), dtype=np.bool_)
    inner[END_PHOTOS:-END_PHOTOS] = slots[: -2 * END_PHOTOS] == slots[2 * END_PHOTOS :]
    return np.flatnonzero(~inner)
