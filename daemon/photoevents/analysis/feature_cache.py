"""Keeps pictures' features between runs, since decoding is nearly all of the `joint` method's time.

The cache is one private file with the most recently used pictures. It is only a shortcut: where it is
damaged or can't be written, the features are computed again.
"""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from photoevents.caches import cache_folder, write_private
from photoevents.media.features import FEATURE_COUNT
from photoevents.thumbnails.pool import ask_about_each

MOST_PICTURES = 100_000  # 78 MB
_KEY_BYTES = 16
_ENTRY = np.dtype([("key", f"V{_KEY_BYTES}"), ("features", np.float32, FEATURE_COUNT)])

type Features = NDArray[np.float32]


def cache_path() -> Path:
    """The number in its name changes whenever the features do."""
    return cache_folder() / "features-2.bin"


def cached_features(paths: Sequence[str], cache: Path, *, most: int = MOST_PICTURES) -> Features:
    """One row for each file."""
    keys = [_key(path) for path in paths]
    known = _load(cache)
    missing = {key: path for key, path in zip(keys, paths, strict=True) if key not in known}
    if missing:
        for key, answer in zip(missing, ask_about_each("features", list(missing.values())), strict=True):
            # A picture that crashed its decoder resembles no other.
            known[key] = np.frombuffer(answer, np.float32) if answer else np.zeros(FEATURE_COUNT, np.float32)
        for key in keys:
            known[key] = known.pop(key)  # to the end, which is the part that is kept
        with suppress(OSError):
            write_private(cache, np.array(list(known.items())[-most:], dtype=_ENTRY).data)
    return np.array([known[key] for key in keys], dtype=np.float32).reshape(len(keys), FEATURE_COUNT)


def _key(path: str) -> bytes:
    """Changes when the file does, and doesn't give its name away."""
    identity: list[object] = [os.path.abspath(path)]
    with suppress(OSError):
        status = os.stat(path)
        identity += [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return hashlib.blake2b(ascii(identity).encode(), digest_size=_KEY_BYTES).digest()


def _load(cache: Path) -> dict[bytes, Features]:
    try:
        entries = np.fromfile(cache, dtype=_ENTRY)
    except OSError:
        return {}
    return dict(zip(entries["key"].tolist(), entries["features"], strict=True))
