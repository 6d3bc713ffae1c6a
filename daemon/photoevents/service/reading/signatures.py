"""A file's size, times and inode, packed into a few bytes, by which we tell without reading it that it is unchanged."""

import os
import struct

from photoevents.exports.archives import ZipEntry

_SIGNATURE = struct.Struct("<qqQq")  # size, modification time, inode and change time
_FIELD_BYTES = 8
_FAT_TICK_NS = 2_000_000_000


def signature_of(found: os.stat_result) -> bytes:
    """Changes whenever the file does, on a disk that keeps change times."""
    return _SIGNATURE.pack(found.st_size, found.st_mtime_ns % 2**63, found.st_ino, found.st_ctime_ns % 2**63)


def member_signature(member: ZipEntry) -> bytes:
    """The same for a file in a zip, whose own checksum stands in for the inode."""
    return _SIGNATURE.pack(member.size, member.mtime, member.crc, 0)


def looks_the_same(one: bytes, other: bytes) -> bool:
    """Whether two signatures differ at most in the change time, which a new or renamed hard link moves too."""
    return one[: 3 * _FIELD_BYTES] == other[: 3 * _FIELD_BYTES]


def same_size_and_time(one: bytes, other: bytes) -> bool:
    """Whether two signatures agree in what every disk keeps."""
    return one[: 2 * _FIELD_BYTES] == other[: 2 * _FIELD_BYTES]


def same_time(exact_ns: int, found_ns: int) -> bool:
    """Whether a modification time is the same, or the same as a coarser disk such as FAT or SMB has rounded it."""
    return exact_ns == found_ns or (found_ns % 100 == 0 and abs(exact_ns - found_ns) < _tick_ns(found_ns))


def _tick_ns(time_ns: int) -> int:
    return next(tick for tick in (_FAT_TICK_NS, 1_000_000_000, 10_000_000, 100) if time_ns % tick == 0)
