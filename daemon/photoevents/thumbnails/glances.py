"""Ruling pictures out as originals by a glance at their own thumbnails, so that few of a card's need decoding."""

from collections.abc import Sequence

import numpy as np

from photoevents.thumbnails.pool import ask_about_each

_EDGE = 8
# In levels of grey, on average. Of 38 sample JPEGs' thumbnails, 36 lie this near to their own picture, and under one
# in a hundred to another's. It was chosen on those files. The other two hold a tiny picture in place of their own.
_TOLERANCE = 12


def glances_of(paths: Sequence[str]) -> list[bytes | None]:
    """Each file's glance, if it has a thumbnail."""
    return ask_about_each("glance", paths)


def is_glance(look: bytes) -> bool:
    """A glance is stored in place of a look, until the picture has to be decoded after all."""
    return len(look) == _EDGE * _EDGE


def may_show(glance: bytes, looks: Sequence[bytes]) -> bool:
    """Whether its picture may have any of these looks, turned any way. An empty look is like none."""
    if not (known := [look for look in looks if look]):
        return False
    levels = np.frombuffer(b"".join(known), np.uint8).astype(np.float32)
    coarse = levels.reshape(len(known), _EDGE, 2, _EDGE, 2).mean(axis=(2, 4))
    seen = np.frombuffer(glance, np.uint8).reshape(_EDGE, _EDGE)
    return any(np.abs(coarse - np.rot90(seen, turns)).mean(axis=(1, 2)).min() <= _TOLERANCE for turns in range(4))
