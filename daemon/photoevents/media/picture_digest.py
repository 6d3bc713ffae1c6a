"""A digest of a file's picture data without its metadata, which tells an edit of the metadata from damage.

Two files with the same picture digest show the same picture. It is stored, so the way it is made never changes.
"""

from collections import deque
from functools import partial
from typing import BinaryIO

from xxhash import xxh3_64, xxh3_64_digest

from photoevents.media.byte_reader import MIB, ByteReader, open_regular
from photoevents.media.picture_data import picture_extents
from photoevents.media.reading import MALFORMED


class PictureHasher:
    """Is fed the whole file in order, so that it can share a pass with the checksum and the copy."""

    def __init__(self, file: BinaryIO) -> None:
        """Reads the file's structure, and leaves it at any position."""
        try:
            extents = picture_extents(ByteReader(file))
        except MALFORMED:
            extents = []
        self._waiting = deque((start, start + length) for start, length in extents)
        self._position = 0
        self._hasher = xxh3_64()
        self._digests: list[bytes] = []

    def update(self, chunk: bytes) -> None:
        """Take the next bytes of the file."""
        chunk_start, self._position = self._position, self._position + len(chunk)
        while self._waiting and self._waiting[0][0] < self._position:
            start, end = self._waiting[0]
            self._hasher.update(memoryview(chunk)[max(start - chunk_start, 0) : max(end - chunk_start, 0)])
            if end > self._position:
                return
            self._digests.append(self._hasher.digest())
            self._hasher.reset()
            self._waiting.popleft()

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
