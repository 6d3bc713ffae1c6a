"""Listing a zip and reading its members where they lie, in bounded memory and without unpacking them."""

import io
import os
import stat
import struct
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
lazy import zipfile

from photoevents.errors import BadInput
from photoevents.media.byte_reader import MIB, open_regular

MOST_INDEX_BYTES = 64 * MIB  # some 400,000 files; a Takeout part of 50 GB has a tenth of that
# Photos hardly shrink, and JSON to a third. A run of zeros shrinks a thousandfold.
_MOST_EXPANSION, _HARMLESS_BYTES = 100, 64 * MIB
_ENCRYPTED, _UTF8_NAMES = 0x1, 0x800
_AES_METHOD = 99
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # a signature, and the lengths of the name and the extra field
_BLOCK_BYTES, _KEPT_BLOCKS = MIB, 16


class ZipEntry(NamedTuple):
    """A file in a zip: all that any process needs to read it without listing the zip again."""

    archive: str
    name: str  # with its folders
    size: int
    crc: int
    mtime: int  # a zip keeps the wall clock, which is read here in this machine's zone
    position: int
    packed_size: int
    method: int


def is_archive(path: str) -> bool:
    """Whether the path is that of a file that is named as a zip."""
    return path.lower().endswith(".zip") and os.path.isfile(path)


def list_members(archive: str) -> list[ZipEntry]:
    """The zip's regular files. Raises `BadInput` for a zip that can't or shouldn't be read."""
    try:
        with _IndexFile(archive) as file, zipfile.ZipFile(file) as opened:
            entries = [entry for entry in opened.infolist() if _is_regular(entry)]
        _check(entries, os.path.getsize(archive))
        members: dict[str, ZipEntry] = {}
        for entry in entries:
            member = _member(archive, entry)
            earlier = members.setdefault(member.name, member)
            if (earlier.size, earlier.crc) != (member.size, member.crc):
                raise _Refusal(f"it holds two different files named {member.name}. Unpack it, and keep both")
        return list(members.values())
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        reason = "it is cut off or damaged, or is no zip. Download or copy it again"
    except OSError as error:
        reason = f"it can't be read: {error.strerror}"
    except _Refusal as refusal:
        reason = str(refusal)
    raise BadInput(f"Cannot import {archive}: {reason}.")


class _Refusal(Exception):
    """What is wrong with a zip, and what to do."""


class _IndexFile(io.FileIO):
    """`zipfile` reads a zip's whole index in one call, which is the moment to refuse a huge one."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MOST_INDEX_BYTES:
            raise _Refusal("it lists too many files. Unpack it, and import the folder")
        return super().read(size)


def _is_regular(entry: zipfile.ZipInfo) -> bool:
    return not entry.filename.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)


def _check(entries: list[zipfile.ZipInfo], archive_bytes: int) -> None:
    if any(entry.flag_bits & _ENCRYPTED or entry.compress_type == _AES_METHOD for entry in entries):
        raise _Refusal("it is encrypted. Unpack it with its password, and import the folder")
    # The standard library sets no bound on what a piece of bzip2 or LZMA expands to, and lacks Deflate64.
    if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
        raise _Refusal("it is compressed in an unusual way. Unpack it, and import the folder")
    sizes = [(sum(entry.file_size for entry in entries), archive_bytes)]
    sizes += [(entry.file_size, entry.compress_size) for entry in entries if entry.file_size > 4 * _HARMLESS_BYTES]
    for size, packed_size in sizes:
        if size > max(_HARMLESS_BYTES, _MOST_EXPANSION * packed_size):
            raise _Refusal(f"it would expand {size // max(packed_size, 1):,} times, which no zip of photos does")


def _member(archive: str, entry: zipfile.ZipInfo) -> ZipEntry:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAMES:  # macOS and Linux write UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    name = name.replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts or ".." in parts or name.startswith("/") or name[1:3] == ":/":
        raise _Refusal(f"the path {name} in it leads outside the zip, which no honest zip's does")
    return ZipEntry(
        archive=archive,
        name="/".join(parts),
        size=entry.file_size,
        crc=entry.CRC,
        mtime=int(time.mktime((*entry.date_time, 0, 0, -1))),
        position=entry.header_offset,
        packed_size=entry.compress_size,
        method=entry.compress_type,
    )


@contextmanager
def open_member(member: ZipEntry) -> Iterator[io.BufferedReader]:
    """The member as a seekable file. Damage raises an `OSError`, at the latest when its end is read."""
    with open_regular(member.archive) as archive:
        archive.seek(max(member.position, 0))
        signature, *lengths = _LOCAL_HEADER.unpack(archive.read(_LOCAL_HEADER.size).ljust(_LOCAL_HEADER.size))
        if signature != b"PK\3\4":
            raise _damage()
        archive.seek(sum(lengths), os.SEEK_CUR)
        entry = zipfile.ZipInfo(member.name)
        entry.file_size, entry.CRC = member.size, member.crc
        entry.compress_size, entry.compress_type = member.packed_size, member.method
        yield io.BufferedReader(_Blocks(zipfile.ZipExtFile(archive, "r", entry), member.size))


def _damage() -> OSError:
    return OSError(None, "the zip is damaged there")


class _Blocks(io.RawIOBase):
    """To go back in a zip's member is to decompress it from the start, so its first and latest blocks are kept.

    A photo fits in them whole, and a video's metadata lies at its start or its end.
    """

    def __init__(self, stream: zipfile.ZipExtFile, size: int) -> None:
        self._stream, self._size, self._position = stream, size, 0
        self._blocks: dict[int, bytes] = {}
        self._next_block = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: memoryview, /) -> int:  # type: ignore[override]
        if self._position >= self._size:
            return 0
        number, start = divmod(self._position, _BLOCK_BYTES)
        data = memoryview(self._block(number))[start : start + len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _block(self, number: int) -> bytes:
        if number not in self._blocks and number < self._next_block:
            self._next_block = self._stream.seek(0)
            self._blocks.clear()
        while number not in self._blocks:
            self._blocks[self._next_block] = self._read_next()
            if self._next_block >= 2 * _KEPT_BLOCKS:
                del self._blocks[self._next_block - _KEPT_BLOCKS]
            self._next_block += 1
        return self._blocks[number]

    def _read_next(self) -> bytes:
        try:
            block = self._stream.read(_BLOCK_BYTES)
        except zipfile.BadZipFile, zlib.error, EOFError:
            raise _damage() from None
        if len(block) != min(_BLOCK_BYTES, self._size - self._next_block * _BLOCK_BYTES):
            raise _damage()
        return block
