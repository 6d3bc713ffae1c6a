"""The raw formats with a container of their own: Fujifilm's RAF, Canon's CRW and Minolta's MRW."""

import struct
from collections.abc import Iterator

from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings, Trust
from photoevents.media.formats import jpeg, tiff
from photoevents.media.metadata import exif
from photoevents.media.source import Source
from photoevents.media.stamps import stamp_at

MAX_DEPTH = 4

CRW_PREVIEW = 0x2007
_CRW_CAMERA, _CRW_TIME = 0x080A, 0x180E
_CRW_HEAPS = (0x2800, 0x3000)


def raf_extents(source: Source) -> list[tuple[int, int]]:
    """The position and length of the preview, the sensor's description and its data."""
    return [(source.number(start, 4), source.number(start + 4, 4)) for start in (84, 92, 100)]


def parse_raf(source: Source, found: Findings) -> None:
    extents = raf_extents(source)
    if not any(max(extents)) and not any(source.tail(16)):
        found.problem = ZERO_TAIL
    elif source.size < 108 or any(start + length > source.size for start, length in extents):
        found.problem = CUT_OFF
    elif source.ends_in_zeros(*max(extents), window=tiff.sensor_zeros(max(extents)[1])):
        found.problem = ZERO_TAIL
    jpeg.Header(source, extents[0][0], found)


def parse_mrw(source: Source, found: Findings) -> None:
    found.end_checked = False
    data_start = 8 + source.number(4, 4)
    if data_start >= source.size:
        found.problem = CUT_OFF
    position = 8
    while position < min(data_start, source.size):
        length = source.number(position + 4, 4)
        if source.read(position, 4) == b"\0TTW":
            exif.read_block(source.read(position + 8, length), found)
            return
        position += 8 + length


def parse_crw(source: Source, found: Findings) -> None:
    """The table of contents comes last, so a file without one is cut off."""
    records = {tag: (start, length) for tag, start, length in crw_records(source)}
    if not records:
        found.problem = CUT_OFF if any(source.tail(16)) else ZERO_TAIL
    if _CRW_TIME in records:
        found.add_stamp(Trust.ORIGINAL, stamp_at(_little(source, records[_CRW_TIME][0], 4)))
    if _CRW_CAMERA in records:
        make, _, model = source.read(records[_CRW_CAMERA][0], 64).decode(errors="replace").partition("\0")
        found.add_camera(make, model)


def crw_records(source: Source) -> Iterator[tuple[int, int, int]]:
    """Each record's tag, position and length."""
    return _heap(source, _little(source, 2, 4), source.size, 0)


def _heap(source: Source, start: int, end: int, depth: int) -> Iterator[tuple[int, int, int]]:
    table = start + _little(source, end - 4, 4)
    count = _little(source, table, 2)
    if table == start or table + 2 + 10 * count > end:
        return
    for entry in range(table + 2, table + 2 + 10 * count, 10):
        tag, length, offset = struct.unpack("<HII", source.read(entry, 10))
        if tag & 0xF800 in _CRW_HEAPS and depth < MAX_DEPTH and start + offset + length <= end:
            yield from _heap(source, start + offset, start + offset + length, depth + 1)
        else:
            yield tag, start + offset, length


def _little(source: Source, start: int, length: int) -> int:
    return int.from_bytes(source.read(start, length), "little")
