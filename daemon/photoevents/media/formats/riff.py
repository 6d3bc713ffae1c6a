"""WebP and AVI, and the chunks of RIFF that they are made of."""

from collections.abc import Iterator
from typing import NamedTuple

from photoevents.media.byte_reader import KIB, MIB, ByteReader
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings, Trust
from photoevents.media.metadata import exif, xmp
from photoevents.media.stamps import parse_stamp

MAX_DEPTH = 4

UNSTATED = (0, 0xFFFFFFFF)  # lengths from programs that wrote to a pipe
_HAS_INDEX = 0x10
_DATES = {b"IDIT": Trust.ORIGINAL, b"ICRD": Trust.TEXT}


class Chunk(NamedTuple):
    name: bytes
    start: int
    length: int


def parse_webp(reader: ByteReader, found: Findings) -> None:
    end = 8 + reader.little_number(4, 4)
    parts = list(_chunks(reader, 12, end))
    for name, read in ((b"EXIF", exif.read_block), (b"XMP ", xmp.read_embedded)):
        if note := next((chunk for chunk in parts if chunk.name == name), None):
            read(reader.read(note.start, note.length), found)
    if parts:
        found.add_dimensions(*_webp_dimensions(reader, parts[0]))
    if end > reader.size + 1:  # the last chunk's padding is often left off
        found.problem = CUT_OFF
    elif _ends_unwritten(reader, parts, end):
        found.problem = ZERO_TAIL


def _webp_dimensions(reader: ByteReader, first: Chunk) -> tuple[int, int]:
    """Each of the three kinds of first chunk packs them in its own way."""
    if first.name == b"VP8X":
        return reader.little_number(first.start + 4, 3) + 1, reader.little_number(first.start + 7, 3) + 1
    if first.name == b"VP8L":
        packed = reader.little_number(first.start + 1, 4)
        return (packed & 0x3FFF) + 1, (packed >> 14 & 0x3FFF) + 1
    packed = reader.little_number(first.start + 6, 4)
    return packed & 0x3FFF, packed >> 16 & 0x3FFF


def _ends_unwritten(reader: ByteReader, parts: list[Chunk], end: int) -> bool:
    walked_to = parts[-1].start + parts[-1].length if parts else 12
    if end - walked_to > 8:
        return reader.ends_in_zeros(walked_to, end - walked_to, window=KIB)
    name, start, length = parts[-1] if parts else (b"", 0, 0)
    return name in (b"VP8 ", b"VP8L", b"ANMF") and reader.ends_in_zeros(start, length, window=KIB)


def parse_avi(reader: ByteReader, found: Findings) -> None:
    length = reader.little_number(4, 4)
    found.end_checked = length not in UNSTATED
    parts = list(leaves(reader, 12, 8 + length if found.end_checked else reader.size))
    notes = {chunk.name: chunk for chunk in reversed(parts)}
    if b"strd" in notes and reader.read(notes[b"strd"].start, 4) == b"AVIF":
        exif.read_bare_directory(reader.read(notes[b"strd"].start + 8, notes[b"strd"].length - 8), found)
    for name, trust in _DATES.items():
        if name in notes:
            text = reader.read(notes[name].start, min(notes[name].length, 64)).decode(errors="replace")
            found.add_stamp(trust, parse_stamp(text.strip("\0\r\n ")))
    if b"_PMX" in notes:
        xmp.read_embedded(reader.read(notes[b"_PMX"].start, notes[b"_PMX"].length), found)
    if found.end_checked:
        found.problem = _check_avi(reader, notes)


def _check_avi(reader: ByteReader, notes: dict[bytes, Chunk]) -> str | None:
    """A long video goes on in further RIFF chunks. Some cameras count the header into their length."""
    last = [chunk for chunk in _chunks(reader, 0, reader.size) if chunk.name == b"RIFF"][-1]
    if last.start + last.length > reader.size + 8:
        return CUT_OFF
    promises_index = b"avih" in notes and reader.little_number(notes[b"avih"].start + 12, 4) & _HAS_INDEX
    # The first chunk ends with an index. The further ones may rightly end in a second or two of silence.
    if last.start == 8:
        lacks_index = b"idx1" not in notes and (promises_index or b"strf" not in notes)
        is_unwritten = lacks_index and reader.ends_in_zeros(last.start, last.length, window=256)
    else:
        is_unwritten = reader.ends_in_zeros(last.start, last.length, window=MIB)
    return ZERO_TAIL if is_unwritten else None


def leaves(reader: ByteReader, start: int, end: int, depth: int = 0) -> Iterator[Chunk]:
    """The chunks in all lists but the one with the frames."""
    for chunk in _chunks(reader, start, end):
        if chunk.name != b"LIST":
            yield chunk
        elif depth < MAX_DEPTH and reader.read(chunk.start, 4) != b"movi":
            yield from leaves(reader, chunk.start + 4, chunk.start + chunk.length, depth + 1)


def _chunks(reader: ByteReader, start: int, end: int) -> Iterator[Chunk]:
    while start + 8 <= end and len(head := reader.read(start, 8)) == 8 and any(head[:4]):
        length = int.from_bytes(head[4:], "little")
        yield Chunk(head[:4], start + 8, length)
        start += 8 + length + length % 2
