"""MKV and WebM."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from photoevents.media.byte_reader import KIB, ByteReader
from photoevents.media.facts import Clock
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings, Trust
from photoevents.media.metadata import videotags
from photoevents.media.stamps import stamp_at

_SEGMENT, _CLUSTER = 0x18538067, 0x1F43B675
_SEEK_HEAD, _SEEK_POSITION = 0x114D9B74, 0x53AC
_INFO, _DATE = 0x1549A966, 0x4461
_TAGS, _TAG_NAME, _TAG_TEXT = 0x1254C367, 0x45A3, 0x4487
_SECONDS_1970_TO_2001 = 978_307_200


class Element(NamedTuple):
    id: int
    start: int
    end: int
    is_open_ended: bool


def parse(reader: ByteReader, found: Findings) -> None:
    segment = next((part for part in _elements(reader, 0, reader.size) if part.id == _SEGMENT), None)
    if segment is None:
        found.problem = CUT_OFF
        return
    found.end_checked = not segment.is_open_ended
    if segment.end > reader.size:
        found.problem = CUT_OFF
    # What follows the frames is reached through the table of contents, so a long video costs no more.
    front = list(takewhile(lambda part: part.id != _CLUSTER, _children(reader, segment)))
    listed = [position for part in front if part.id == _SEEK_HEAD for position in _listed(reader, part, segment)]
    later = [part for position in listed for part in islice(_elements(reader, position, segment.end), 1)]
    for part in dict.fromkeys(front + later):
        if part.id == _INFO:
            _read_info(reader, part, found)
        elif part.id == _TAGS:
            videotags.read_tags(dict(_tags(reader, part)), found)
    last_known = max([front[-1].end if front else segment.start, *listed])
    if not found.problem and (
        (last_known + 8 <= segment.end and reader.ends_in_zeros(last_known, 8, window=8))
        or reader.ends_in_zeros(segment.start, segment.end - segment.start, window=512 * KIB)
    ):
        found.problem = ZERO_TAIL


def _listed(reader: ByteReader, seek_head: Element, segment: Element) -> Iterator[int]:
    for entry in islice(_children(reader, seek_head), 32):
        for field in _children(reader, entry):
            if field.id == _SEEK_POSITION:
                yield segment.start + int.from_bytes(_value(reader, field)[:8])


def _read_info(reader: ByteReader, info: Element, found: Findings) -> None:
    for field in _children(reader, info):
        if field.id == _DATE and (nanoseconds := int.from_bytes(_value(reader, field), signed=True)):
            found.add_stamp(Trust.CONTAINER, stamp_at(nanoseconds // 10**9 + _SECONDS_1970_TO_2001, Clock.UTC))


def _tags(reader: ByteReader, tags: Element) -> Iterator[tuple[str, str]]:
    for tag in _children(reader, tags):
        for pair in _children(reader, tag):
            fields = {field.id: _value(reader, field).decode(errors="replace") for field in _children(reader, pair)}
            yield fields.get(_TAG_NAME, "").lower(), fields.get(_TAG_TEXT, "")


def _value(reader: ByteReader, element: Element) -> bytes:
    return reader.read(element.start, min(element.end - element.start, 100))


def _children(reader: ByteReader, parent: Element) -> Iterator[Element]:
    return _elements(reader, parent.start, parent.end)


def _elements(reader: ByteReader, start: int, end: int) -> Iterator[Element]:
    """An id and a length each say by their leading zero bits how many bytes they take."""
    while start < end and len(head := reader.read(start, 12)) >= 2:
        id_width = 9 - head[0].bit_length()
        if id_width > 4 or len(head) <= id_width or not head[id_width]:
            return
        length_width = 9 - head[id_width].bit_length()
        all_ones = (1 << 7 * length_width) - 1
        length = int.from_bytes(head[id_width : id_width + length_width]) & all_ones
        content = start + id_width + length_width
        start = end if length == all_ones else content + length
        yield Element(int.from_bytes(head[:id_width]), content, start, length == all_ones)
