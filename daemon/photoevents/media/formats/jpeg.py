"""JPEG, and what cameras append to one: further pictures, or the video of a motion photo."""

import re
import struct

from photoevents.media.byte_reader import KIB, MAX_BLOCK_BYTES, MAX_READS, ByteReader, Extent, LimitReached
from photoevents.media.findings import Findings, missing_end
from photoevents.media.metadata import exif, iptc, xmp
from photoevents.media.metadata.tiff_tags import Tiff
lazy from photoevents.media.formats import movie

START, END = b"\xff\xd8\xff", b"\xff\xd9"
MAX_PICTURES = 16

_APP1, _APP2, _APP13, _COMMENT, _SCAN = 0xE1, 0xE2, 0xED, 0xFE, 0xDA
_APPLICATIONS = frozenset(range(0xE0, 0xF0))
_SEGMENT, _FRAME = struct.Struct(">BBH"), struct.Struct(">5xHH")
_HEAD_BYTES = _FRAME.size  # the most that is needed of a segment that holds no metadata
_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}  # the others in that range are tables
_WITHOUT_LENGTH = frozenset({0x01, *range(0xD0, 0xDA)})
_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_PICTURE_INDEX, _PICTURE_LIST = b"MPF\0", 0xB002
_SAMSUNG_END = b"SEFT"


class Header:
    """The segments before the picture data."""

    def __init__(self, reader: ByteReader, start: int, found: Findings) -> None:
        self.data_start: int | None = None  # None if the file ends first
        self.xmp = b""
        self.dimensions = 0, 0
        # The tables, and all from the first scan on, which includes a motion photo's video.
        self.picture_extents: list[Extent] = []
        self.picture_index: Extent | None = None
        self._resources: list[bytes] = []
        self._walk(reader, start + 2, found)
        if self.xmp:
            xmp.read_embedded(self.xmp, found)
        if self._resources:
            iptc.read_resources(b"".join(self._resources), found)

    def _walk(self, reader: ByteReader, position: int, found: Findings) -> None:
        window, window_start = b"", position  # the tables are many and short, so they are read together
        for _ in range(MAX_READS):
            index = position - window_start
            if index + _HEAD_BYTES > len(window):
                window, window_start, index = reader.read(position, KIB), position, 0
                if len(window) < 4:
                    return
            prefix, marker, length = _SEGMENT.unpack_from(window, index)
            if prefix != 0xFF or marker == 0xFF or not marker:
                # Decoders skip whatever lies between segments, so such files are in use.
                position = _next_marker(reader, position + 1)
                continue
            if marker == _SCAN:
                self.data_start = position
                self.picture_extents.append((position, reader.size - position))
                return
            if marker in _WITHOUT_LENGTH:
                length = 0
            elif marker in _APPLICATIONS:
                if marker in (_APP1, _APP2, _APP13):
                    self._take(reader, marker, position + 4, length - 2, found)
            elif marker != _COMMENT or not _is_text(reader.read(position + 4, length - 2)):
                self.picture_extents.append((position, 2 + length))
                if marker in _FRAMES and index + _HEAD_BYTES <= len(window):
                    height, width = _FRAME.unpack_from(window, index)
                    self.dimensions = width, height
            position += 2 + length
        raise LimitReached

    def _take(self, reader: ByteReader, marker: int, start: int, length: int, found: Findings) -> None:
        if marker == _APP2:
            if reader.read(start, 4) == _PICTURE_INDEX:
                self.picture_index = start + 4, length - 4
            return
        content = reader.read(start, length)
        if content.startswith(b"Exif"):
            exif.read_block(content, found)
        elif content.startswith(_XMP):
            self.xmp = self.xmp or content[len(_XMP) :]
        elif content.startswith(_PHOTOSHOP) and len(self._resources) < 64:
            self._resources.append(content[len(_PHOTOSHOP) :])


def parse(reader: ByteReader, found: Findings) -> None:
    header = Header(reader, 0, found)
    found.add_dimensions(*header.dimensions)
    found.picture_extents = header.picture_extents if header.data_start is not None else []
    ending = reader.tail(4)
    if header.data_start is None:
        # A damaged length can send the walk astray in a file that is all there.
        if not ending.endswith(END) or _ends_with_thumbnail(reader):
            found.problem = missing_end(reader)
    elif not ending.endswith(END) and ending != _SAMSUNG_END:
        found.problem = _check_unusual_end(reader, header, header.data_start)


def _is_text(comment: bytes) -> bool:
    """Some cameras keep data of their own in comments, which no editor writes."""
    try:
        comment.decode()
    except UnicodeDecodeError:
        return False
    return True


def _next_marker(reader: ByteReader, position: int) -> int:
    while block := reader.read(position, 4 * KIB):
        if match := re.search(rb"\xff[^\x00\xff]", block):
            return position + match.start()
        position += max(1, len(block) - 1)
    return position


def _ends_with_thumbnail(reader: ByteReader) -> bool:
    """Whether the end marker closes a second picture that began inside the header."""
    tail = reader.tail(64 * KIB)
    return tail.rfind(START) > max(0, tail.rfind(END, 0, -2)) or len(tail) < 64


def _check_unusual_end(reader: ByteReader, header: Header, data_start: int) -> str | None:
    """Picture data never holds the end marker, so one anywhere after its start shows that it is whole."""
    if problem := _check_further_pictures(reader, header):
        return problem
    if b"MotionPhoto" in header.xmp or b"MicroVideo" in header.xmp:
        video_start = _find_video(reader, header.xmp, data_start)
        if video_start is not None:
            return movie.check_appended(reader, video_start)
    near_end = max(data_start, reader.size - 64 * KIB)
    if reader.find(END, near_end) < 0 and reader.find(END, data_start) < 0:
        return missing_end(reader)
    return None


def _check_further_pictures(reader: ByteReader, header: Header) -> str | None:
    """Editors drop these pictures and keep their index, so only one that does begin can be cut off."""
    if not header.picture_index:
        return None
    index_start, index_length = header.picture_index
    index = reader.read(index_start, index_length)
    tiff = Tiff(index)
    field = tiff.field(tiff.main_directory(), _PICTURE_LIST)
    if not field:
        return None
    layout = struct.Struct("<4xII4x" if tiff.order == "little" else ">4xII4x")
    entries = index[field.start :][: min(field.length, MAX_PICTURES * layout.size)]
    for length, offset in layout.iter_unpack(entries[: len(entries) - len(entries) % layout.size]):
        start = index_start + offset
        if offset and reader.read(start, len(START)) == START and _lacks_end(reader, start, length):
            return missing_end(reader)
    return None


def _lacks_end(reader: ByteReader, start: int, length: int) -> bool:
    """The stated length may take in padding, or be a little wrong."""
    if start + length <= reader.size and not reader.ends_in_zeros(start, length, window=16):
        return False
    end = min(start + length, reader.size)
    start = max(start, end - MAX_BLOCK_BYTES)
    return END not in reader.read(start, end - start).rstrip(b"\0")[-64:]


def _find_video(reader: ByteReader, packet: bytes, data_start: int) -> int | None:
    """The XMP states the video's distance from the end of the file, which only holds in a whole file."""
    for distance in re.findall(rb'(?:Length|MicroVideoOffset)(?:="|>)(\d{1,10})', packet)[-MAX_PICTURES:]:
        if reader.read(reader.size - int(distance) + 4, 4) == b"ftyp":
            return reader.size - int(distance)
    position = reader.find(END, data_start)
    while position >= 0 and (position := reader.find(b"ftyp", position + 1)) >= 0:
        if 16 <= reader.number(position - 4, 4) <= 256:
            return position - 4
    return None
