"""Where in a file its picture data lies: the stretches that a metadata editor copies but never changes."""

from collections.abc import Iterator

from photoevents.media import signatures
from photoevents.media.byte_reader import ByteReader, Extent
from photoevents.media.facts import Kind
from photoevents.media.findings import Findings
from photoevents.media.formats import heif, jpeg, raws, tiff
from photoevents.media.formats.boxes import Box, boxes, child, children, content
from photoevents.media.metadata.tiff_tags import Tiff

_PNG_PICTURE = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"fdAT")
_WEBP_PICTURE = (b"VP8 ", b"VP8L", b"ALPH", b"ANMF")
_HEIF_NOTES, _HEIF_DECODER_SETTINGS = (b"Exif", b"mime"), (b"hvcC", b"av1C")
_CHUNK_POSITIONS = (b"stco", b"co64")  # they shift when the metadata before the frames grows


def picture_extents(reader: ByteReader) -> list[Extent]:
    """In the file's order. Empty for a format whose picture data we can't tell from its metadata."""
    head = reader.read(0, signatures.HEAD_BYTES)
    known = signatures.identify(head, None)
    if known is None:
        return []
    if known is signatures.JPEG:
        extents = _in_jpeg(reader)
    elif known in (signatures.TIFF, signatures.TIFF_RAW):
        extents = _in_tiff(reader)
    elif known is signatures.HEIF:
        extents = _in_heif(reader)
    elif known is signatures.RAF:
        extents = iter(raws.raf_extents(reader)[1:])
    elif known is signatures.CR3 or (known.kind is Kind.VIDEO and head[4:8].isalpha()):
        extents = _in_movie(reader)
    elif head.startswith(b"\x89PNG"):
        extents = _in_png(reader)
    elif head.startswith(b"WEBP", 8):
        extents = _in_webp(reader)
    else:
        return []
    return sorted({(start, length) for start, length in extents if length > 0})


def _in_jpeg(reader: ByteReader) -> Iterator[Extent]:
    header = jpeg.Header(reader, 0, Findings(Kind.IMAGE))
    if header.data_start is not None:
        yield from header.picture_extents


def _in_png(reader: ByteReader) -> Iterator[Extent]:
    position = 8
    while len(head := reader.read(position, 8)) == 8 and head[4:] != b"IEND":
        length = 12 + int.from_bytes(head[:4])
        if head[4:] in _PNG_PICTURE:
            yield position, length
        position += length


def _in_webp(reader: ByteReader) -> Iterator[Extent]:
    position = 12
    while len(head := reader.read(position, 8)) == 8:
        length = 8 + int.from_bytes(head[4:], "little")
        if head[:4] in _WEBP_PICTURE:
            yield position, length
        position += length + length % 2


def _in_tiff(reader: ByteReader) -> Iterator[Extent]:
    structure = Tiff(reader)
    for _, picture in tiff.directories(structure):
        if tiff.is_panasonic(reader) and (start := structure.integer(picture, tiff.PANASONIC_DATA)):
            yield start, reader.size - start
            return
        for tags in (tiff.STRIPS, tiff.TILES, tiff.PREVIEW):
            starts, lengths = (structure.all_integers(picture, tag) for tag in tags)
            yield from zip(starts, lengths, strict=False)


def _in_heif(reader: ByteReader) -> Iterator[Extent]:
    meta = child(reader, Box(b"", 0, reader.size), b"meta")
    if meta is None:
        yield from _in_movie(reader)
        return
    parts = {box.name: box for box in children(reader, meta, skip=4)}
    types = dict(heif.item_types(reader, parts[b"iinf"]))
    for item, extents in heif.item_places(content(reader, parts[b"iloc"]), parts.get(b"idat")):
        if types.get(item) not in _HEIF_NOTES:
            yield from extents
    properties = child(reader, parts[b"iprp"], b"ipco")
    for box in children(reader, properties) if properties else ():
        if box.name in _HEIF_DECODER_SETTINGS:
            yield _extent_of(box)


def _in_movie(reader: ByteReader) -> Iterator[Extent]:
    """The frames, and the tables without which they don't play."""
    for box in boxes(reader, 0, reader.size):
        if box.name in (b"mdat", b"moof"):
            yield _extent_of(box)
        for track in children(reader, box) if box.name == b"moov" else ():
            tables = child(reader, track, b"mdia", b"minf", b"stbl") if track.name == b"trak" else None
            if tables:
                yield from (
                    _extent_of(table) for table in children(reader, tables) if table.name not in _CHUNK_POSITIONS
                )


def _extent_of(box: Box) -> Extent:
    return box.start, box.end - box.start
