"""Telling from their pixels whether two files show the very same shot.

A "portrait" is a picture in grey, squeezed to 128 x 128. Scaling and recompression hardly change it, whereas the next
frame of a burst differs in some patch, and the next of a bracket in brightness. A "look" is the same at 16 x 16: cheap
to decode, small enough to store, and enough to rule out nearly every pair.

The tolerances were set on 54 photos and four videos. On 97 other pictures, mostly Debian's wallpapers and OpenCV's
samples, they found 482 of 485 copies (640 to 1,600 pixels wide or half the size, at qualities of 50 to 85). They took
for copies none of 46 pairs from videos three frames apart, 1 of 97 brackets a third of a stop apart, and
4 of 97 pictures in which only a patch a thirtieth as wide had changed.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_PATCH_EDGE = 8

# In levels of grey, of 255.
_LOOK_TOLERANCE = 14  # a camera makes a HEIC's own thumbnail a little differently
_EXPOSURE_TOLERANCE = 2.5  # a third of a stop is about 10
_NOISE = 2.0  # what recompression adds to a flat patch
_BLUR_SHARE = 0.25  # and what scaling adds, as a share of the patch's contrast
_DETAIL_STEP, _DETAIL_SHARE = 3.0, 0.01  # a picture is blank unless this share of it has steps of this height

type Levels = NDArray[np.float32]


def alike(look: bytes, others: Sequence[bytes]) -> list[int]:
    """The indices of the looks that may be of the same shot, the nearest first. An empty look is like none."""
    known = [index for index, other in enumerate(others) if other]
    if not look or not known:
        return []
    stack = np.frombuffer(b"".join(others), np.uint8).reshape(-1, *_levels(look).shape)
    distances = np.min([np.abs(stack - turned).max(axis=(1, 2)) for turned in _turns(look)], axis=0)
    return [known[index] for index in np.argsort(distances, kind="stable") if distances[index] <= _LOOK_TOLERANCE]


def difference(portrait: bytes, other: bytes) -> float:
    """At most 1 for the same shot. Infinite if a picture is blank, since all blank ones are alike."""
    if not portrait or not other:
        return math.inf
    levels = _levels(portrait)
    if np.mean(_steepness(levels) > _DETAIL_STEP) < _DETAIL_SHARE:
        return math.inf
    return min(_difference(levels, turned) for turned in _turns(other))


def _difference(one: Levels, other: Levels) -> float:
    exposure = abs(float(one.mean() - other.mean())) / _EXPOSURE_TOLERANCE
    change = _patches(one - other).std(axis=-1)
    contrast = _patches(_steepness((one + other) / 2)).mean(axis=-1)
    return max(exposure, float(np.max(change / (_NOISE + _BLUR_SHARE * contrast))))


def _turns(square: bytes) -> list[Levels]:
    """A copy that has lost its metadata may have lost the note of which way is up."""
    return [np.rot90(_levels(square), quarters) for quarters in range(4)]


def _levels(square: bytes) -> Levels:
    return np.frombuffer(square, np.uint8).reshape(math.isqrt(len(square)), -1).astype(np.float32)


def _steepness(levels: Levels) -> Levels:
    down, across = np.gradient(levels)
    return np.asarray(np.hypot(down, across), dtype=np.float32)


def _patches(levels: Levels) -> Levels:
    count = len(levels) // _PATCH_EDGE
    return levels.reshape(count, _PATCH_EDGE, count, _PATCH_EDGE).swapaxes(1, 2).reshape(count, count, -1)
