"""Reading parts of a file within fixed limits, so that no content can cost much time or memory."""

import os
import stat
import struct
from typing import BinaryIO

KIB, MIB = 1024, 1024 * 1024
MAX_BLOCK_BYTES = 4 * MIB  # one block of metadata, after any decompression
MAX_TOTAL_BYTES = 256 * MIB
MAX_READS = 50_000  # every loop over a file's structure reads, so this bounds them all

type Extent = tuple[int, int]  # a stretch of a file: its position and its length


class LimitReached(Exception):
    """The file's structure is larger than any real one."""


# What a parser meets when a length or a position in the file is nonsense.
MALFORMED = (LimitReached, struct.error, ValueError, LookupError, OverflowError)


class ByteReader:
    """A seekable file. Reads are by position, and come back short at the end of the file."""

    __slots__ = ("_bytes_left", "_reads_left", "file", "size")

    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.size = file.seek(0, os.SEEK_END)
        self._reads_left = MAX_READS
        self._bytes_left = MAX_TOTAL_BYTES

    def read(self, start: int, length: int) -> bytes:
        """At most `MAX_BLOCK_BYTES`. Raises `LimitReached` once the file has been read too often or too much."""
        self._reads_left -= 1
        if self._reads_left < 0 or self._bytes_left < 0:
            raise LimitReached
        if length <= 0 or not 0 <= start < self.size:
            return b""
        self.file.seek(start)
        data = self.file.read(length if length < MAX_BLOCK_BYTES else MAX_BLOCK_BYTES)
        self._bytes_left -= len(data)
        return data

    def __getitem__(self, stretch: slice) -> bytes:
        """`read`, spelled as for bytes in memory. The slice must have both of its ends."""
        return self.read(stretch.start, stretch.stop - stretch.start)

    def number(self, start: int, length: int) -> int:
        """A big-endian unsigned integer."""
        return int.from_bytes(self.read(start, length))

    def little_number(self, start: int, length: int) -> int:
        """A little-endian unsigned integer."""
        return int.from_bytes(self.read(start, length), "little")

    def tail(self, length: int) -> bytes:
        """The file's last bytes."""
        return self.read(max(0, self.size - length), length)

    def find(self, wanted: bytes, start: int) -> int:
        """Where `wanted` first occurs from `start` on, or -1."""
        for position in range(start, self.size, MIB):
            index = self.read(position, MIB + len(wanted) - 1).find(wanted)
            if index >= 0:
                return position + index
        return -1

    def ends_in_zeros(self, start: int, length: int, *, window: int) -> bool:
        """Whether a stretch ends as unwritten space does: with `window` zeros, or with nothing else.

        Files are written from the front, so the file's own last bytes must be zeros too.
        """
        if length < 8 or any(self.tail(8)):
            return False
        window = min(window, length)
        return self.read(start + length - window, window) == bytes(window)


def open_regular(path: str) -> BinaryIO:
    """Open a file for reading. A pipe or a device is refused rather than waited for."""
    if stat.S_ISREG(os.stat(path).st_mode):
        # The name may have been given to a pipe since, so open without blocking and look again.
        file = open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))  # noqa: SIM115
        if stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            return file
        file.close()
    raise OSError(None, "Not a regular file", path)
