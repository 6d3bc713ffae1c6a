"""The raw formats with a container of their own: Fujifilm's RAF, Canon's CRW and Minolta's MRW."""

import struct
from collections.abc import Iterator

from photoevents.media.byte_reader import ByteReader, Extent
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings, Trust, missing_end
from photoevents.media.formats import jpeg, tiff
from photoevents.media.metadata import exif
from photoevents.media.stamps import stamp_at

MAX_DEPTH = 4

CRW_PREVIEW = 0x2007
_CRW_CAMERA, _CRW_TIME = 0x080A, 0x180E
_CRW_HEAPS = (0x2800, 0x3000)


def raf_extents(reader: ByteReader) -> list[Extent]:
    """The position and length of the preview, the sensor's description and its data."""
    return [(reader.number(start, 4), reader.number(start + 4, 4)) for start in (84, 92, 100)]


def parse_raf(reader: ByteReader, found: Findings) -> None:
    extents = raf_extents(reader)
    if not any(max(extents)) and not any(reader.tail(16)):
        found.problem = ZERO_TAIL
    elif reader.size < 108 or any(start + length > reader.size for start, length in extents):
        found.problem = CUT_OFF
    elif reader.ends_in_zeros(*max(extents), window=tiff.sensor_zeros(max(extents)[1])):
        found.problem = ZERO_TAIL
    jpeg.Header(reader, extents[0][0], found)


def parse_mrw(reader: ByteReader, found: Findings) -> None:
    found.end_checked = False
    data_start = 8 + reader.number(4, 4)
    if data_start >= reader.size:
        found.problem = CUT_OFF
    position = 8
    while position < min(data_start, reader.size):
        length = reader.number(position + 4, 4)
        if reader.read(position, 4) == b"\0TTW":
            exif.read_block(reader.read(position + 8, length), found)
            return
        position += 8 + length


def parse_crw(reader: ByteReader, found: Findings) -> None:
    """The table of contents comes last, so a file without one is cut off."""
    records = {tag: (start, length) for tag, start, length in crw_records(reader)}
    if not records:
        found.problem = missing_end(reader)
    if _CRW_TIME in records:
        found.add_stamp(Trust.ORIGINAL, stamp_at(reader.little_number(records[_CRW_TIME][0], 4)))
    if _CRW_CAMERA in records:
        make, _, model = reader.read(records[_CRW_CAMERA][0], 64).decode(errors="replace").partition("\0")
        found.add_camera(make, model)


def crw_records(reader: ByteReader) -> Iterator[tuple[int, int, int]]:
    """Each record's tag, position and length."""
    return _heap(reader, reader.little_number(2, 4), reader.size, 0)


def _heap(reader: ByteReader, start: int, end: int, depth: int) -> Iterator[tuple[int, int, int]]:
    table = start + reader.little_number(end - 4, 4)
    count = reader.little_number(table, 2)
    if table == start or table + 2 + 10 * count > end:
        return
    for entry in range(table + 2, table + 2 + 10 * count, 10):
        tag, length, offset = struct.unpack("<HII", reader.read(entry, 10))
        if tag & 0xF800 in _CRW_HEAPS and depth < MAX_DEPTH and start + offset + length <= end:
            yield from _heap(reader, start + offset, start + offset + length, depth + 1)
        else:
            yield tag, start + offset, length
