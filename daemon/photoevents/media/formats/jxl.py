"""JPEG XL in its box container. A bare code stream has no metadata."""

import brotli

from photoevents.media.byte_reader import KIB, MAX_BLOCK_BYTES, ByteReader
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings
from photoevents.media.formats.boxes import boxes, content, runs_past_end
from photoevents.media.metadata import exif, xmp

_READERS = {b"Exif": exif.read_block, b"xml ": xmp.read_embedded}
_LAST_PART = 1 << 31


def parse(reader: ByteReader, found: Findings) -> None:
    top = list(boxes(reader, 0, reader.size))
    for box in [box for box in top if box.name in (*_READERS, b"brob")][:8]:
        if box.name in _READERS:
            _READERS[box.name](content(reader, box), found)
        elif read := _READERS.get(reader.read(box.start, 4)):
            read(_decompress(content(reader, box, skip=4)), found)
    code = [box for box in top if box.name in (b"jxlc", b"jxlp")]
    if not code or runs_past_end(reader, top):
        found.problem = CUT_OFF
        return
    last = code[-1]
    found.end_checked = not last.is_open_ended
    if reader.ends_in_zeros(last.start, last.end - last.start, window=KIB):
        found.problem = ZERO_TAIL
    elif last.name == b"jxlp" and not any(reader.number(part.start, 4) & _LAST_PART for part in code):
        found.problem = CUT_OFF


def _decompress(data: bytes) -> bytes:
    try:
        return bytes(brotli.Decompressor().process(data, output_buffer_limit=MAX_BLOCK_BYTES))[:MAX_BLOCK_BYTES]
    except brotli.error:
        return b""
