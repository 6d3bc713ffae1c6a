"""PNG, whose metadata may come before or after the picture, and in any of several spellings."""

import zlib

from photoevents.media.byte_reader import MAX_BLOCK_BYTES, ByteReader
from photoevents.media.findings import Findings, Trust, missing_end
from photoevents.media.metadata import exif, iptc, xmp
from photoevents.media.stamps import parse_stamp

MAX_NOTES = 8

_END = b"\0\0\0\0IEND\xaeB`\x82"
_TEXTS = (b"tEXt", b"zTXt", b"iTXt")
_XMP = b"XML:com.adobe.xmp"
_DATES = {
    b"exif:DateTimeOriginal": Trust.DIGITIZED,  # ImageMagick's copy, which lacks the offset
    b"Creation Time": Trust.TEXT,
}
_PROFILES = {
    b"Raw profile type exif": exif.read_block,
    b"Raw profile type APP1": exif.read_block,
    b"Raw profile type xmp": xmp.read_embedded,
    b"Raw profile type iptc": iptc.read_either,
    b"Raw profile type 8bim": iptc.read_either,
}


def parse(reader: ByteReader, found: Findings) -> None:
    is_whole = reader.tail(len(_END)) == _END
    found.add_dimensions(reader.number(16, 4), reader.number(20, 4))
    position, notes = 8, 0
    while len(head := reader.read(position, 8)) == 8 and (name := head[4:]).isalpha():
        length = int.from_bytes(head[:4])
        if name == b"IEND":
            is_whole |= position + len(_END) <= reader.size
            break
        if name == b"IDAT" and is_whole and found.is_dated:
            break
        if notes < MAX_NOTES:
            notes += _read_chunk(reader, name, position + 8, length, found)
        position += 12 + length
    if not is_whole:
        found.problem = missing_end(reader)


def _read_chunk(reader: ByteReader, name: bytes, start: int, length: int, found: Findings) -> bool:
    """Whether the chunk held metadata."""
    if name in (b"eXIf", b"exIf"):
        exif.read_block(reader.read(start, length), found)
        return True
    if name not in _TEXTS:
        return False
    keyword = reader.read(start, min(length, 80)).partition(b"\0")[0]
    if keyword != _XMP and keyword not in _DATES and keyword not in _PROFILES:
        return False
    text = _text(name, reader.read(start, length)[len(keyword) + 1 :])
    if keyword == _XMP:
        xmp.read_embedded(text, found)
    elif keyword in _DATES:
        found.add_stamp(_DATES[keyword], parse_stamp(text[:100].decode(errors="replace")))
    else:
        _PROFILES[keyword](_profile(text), found)
    return True


def _text(name: bytes, data: bytes) -> bytes:
    if name == b"tEXt":
        return data
    if name == b"zTXt":
        return _inflate(data[1:])
    text = data[2:].split(b"\0", 2)[-1]  # after a language and a translated keyword
    return _inflate(text) if data.startswith(b"\1") else text


def _inflate(data: bytes) -> bytes:
    try:
        return zlib.decompressobj().decompress(data, MAX_BLOCK_BYTES)
    except zlib.error:
        return b""


def _profile(text: bytes) -> bytes:
    """ImageMagick's form: a name, a length, then hexadecimal."""
    try:
        return bytes.fromhex(text.split(maxsplit=2)[2].decode())
    except ValueError, IndexError:
        return b""
