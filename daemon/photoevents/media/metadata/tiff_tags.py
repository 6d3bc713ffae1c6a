"""Looking up tags in a TIFF structure, which is how EXIF and most raw files are laid out.

exifread's entry point decodes and formats every tag in a file. Here the entries that are wanted are looked up first,
and it decodes only their values. That uses its inner methods, so its version is pinned.
"""

import io
import logging
import struct
from collections.abc import Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple

from exifread.core.exif_header import ExifHeader
from exifread.tags.fields import FIELD_DEFINITIONS

from photoevents.media.byte_reader import ByteReader

MAX_ENTRIES = 1000  # in one directory
MAX_VALUES = 32  # in one entry
MAX_TEXT_BYTES = 256

VALUE_BYTES = {int(field_type): length for field_type, (length, _) in FIELD_DEFINITIONS.items() if field_type}
_ASCII, _SHORT, _LONG, _RATIO = 2, 3, 4, 5
_NUMBER_CODES = {_SHORT: "H", _LONG: "I"}  # as `struct` spells them
_ENTRY_BYTES = 12
_NOTHING = 0, 0, 0

type Order = Literal["little", "big"]
type Directory = Mapping[int, int]  # where each tag's entry lies

_ORDER_CODES: dict[Order, str] = {"little": "<", "big": ">"}
_ENTRIES = {order: struct.Struct(f"{code}2xHII") for order, code in _ORDER_CODES.items()}

# exifread warns about each oddity in a file, and a library's warnings go to the terminal by default.
logging.getLogger("exifread").disabled = True


class Field(NamedTuple):
    """Where a tag's values lie."""

    start: int
    length: int  # in bytes
    value_bytes: int

    @property
    def end(self) -> int:
        return self.start + self.length


class Tiff:
    """A TIFF structure that begins at `start` in a block or a file. All its positions count from there."""

    __slots__ = ("_data", "_decoder", "_entry", "_start", "order")

    def __init__(self, data: bytes | ByteReader, start: int = 0, *, order: Order | None = None) -> None:
        self._data = data
        self._start = start
        self.order: Order = order or ("little" if data[start : start + 1] == b"I" else "big")
        self._entry = _ENTRIES[self.order]
        file = data.file if isinstance(data, ByteReader) else io.BytesIO(data)
        self._decoder = ExifHeader(file, "I" if self.order == "little" else "M", start, 0, False)

    def first_directory(self) -> int:
        """The position of the main directory."""
        return self.number(4, 4)

    def next_directory(self, position: int) -> int:
        """The position of the directory that follows the one at `position`, or 0."""
        following = self.number(position + 2 + _ENTRY_BYTES * self.number(position, 2), 4)
        return 0 if following == position else following

    def main_directory(self) -> Directory:
        """The first directory, which describes the file as a whole."""
        return self.directory(self.first_directory())

    def directory(self, position: int) -> Directory:
        """As many of its entries as are there."""
        first = self._start + position + 2
        table = self._data[first : first + _ENTRY_BYTES * min(self.number(position, 2), MAX_ENTRIES)]
        tags = _tag_layout(self.order, len(table) // _ENTRY_BYTES).unpack_from(table)
        return _entry_positions(tags, position + 2)

    def subdirectory(self, directory: Directory, tag: int) -> Directory:
        """The directory that the tag points to. Empty if there is none."""
        position = self.integer(directory, tag)
        return self.directory(position) if position else {}

    def field(self, directory: Directory, tag: int) -> Field | None:
        """None if the tag isn't there, or is of no known type."""
        field_type, count, position = self._locate(directory, tag)
        if not field_type:
            return None
        return Field(position, count * VALUE_BYTES[field_type], VALUE_BYTES[field_type])

    def number(self, position: int, length: int) -> int:
        """An unsigned integer, or 0 past the end."""
        start = self._start + position
        data = self._data[start : start + length]
        return int.from_bytes(data, self.order) if len(data) == length else 0

    def integer(self, directory: Directory, tag: int) -> int:
        """The tag's first value, or 0."""
        field_type, count, position = self._locate(directory, tag)
        if count and field_type in _NUMBER_CODES:
            return self.number(position, VALUE_BYTES[field_type])
        values = self.integers(directory, tag)
        return values[0] if values else 0

    def integers(self, directory: Directory, tag: int) -> list[int]:
        """Those of the tag's first `MAX_VALUES` values that are whole and not negative."""
        return [value for value in self._decoded(directory, tag) if isinstance(value, int) and value >= 0]

    def all_integers(self, directory: Directory, tag: int) -> tuple[int, ...]:
        """However many, as a scan has thousands of strips. Raises if they are cut off, or aren't plain numbers."""
        if tag not in directory:
            return ()
        field_type, count, position = self._locate(directory, tag)
        return self._unpack(f"{count}{_NUMBER_CODES[field_type]}", position)

    def text(self, directory: Directory, tag: int) -> str:
        """Empty if the tag isn't there."""
        values = self._decoded(directory, tag) if tag in directory else ""
        if isinstance(values, str):
            return values
        try:
            return bytes(values).decode(errors="replace")
        except TypeError, ValueError:
            return ""

    def sexagesimal(self, directory: Directory, tag: int) -> float | None:
        """Degrees or hours, from those and their minutes and seconds. Only the last two may be 0/0, for unused."""
        field_type, count, position = self._locate(directory, tag)
        try:
            if field_type == _RATIO and count == 3:  # as the standard has it
                numbers = self._unpack("6I", position)
            else:
                parts = [(part.numerator, part.denominator) for part in self._decoded(directory, tag)] or [(0, 0)]
                numbers = (*chain(*parts), 0, 0, 0, 0)[:6]
            whole, per_whole, minutes, per_minute, seconds, per_second = numbers
            return float(
                whole / per_whole + (minutes and minutes / per_minute / 60) + (seconds and seconds / per_second / 3600)
            )
        except struct.error, AttributeError, ZeroDivisionError:
            return None

    def _locate(self, directory: Directory, tag: int) -> tuple[int, int, int]:
        """The type, the count and the position of a tag's values. Four bytes or fewer lie in the entry."""
        if tag not in directory:
            return _NOTHING
        entry = directory[tag]
        start = self._start + entry
        field_type, count, position = self._entry.unpack(self._data[start : start + _ENTRY_BYTES])
        if field_type not in VALUE_BYTES:
            return _NOTHING
        return field_type, count, position if count * VALUE_BYTES[field_type] > 4 else entry + 8

    def _unpack(self, codes: str, position: int) -> tuple[int, ...]:
        layout, start = _ORDER_CODES[self.order] + codes, self._start + position
        return struct.unpack(layout, self._data[start : start + struct.calcsize(layout)])

    def _decoded(self, directory: Directory, tag: int) -> Any:
        """A text, or a list of the tag's first values, as exifread gives them."""
        field_type, count, position = self._locate(directory, tag)
        if field_type == _ASCII:
            return self._decoder._process_ascii_field("", "", min(count, MAX_TEXT_BYTES), position)
        if not field_type:
            return ""
        return self._decoder._process_field("", min(count, MAX_VALUES), field_type, VALUE_BYTES[field_type], position)


@lru_cache(maxsize=256)
def _tag_layout(order: Order, count: int) -> struct.Struct:
    """Picks the tags out of a directory's entries."""
    return struct.Struct(_ORDER_CODES[order] + "H10x" * count)


@lru_cache(maxsize=32)
def _entry_positions(tags: tuple[int, ...], first: int) -> Directory:
    """A camera lays out all its files alike, so they share the result."""
    return {tag: first + _ENTRY_BYTES * index for index, tag in enumerate(tags)}
