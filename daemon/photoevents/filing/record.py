"""The library's record: a plain file from which its database can be made again. docs/promises.md has the format.

It is JSON Lines, added to in writes. A write ends with a line that holds a token, which is a hash of the write and of
the token before it. So equal tokens mean equal contents, and a database can tell which of the two is behind.
"""

import json
import os
import zlib
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from typing import Any

from photoevents.errors import BadInput
from photoevents.filing import marker
from photoevents.filing.disk import Disk

FORMAT = 2
END = "write"  # what the last line of a write is `about`
type Line = dict[str, Any]

_CHECK = b',"check":"%08x"}\n'
_CHECK_BYTES = len(_CHECK % 0)
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode  # ASCII, so that any file name fits


class Addition:
    """The bytes of one write. Its `token` is known once they have been gone through."""

    def __init__(self, lines: Iterable[Line], *, after: str, is_same: bool = False) -> None:
        """It follows the write whose token is `after`. If it `is_same` in content, it keeps that token."""
        self._lines, self._is_same, self.token = lines, is_same, after

    def __iter__(self) -> Iterator[bytes]:
        hasher = blake2b(self.token.encode(), digest_size=12)
        for text in map(_text, self._lines):
            hasher.update(text)
            yield text
        if not self._is_same:
            self.token = hasher.hexdigest()
        yield _last_line(self.token)


def _text(line: Line) -> bytes:
    text = _encode(line).encode()[:-1]
    return text + _CHECK % zlib.crc32(text)


def _last_line(token: str) -> bytes:
    return _text({"about": END, "format": FORMAT, "token": token})


def append(disk: Disk, addition: Addition, *, at: int) -> int:
    """Write it durably, over whatever an interrupted write left after `at`. Returns the record's size."""
    size = disk.append(marker.RECORD, addition, at=at)
    disk.sync([marker.RECORD])
    return size


def replace(disk: Disk, addition: Addition) -> int:
    """Make it the whole record, durably. Returns its size."""
    if not is_current_format(disk):
        disk.renew(marker.ID, [marker.id_text(disk.library_id)])
    return disk.renew(marker.RECORD, addition)


def is_current_format(disk: Disk) -> bool:
    """Whether the marker says that the library's folder has left format 1 behind."""
    return os.stat(disk.path(marker.ID)).st_size == len(marker.id_text(disk.library_id))


def size(disk: Disk) -> int:
    """In bytes; 0 where there is no record."""
    try:
        return os.stat(disk.path(marker.RECORD)).st_size
    except FileNotFoundError:
        return 0


def has_write(disk: Disk, token: str, end: int) -> bool:
    """Whether the write with that token ends at that offset."""
    expected = _last_line(token)
    try:
        with open(disk.path(marker.RECORD), "rb") as file:
            file.seek(end - len(expected))
            return file.read(len(expected)) == expected
    except FileNotFoundError:
        return False


def read(disk: Disk, start: int = 0) -> Iterator[Line | None]:
    """The lines from that offset on, with None for each that is damaged, cut off, or of format 1."""
    for text in _checked(disk, start):
        yield None if text is None else json.loads(text)


def tokens(disk: Disk, start: int = 0) -> list[str | None]:
    """For each whole line from that offset on, its token if it ends a write. Refuses a newer format."""
    found: list[str | None] = []
    for text in filter(None, _checked(disk, start)):
        line = json.loads(text) if text.startswith(b'{"about":"%s"' % END.encode()) else {}
        if line.get("format", FORMAT) > FORMAT:
            raise BadInput(
                f"The library {disk.root} has format {line['format']}, and this version reads up to {FORMAT}. "
                "Upgrade photoevents."
            )
        found.append(line.get("token"))
    return found


def is_damaged(disk: Disk) -> bool:
    """Whether any line fails its check."""
    return None in _checked(disk, 0)


def _checked(disk: Disk, start: int) -> Iterator[bytes | None]:
    if not disk.exists(marker.RECORD):
        return
    with open(disk.path(marker.RECORD), "rb") as file:
        file.seek(start)
        for text in file:
            yield text if text.endswith(_CHECK % zlib.crc32(text[:-_CHECK_BYTES])) else None
