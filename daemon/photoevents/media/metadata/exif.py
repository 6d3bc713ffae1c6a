"""EXIF, decoded by exifread.

exifread's own entry point decodes and formats every tag in a file. Here the entries that are wanted are
looked up first, and it decodes only their values. That uses its inner methods, so its version is pinned.
"""

import io
import logging
import re
import struct
from functools import lru_cache
from itertools import chain
from typing import Any, BinaryIO, NamedTuple

from exifread.core.exif_header import ExifHeader
from exifread.tags.fields import FIELD_DEFINITIONS

from photoevents.media.facts import Clock
from photoevents.media.findings import Findings, Trust
from photoevents.media.stamps import Stamp, parse_stamp
from photoevents.times import DAY, HOUR

MAX_ENTRIES = 1000  # in one directory
MAX_VALUES = 32  # in one entry
MAX_TEXT_BYTES = 256

MAKE, MODEL, ORIENTATION, MODIFIED = 0x010F, 0x0110, 0x0112, 0x0132
EXIF_DIRECTORY, GPS_DIRECTORY = 0x8769, 0x8825
ORIGINAL, DIGITIZED, ORIGINAL_OFFSET, DIGITIZED_OFFSET = 0x9003, 0x9004, 0x9011, 0x9012
SOFTWARE, COMMENT, ORIGINAL_FRACTION = 0x0131, 0x9286, 0x9291
LAT_SIDE, LAT, LON_SIDE, LON, GPS_TIME, GPS_DATE = 1, 2, 3, 4, 7, 29
_FIRST_RECEIVER_SECONDS = 20 * 365 * DAY  # about 1990

SIGNATURE = b"Exif\0\0"

_ASCII, _SHORT, _LONG, _RATIO = 2, 3, 4, 5
VALUE_BYTES = {int(field_type): length for field_type, (length, _) in FIELD_DEFINITIONS.items() if field_type}
_NOTHING = 0, 0, 0
_TIFF_HEADER = re.compile(rb"II\*\0|MM\0\*")
# In each order of bytes: an entry after its tag, and three fractions.
_LAYOUTS = {
    order: (struct.Struct(f"{mark}2xHII"), struct.Struct(f"{mark}6I"))
    for order, mark in (("little", "<"), ("big", ">"))
}

# exifread warns about each oddity in a file, and a library's warnings go to the terminal by default.
logging.getLogger("exifread").disabled = True

Directory = dict[int, int]  # where each tag's entry lies


class Field(NamedTuple):
    """Where a tag's values lie, counted from the start of the TIFF structure."""

    field_type: int
    field_offset: int
    field_length: int  # in bytes


class Tiff(ExifHeader):
    """A TIFF structure that begins at `start` in a file, with its tags decoded on demand."""

    def __init__(self, file: BinaryIO, start: int = 0, *, endian: str | None = None) -> None:
        file.seek(start)
        super().__init__(file, endian or file.read(1).decode("latin-1"), start, 0, False)
        self._order: Any = "little" if self.endian == "I" else "big"
        self._entry, self._fractions = _LAYOUTS[self._order]

    def first_directory(self) -> int:
        return self._first_ifd()

    def next_directory(self, position: int) -> int:
        return self._next_ifd(position)

    def directory(self, position: int) -> Directory:
        count = min(self.s2n(position, 2), MAX_ENTRIES)
        table = self.file_handle.read(12 * count)
        count = len(table) // 12
        tags = _tag_layout(self._order, count).unpack_from(table)
        return dict(zip(tags, range(position + 2, position + 2 + 12 * count, 12)))  # noqa: B905

    def subdirectory(self, directory: Directory, tag: int) -> Directory:
        position = self.integer(directory, tag)
        return self.directory(position) if position else {}

    def field(self, directory: Directory, tag: int) -> Field | None:
        field_type, count, position = self._locate(directory[tag]) if tag in directory else _NOTHING
        return Field(field_type, position, count * VALUE_BYTES[field_type]) if field_type else None

    def values(self, directory: Directory, tag: int) -> Any:
        """A text or a list, as exifread gives them. Empty if the tag isn't there."""
        if tag not in directory:
            return ""
        field_type, count, position = self._locate(directory[tag])
        if field_type == _ASCII:
            return self._process_ascii_field("", "", count if count < MAX_TEXT_BYTES else MAX_TEXT_BYTES, position)
        if not field_type:
            return ""
        return self._process_field("", min(count, MAX_VALUES), field_type, VALUE_BYTES[field_type], position)

    def integers(self, directory: Directory, tag: int) -> list[int]:
        return [value for value in self.values(directory, tag) if isinstance(value, int) and value >= 0]

    def integer(self, directory: Directory, tag: int) -> int:
        """The tag's first value, or 0."""
        field_type, count, position = self._locate(directory[tag]) if tag in directory else _NOTHING
        if count and field_type in (_SHORT, _LONG):
            return self.s2n(position, VALUE_BYTES[field_type])
        values = self.integers(directory, tag)
        return values[0] if values else 0

    def text(self, directory: Directory, tag: int) -> str:
        values = self.values(directory, tag) if tag in directory else ""
        if isinstance(values, str):
            return values
        try:
            return bytes(values).decode(errors="replace")
        except (TypeError, ValueError):
            return ""

    def sexagesimal(self, directory: Directory, tag: int) -> float | None:
        """Degrees or hours, from those and their minutes and seconds. Only the last two may be 0/0, for unused."""
        field_type, count, position = self._locate(directory[tag]) if tag in directory else _NOTHING
        try:
            if field_type == _RATIO and count == 3:  # as the standard has it; exifread would reduce each fraction
                self.file_handle.seek(self.offset + position)
                numbers = self._fractions.unpack(self.file_handle.read(self._fractions.size))
            else:
                parts = [(part.numerator, part.denominator) for part in self.values(directory, tag)] or [(0, 0)]
                numbers = (*chain(*parts), 0, 0, 0, 0)[:6]
            whole, per_whole, minutes, per_minute, seconds, per_second = numbers
            return float(
                whole / per_whole + (minutes and minutes / per_minute / 60) + (seconds and seconds / per_second / 3600)
            )
        except (struct.error, AttributeError, ZeroDivisionError):
            return None

    def _locate(self, entry: int) -> tuple[int, int, int]:
        """The type, the count and the position of an entry's values. Four bytes or fewer lie in the entry."""
        self.file_handle.seek(self.offset + entry)
        field_type, count, position = self._entry.unpack(self.file_handle.read(12))
        if field_type not in VALUE_BYTES:
            return _NOTHING
        return field_type, count, position if count * VALUE_BYTES[field_type] > 4 else entry + 8

    def s2n(self, offset: int, length: int, signed: bool = False) -> int:
        """As exifread's, but 0 past the end of the file."""
        self.file_handle.seek(self.offset + offset)
        data = self.file_handle.read(length)
        return int.from_bytes(data, self._order, signed=signed) if len(data) == length else 0


@lru_cache(maxsize=256)
def _tag_layout(order: str, count: int) -> struct.Struct:
    """Picks the tags out of a directory's entries."""
    return struct.Struct(("<" if order == "little" else ">") + "H10x" * count)


def read_block(block: bytes, found: Findings) -> None:
    """EXIF held in memory. Containers differ in what they put before its TIFF header."""
    if (header := _TIFF_HEADER.search(block, 0, 64)) and found.admit_block():
        tiff = Tiff(io.BytesIO(block), header.start())
        read_main(tiff, tiff.directory(tiff.first_directory()), found)


def read_bare_directory(block: bytes, found: Findings) -> None:
    """A little-endian directory with no TIFF header, as Fujifilm puts in videos."""
    tiff = Tiff(io.BytesIO(block), endian="I")
    read_main(tiff, tiff.directory(0), found)


def read_main(tiff: Tiff, main: Directory, found: Findings) -> None:
    # Some raw formats, and some careless programs, put these tags in the other of the two directories.
    details = tiff.subdirectory(main, EXIF_DIRECTORY)
    both = details | main
    found.add_camera(tiff.text(both, MAKE), tiff.text(both, MODEL))
    details = main | details
    found.software = found.software or tiff.text(both, SOFTWARE)
    if COMMENT in details and not found.make:
        found.add_comment(tiff.text(details, COMMENT).replace("\0", ""))
    if not found.is_dated():
        _read_times(tiff, details, found)
    if not found.stamps and not found.modified:
        found.modified = parse_stamp(tiff.text(details, MODIFIED))
    if GPS_DIRECTORY in main:
        read_gps(tiff, tiff.subdirectory(main, GPS_DIRECTORY), found)


def _read_times(tiff: Tiff, details: Directory, found: Findings) -> None:
    original, digitized = tiff.text(details, ORIGINAL), tiff.text(details, DIGITIZED)
    if original:
        found.add_stamp(Trust.ORIGINAL, parse_stamp(original, tiff.text(details, ORIGINAL_OFFSET)))
        fraction = tiff.text(details, ORIGINAL_FRACTION).strip("\0 ")
        if fraction.isascii() and fraction.isdecimal():
            found.milliseconds = int(fraction[:3].ljust(3, "0"))
    if digitized and digitized != original:
        found.add_stamp(Trust.DIGITIZED, parse_stamp(digitized, tiff.text(details, DIGITIZED_OFFSET)))


def read_gps(tiff: Tiff, gps: Directory, found: Findings) -> None:
    if GPS_DATE in gps and not found.stamps:
        found.satellite_time = _satellite_time(tiff, gps)
    lat, lon = tiff.sexagesimal(gps, LAT), tiff.sexagesimal(gps, LON)
    if lat is not None and lon is not None:
        south = tiff.text(gps, LAT_SIDE).startswith(("S", "s"))
        west = tiff.text(gps, LON_SIDE).startswith(("W", "w"))
        found.add_position(-abs(lat) if south else lat, -abs(lon) if west else lon)


def _satellite_time(tiff: Tiff, gps: Directory) -> Stamp | None:
    """A receiver without a fix gives the first day of GPS, in 1980, or no time of day."""
    day = parse_stamp(tiff.text(gps, GPS_DATE))
    if day is None or day.seconds < _FIRST_RECEIVER_SECONDS:
        return None
    hours = tiff.sexagesimal(gps, GPS_TIME)
    if hours is None or not 0 <= hours < 24:
        return day
    return Stamp(day.seconds // DAY * DAY + int(hours * HOUR + 0.001), Clock.UTC)
