"""A digest of a file's picture data without its metadata, which tells an edit of the metadata from damage.

Two files with the same picture digest show the same picture. It is stored, so the way it is made never changes.
"""

from collections import deque
from collections.abc import Sequence
from functools import partial
from typing import BinaryIO

from xxhash import xxh3_64, xxh3_64_digest

from photoevents.media.byte_reader import MALFORMED, MIB, ByteReader, Extent, open_regular
lazy from photoevents.media.picture_data import picture_extents


class PictureHasher:
    """Is fed the whole file in order, so that it can share a pass with the checksum and the copy."""

    def __init__(self, file: BinaryIO, extents: Sequence[Extent] | None = None) -> None:
        """Without a `Reading`'s `picture_extents`, it reads the file's structure, and leaves it at any position."""
        if extents is None:
            try:
                extents = picture_extents(ByteReader(file))
            except MALFORMED:
                extents = []
        self._waiting = deque(extents)
        self._position = 0
        self._hasher = xxh3_64()
        self._digests: list[bytes] = []

    def update(self, chunk: bytes | memoryview) -> None:
        """Take the next bytes of the file."""
        chunk_start, self._position = self._position, self._position + len(chunk)
        waiting, view, size = self._waiting, memoryview(chunk), len(chunk)
        while waiting:
            start, length = waiting[0]
            start -= chunk_start
            if 0 <= start <= size - length:
                self._digests.append(xxh3_64_digest(view[start : start + length]))
            else:  # it spans chunks, or lies in a later one
                self._hasher.update(view[max(start, 0) : max(start + length, 0)])
                if start + length > size:
                    return
                self._digests.append(self._hasher.digest())
                self._hasher.reset()
            waiting.popleft()

    def digest(self) -> bytes | None:
        """Eight bytes. None if the format has no such digest, or the file ends before its picture data does."""
        if self._waiting or not self._digests:
            return None
        return xxh3_64_digest(b"".join(sorted(self._digests)))  # an editor may store the stretches in another order


def picture_digest(path: str) -> bytes | None:
    """The picture digest of a file that isn't being read anyway."""
    with open_regular(path) as file:
        hasher = PictureHasher(file)
        file.seek(0)
        for chunk in iter(partial(file.read, MIB), b""):
            hasher.update(chunk)
    return hasher.digest()
