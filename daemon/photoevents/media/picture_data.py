"""Where in a file its picture data lies: the stretches that a metadata editor copies but never changes."""

import struct
from collections.abc import Iterator

from photoevents.media import signatures
from photoevents.media.byte_reader import ByteReader
from photoevents.media.facts import Kind
from photoevents.media.formats import heif, raws, tiff
from photoevents.media.formats.boxes import Box, boxes, child, children, content
from photoevents.media.metadata.exif import Directory, Tiff

Extent = tuple[int, int]  # a position and a length

_JPEG_APPLICATION, _JPEG_COMMENT, _JPEG_SCAN = range(0xE0, 0xF0), 0xFE, 0xDA
_PNG_PICTURE = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"fdAT")
_WEBP_PICTURE = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
_HEIF_NOTES, _HEIF_DECODER_SETTINGS = (b"Exif", b"mime"), (b"hvcC", b"av1C")
_CHUNK_POSITIONS = (b"stco", b"co64")  # they shift when the metadata before the frames grows
_TIFF_NUMBER_FORMATS = {3: "H", 4: "I"}
_PANASONIC_DATA = 0x0118


def picture_extents(source: ByteReader) -> list[Extent]:
    """In the file's order. Empty for a format whose picture data we can't tell from its metadata."""
    head = source.read(0, signatures.HEAD_BYTES)
    known = signatures.identify(head, None)
    if known is None:
        return []
    if known is signatures.JPEG:
        extents = _in_jpeg(source)
    elif known in (signatures.TIFF, signatures.TIFF_RAW):
        extents = _in_tiff(source)
    elif known is signatures.HEIF:
        extents = _in_heif(source)
    elif known is signatures.RAF:
        extents = iter(raws.raf_extents(source)[1:])
    elif known is signatures.CR3 or (known.kind is Kind.VIDEO and head[4:8].isalpha()):
        extents = _in_movie(source)
    elif head.startswith(b"\x89PNG"):
        extents = _in_png(source)
    elif head.startswith(b"WEBP", 8):
        extents = _in_webp(source)
    else:
        return []
    return sorted({(start, length) for start, length in extents if length > 0})


def _in_jpeg(source: ByteReader) -> Iterator[Extent]:
    """The tables, and all from the first scan on, which includes a motion photo's video."""
    position = 2
    while len(head := source.read(position, 4)) == 4:
        prefix, marker, high, low = head
        if prefix != 0xFF or marker in (0, 0xFF):  # decoders skip what lies between segments
            position += 1
            continue
        if marker == _JPEG_SCAN:
            yield position, source.size - position
            return
        length = 2 + (high << 8 | low)
        is_note = marker == _JPEG_COMMENT and _is_text(source.read(position + 4, length - 4))
        if marker not in _JPEG_APPLICATION and not is_note:
            yield position, length
        position += length
    raise ValueError("a JPEG without a scan")


def _is_text(comment: bytes) -> bool:
    """Some cameras keep data of their own in comments, which no editor writes."""
    try:
        comment.decode()
    except UnicodeDecodeError:
        return False
    return True


def _in_png(source: ByteReader) -> Iterator[Extent]:
    position = 8
    while len(head := source.read(position, 8)) == 8 and head[4:] != b"IEND":
        length = 12 + int.from_bytes(head[:4])
        if head[4:] in _PNG_PICTURE:
            yield position, length
        position += length


def _in_webp(source: ByteReader) -> Iterator[Extent]:
    position = 12
    while len(head := source.read(position, 8)) == 8:
        length = 8 + int.from_bytes(head[4:], "little")
        if head[:4] in _WEBP_PICTURE:
            yield position, length
        position += length + length % 2


def _in_tiff(source: ByteReader) -> Iterator[Extent]:
    structure = Tiff(source.file)
    for _, picture in tiff.directories(structure):
        if tiff.is_panasonic(source) and (start := structure.integer(picture, _PANASONIC_DATA)):
            yield start, source.size - start
            return
        for tags in (tiff.STRIPS, tiff.TILES, tiff.PREVIEW):
            starts, lengths = (_numbers(source, structure, picture, tag) for tag in tags)
            yield from zip(starts, lengths, strict=False)


def _numbers(source: ByteReader, structure: Tiff, directory: Directory, tag: int) -> tuple[int, ...]:
    """All of an entry's values. A scan has thousands of strips, far more than exifread decodes."""
    if tag not in directory:
        return ()
    order = "<" if structure.endian == "I" else ">"
    number_type, count, position = struct.unpack(f"{order}HII", source.read(directory[tag] + 2, 10))
    layout = struct.Struct(f"{order}{count}{_TIFF_NUMBER_FORMATS[number_type]}")
    return layout.unpack(source.read(position if layout.size > 4 else directory[tag] + 8, layout.size))


def _in_heif(source: ByteReader) -> Iterator[Extent]:
    meta = child(source, Box(b"", 0, source.size), b"meta")
    if meta is None:
        yield from _in_movie(source)
        return
    parts = {box.name: box for box in children(source, meta, skip=4)}
    types = dict(heif.item_types(source, parts[b"iinf"]))
    for item, extents in heif.item_places(content(source, parts[b"iloc"]), parts.get(b"idat")):
        if types.get(item) not in _HEIF_NOTES:
            yield from extents
    properties = child(source, parts[b"iprp"], b"ipco")
    for box in children(source, properties) if properties else ():
        if box.name in _HEIF_DECODER_SETTINGS:
            yield _extent_of(box)


def _in_movie(source: ByteReader) -> Iterator[Extent]:
    """The frames, and the tables without which they don't play."""
    for box in boxes(source, 0, source.size):
        if box.name in (b"mdat", b"moof"):
            yield _extent_of(box)
        for track in children(source, box) if box.name == b"moov" else ():
            tables = child(source, track, b"mdia", b"minf", b"stbl") if track.name == b"trak" else None
            if tables:
                yield from (
                    _extent_of(table) for table in children(source, tables) if table.name not in _CHUNK_POSITIONS
                )


def _extent_of(box: Box) -> Extent:
    return box.start, box.end - box.start
