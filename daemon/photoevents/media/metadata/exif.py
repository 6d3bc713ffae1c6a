"""What a file's EXIF tags say of its time, place and camera."""

import re

from photoevents.media.facts import Clock
from photoevents.media.findings import Findings, Trust
from photoevents.media.metadata.tiff_tags import Directory, Tiff
from photoevents.media.stamps import Stamp, parse_stamp
from photoevents.times import DAY, HOUR

MAKE, MODEL, ORIENTATION, MODIFIED = 0x010F, 0x0110, 0x0112, 0x0132
EXIF_DIRECTORY, GPS_DIRECTORY = 0x8769, 0x8825
ORIGINAL, DIGITIZED, ORIGINAL_OFFSET, DIGITIZED_OFFSET = 0x9003, 0x9004, 0x9011, 0x9012
SOFTWARE, COMMENT, ORIGINAL_FRACTION = 0x0131, 0x9286, 0x9291
LAT_SIDE, LAT, LON_SIDE, LON, GPS_TIME, GPS_DATE = 1, 2, 3, 4, 7, 29
_FIRST_RECEIVER_SECONDS = 20 * 365 * DAY  # about 1990

SIGNATURE = b"Exif\0\0"
_TIFF_HEADER = re.compile(rb"II\*\0|MM\0\*")


def read_block(block: bytes, found: Findings) -> None:
    """EXIF held in memory. Containers differ in what they put before its TIFF header."""
    if (header := _TIFF_HEADER.search(block, 0, 64)) and found.admit_block():
        tiff = Tiff(block, header.start())
        read_main(tiff, tiff.main_directory(), found)


def read_bare_directory(block: bytes, found: Findings) -> None:
    """A little-endian directory with no TIFF header, as Fujifilm puts in videos."""
    tiff = Tiff(block, order="little")
    read_main(tiff, tiff.directory(0), found)


def read_main(tiff: Tiff, main: Directory, found: Findings) -> None:
    """The main directory's tags, and those of the EXIF and GPS directories that it points to."""
    # Some raw formats, and some careless programs, put a tag in the other of the first two directories.
    details = tiff.subdirectory(main, EXIF_DIRECTORY)
    both = {**details, **main}
    found.add_camera(tiff.text(both, MAKE), tiff.text(both, MODEL))
    details = {**main, **details}
    found.software = found.software or tiff.text(both, SOFTWARE)
    if COMMENT in details and not found.make:
        found.add_comment(tiff.text(details, COMMENT).replace("\0", ""))
    if not found.is_dated:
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
    """The position, and the receiver's time for a file that has no other."""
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
