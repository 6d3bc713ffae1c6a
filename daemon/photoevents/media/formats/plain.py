"""Formats with little or nothing to say about a photo, of which mostly just the end is checked."""

import struct

from photoevents.media.byte_reader import KIB, ByteReader
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings
from photoevents.media.metadata import iptc

_BMP_HEADER = struct.Struct("<10xIIii2xHI")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_ASF_BROADCAST = 1


def parse_nothing(_reader: ByteReader, found: Findings) -> None:
    found.end_checked = False


def parse_stream(reader: ByteReader, found: Findings) -> None:
    """A video of packets, each of which has a header, so that it holds no long run of zeros."""
    found.end_checked = False
    if reader.ends_in_zeros(0, reader.size, window=256 * KIB):
        found.problem = ZERO_TAIL


def parse_gif(reader: ByteReader, found: Findings) -> None:
    """Walking a GIF takes a read for every 255 bytes, so it is left for files that end oddly."""
    if reader.tail(2) == b"\0;":
        return
    position = 13 + _palette_bytes(reader.number(10, 1))
    while (introducer := reader.read(position, 1)) in (b"!", b","):
        position += 2 if introducer == b"!" else 11 + _palette_bytes(reader.number(position + 9, 1))
        while length := reader.number(position, 1):
            position += 1 + length
        position += 1
    if position > reader.size:
        found.problem = CUT_OFF
    elif introducer == b"\0" and not any(reader.tail(8)):
        found.problem = ZERO_TAIL


def _palette_bytes(flags: int) -> int:
    return 3 * (2 << (flags & 7)) if flags & 0x80 else 0


def parse_bmp(reader: ByteReader, found: Findings) -> None:
    """The header's own file length is often wrong, so the length is worked out from the picture's size."""
    start, header_length, width, height, depth, compression = _BMP_HEADER.unpack(
        reader.read(0, _BMP_HEADER.size).ljust(_BMP_HEADER.size, b"\0")
    )
    is_plain = header_length >= 40 and compression in (0, 3)
    found.end_checked = is_plain and any(reader.tail(16))
    if reader.size <= start or (is_plain and start + width * depth // 8 * abs(height) > reader.size):
        found.problem = CUT_OFF


def parse_psd(reader: ByteReader, found: Findings) -> None:
    found.end_checked = False
    start = 34 + reader.number(26, 4)
    length = reader.number(start - 4, 4)
    if start + length >= reader.size:
        found.problem = CUT_OFF
    iptc.read_resources(reader.read(start, length), found)


def parse_asf(reader: ByteReader, found: Findings) -> None:
    parse_stream(reader, found)
    properties = reader.read(0, 64 * KIB).partition(_ASF_FILE_PROPERTIES)[2]
    found.end_checked = len(properties) > 72 and not properties[72] & _ASF_BROADCAST
    if found.end_checked and int.from_bytes(properties[24:32], "little") > reader.size:
        found.problem = CUT_OFF
