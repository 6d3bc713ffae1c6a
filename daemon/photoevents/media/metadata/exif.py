"""EXIF, decoded by exifread.

exifread's own entry point decodes and formats every tag in a file. Here it is handed only the entries that
are wanted, which is some twenty times faster. That uses its inner methods, so its version is pinned.
"""

import io
import logging
import struct
from contextlib import suppress
from typing import Any, BinaryIO

from exifread.core.exif_header import ExifHeader
from exifread.core.ifd_tag import IfdTag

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

# exifread warns about each oddity in a file, and a library's warnings go to the terminal by default.
logging.getLogger("exifread").disabled = True

Directory = dict[int, int]  # where each tag's entry lies


class Tiff(ExifHeader):
    """A TIFF structure that begins at `start` in a file, with its tags decoded on demand."""

    def __init__(self, file: BinaryIO, start: int = 0, *, endian: str | None = None) -> None:
        file.seek(start)
        super().__init__(file, endian or file.read(1).decode("latin-1"), start, 0, strict=False)
        self._order: Any = "little" if self.endian == "I" else "big"

    def first_directory(self) -> int:
        return self._first_ifd()

    def next_directory(self, position: int) -> int:
        return self._next_ifd(position)

    def directory(self, position: int) -> Directory:
        count = min(self.s2n(position, 2), MAX_ENTRIES)
        table = self.file_handle.read(12 * count)
        count = len(table) // 12
        tags = struct.unpack_from(("<" if self.endian == "I" else ">") + "H10x" * count, table)
        return dict(zip(tags, range(position + 2, position + 2 + 12 * count, 12), strict=True))

    def subdirectory(self, directory: Directory, tag: int) -> Directory:
        position = self.integer(directory, tag)
        return self.directory(position) if position else {}

    def field(self, directory: Directory, tag: int) -> IfdTag | None:
        if tag not in directory:
            return None
        self._process_tag(0, "", ("", None), directory[tag], tag, "", False, "")
        field: IfdTag | None = self.tags.pop(" ", None)
        return field

    def values(self, directory: Directory, tag: int) -> Any:
        field = self.field(directory, tag)
        return field.values if field else ""

    def integers(self, directory: Directory, tag: int) -> list[int]:
        return [value for value in self.values(directory, tag) if isinstance(value, int) and value >= 0]

    def integer(self, directory: Directory, tag: int) -> int:
        """The tag's first value, or 0."""
        values = self.integers(directory, tag)
        return values[0] if values else 0

    def text(self, directory: Directory, tag: int) -> str:
        values = self.values(directory, tag)
        if isinstance(values, str):
            return values
        try:
            return bytes(values).decode(errors="replace")
        except (TypeError, ValueError):
            return ""

    # The rest narrows exifread's methods: the same results, with limits and without the formatting.

    def s2n(self, offset: int, length: int, signed: bool = False) -> int:
        self.file_handle.seek(self.offset + offset)
        data = self.file_handle.read(length)
        return int.from_bytes(data, self._order, signed=signed) if len(data) == length else 0

    def _process_field(self, tag_name: str, count: int, field_type: int, type_length: int, offset: int) -> list[Any]:
        return super()._process_field(tag_name, min(count, MAX_VALUES), field_type, type_length, offset)

    def _process_ascii_field(self, ifd_name: str, tag_name: str, count: int, offset: int) -> Any:
        return super()._process_ascii_field(ifd_name, tag_name, min(count, MAX_TEXT_BYTES), offset)

    def _get_printable_for_field(self, *_: Any, **__: Any) -> tuple[str, bool]:
        return "", False


def read_block(block: bytes, found: Findings) -> None:
    """EXIF held in memory. Containers differ in what they put before its TIFF header."""
    starts = [start for mark in (b"II*\0", b"MM\0*") if (start := block.find(mark, 0, 64)) >= 0]
    if starts and found.admit_block():
        tiff = Tiff(io.BytesIO(block), min(starts))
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
    if LAT in gps and LON in gps:
        with suppress(TypeError, AttributeError, ZeroDivisionError):
            lat, lon = _degrees(tiff.values(gps, LAT)), _degrees(tiff.values(gps, LON))
            south = tiff.text(gps, LAT_SIDE).startswith(("S", "s"))
            west = tiff.text(gps, LON_SIDE).startswith(("W", "w"))
            found.add_position(-abs(lat) if south else lat, -abs(lon) if west else lon)


def _satellite_time(tiff: Tiff, gps: Directory) -> Stamp | None:
    """A receiver without a fix gives the first day of GPS, in 1980, or no time of day."""
    day = parse_stamp(tiff.text(gps, GPS_DATE))
    if day is None or day.seconds < _FIRST_RECEIVER_SECONDS:
        return None
    with suppress(TypeError, AttributeError, ZeroDivisionError):
        hours = _degrees(tiff.values(gps, GPS_TIME))  # hours are divided as degrees are
        if 0 <= hours < 24:
            return Stamp(day.seconds // DAY * DAY + int(hours * HOUR + 0.001), Clock.UTC)
    return day


def _degrees(parts: list[Any]) -> float:
    """Degrees, minutes and seconds. Unused minutes or seconds may be 0/0; degrees may not."""
    if not parts:
        raise TypeError
    degrees: float = parts[0].numerator / parts[0].denominator
    for part, per_degree in zip(parts[1:], (60, 3600), strict=False):
        if part.numerator:
            degrees += part.numerator / part.denominator / per_degree
    return degrees
