"""Finding the previews that cameras put inside raw and HEIC files."""

import io
from collections.abc import Iterator

from photoevents.media import signatures
from photoevents.media.facts import Kind
from photoevents.media.findings import Findings
from photoevents.media.formats import heif, jpeg, movie, quicktime, raws, tiff
from photoevents.media.formats.boxes import Box, boxes, child, children, content
from photoevents.media.metadata import exif
from photoevents.media.source import MIB, Source

MAX_PREVIEW_BYTES = 64 * MIB

_MAKER_NOTE = 0x927C
_OLYMPUS_SETTINGS, _OLYMPUS_PREVIEW = 0x2020, (0x0101, 0x0102)
_CANON_PREVIEW_UUID = bytes.fromhex("eaf42b5e1c984b88b9fbb7dc406e4d16")

Extent = tuple[int, int]  # a position and a length


def find_previews(source: Source, known: signatures.Format) -> tuple[list[Extent], int]:
    """Where the previews lie, smallest first, and the raw file's EXIF orientation, or 0."""
    orientation = 0
    if known is signatures.RAF:
        extents = raws.raf_extents(source)[:1]
    elif known is signatures.CRW:
        extents = [(start, length) for tag, start, length in raws.crw_records(source) if tag == raws.CRW_PREVIEW]
    elif known is signatures.CR3:
        top = list(boxes(source, 0, source.size))
        extents, orientation = list(_in_cr3(source, top)), _cr3_orientation(source, top)
    elif known in (signatures.TIFF, signatures.TIFF_RAW):
        structure = exif.Tiff(source.file)
        main = structure.directory(structure.first_directory())
        extents = [*_in_tiff(source, structure, main), *_in_olympus_note(source, structure, main)]
        orientation = structure.integer(main, exif.ORIENTATION)
    else:
        extents = []
    pictures = {extent for extent in extents if source.read(extent[0], len(jpeg.START)) == jpeg.START}
    return sorted(pictures, key=lambda extent: extent[::-1]), orientation


def heif_preview(source: Source) -> bytes | None:
    """A copy of an iPhone's HEIC in which the thumbnail is the main picture.

    pillow-heif decodes only main pictures, and one takes some forty times as long as its thumbnail. Other
    makers' thumbnails are left alone: a Samsung's showed only a part of its picture, and Sony's don't decode.
    """
    found = Findings(Kind.IMAGE)
    heif.parse(source, found)
    meta = child(source, Box(b"", 0, source.size), b"meta")
    parts = {box.name: box for box in children(source, meta, skip=4)} if meta else {}
    if found.make != "Apple" or not parts.keys() >= {b"pitm", b"iref"} or source.size > MAX_PREVIEW_BYTES:
        return None
    main = content(source, parts[b"pitm"], skip=4)
    for link in children(source, parts[b"iref"], skip=4):
        ids = content(source, link)  # the thumbnail's, a count, and its picture's
        if link.name == b"thmb" and ids[len(main) + 2 :] == main:
            source.file.seek(0)
            copy = bytearray(source.file.read(source.size))
            copy[parts[b"pitm"].start + 4 : parts[b"pitm"].end] = ids[: len(main)]
            copy[link.start - 4 : link.start] = b"none"
            return bytes(copy)
    return None


def _in_tiff(source: Source, structure: exif.Tiff, main: exif.Directory) -> Iterator[Extent]:
    if tiff.is_panasonic(source) and (field := structure.field(main, tiff.PANASONIC_PREVIEW)):
        yield field.field_offset, field.field_length
    for _, picture in tiff.directories(structure):
        # Sensor data is often a lossless JPEG, which is no picture to look at.
        if structure.integer(picture, tiff.PHOTOMETRIC) not in tiff.SENSOR_DATA:
            for positions, lengths in (tiff.PREVIEW, tiff.STRIPS):
                if len(starts := structure.integers(picture, positions)) == 1:
                    yield starts[0], structure.integer(picture, lengths)


def _in_olympus_note(source: Source, structure: exif.Tiff, main: exif.Directory) -> Iterator[Extent]:
    """ORF's preview is listed only in the maker's note, whose positions count from its own start."""
    note = structure.field(structure.subdirectory(main, exif.EXIF_DIRECTORY), _MAKER_NOTE)
    for signature, header_length in ((b"OLYMPUS\0", 12), (b"OM SYSTEM\0", 16)):
        if note and source.read(note.field_offset, len(signature)) == signature:
            inner = exif.Tiff(source.file, note.field_offset, endian=structure.endian)
            settings = inner.subdirectory(inner.directory(header_length), _OLYMPUS_SETTINGS)
            start, length = (inner.integer(settings, tag) for tag in _OLYMPUS_PREVIEW)
            yield note.field_offset + start, length


def _in_cr3(source: Source, top: list[Box]) -> Iterator[Extent]:
    for box in top:
        if box.name == b"uuid" and source.read(box.start, 16) == _CANON_PREVIEW_UUID:
            start = box.start + max(0, source.read(box.start, 128).find(jpeg.START))
            yield start, box.end - start
        elif box.name == b"moov" and (track := child(source, box, b"trak")):
            yield movie.last_sample(source, movie.sample_tables(source, track)) or (0, 0)


def _cr3_orientation(source: Source, top: list[Box]) -> int:
    parts = (box for index in top if index.name == b"moov" for box in children(source, index))
    for box in parts:
        is_canons = box.name == b"uuid" and source.read(box.start, 16) == quicktime.CANON_UUID
        if is_canons and (main := child(source, box._replace(start=box.start + 16), b"CMT1")):
            structure = exif.Tiff(io.BytesIO(content(source, main)))
            return structure.integer(structure.directory(structure.first_directory()), exif.ORIENTATION)
    return 0
