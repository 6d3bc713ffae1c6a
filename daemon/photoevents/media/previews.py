"""Finding the previews that cameras put inside raw files."""

from collections.abc import Iterator

from photoevents.media import signatures
from photoevents.media.byte_reader import MIB, ByteReader, Extent
from photoevents.media.formats import jpeg, movie, quicktime, raws, tiff
from photoevents.media.formats.boxes import Box, boxes, child, children, content
from photoevents.media.metadata import exif
from photoevents.media.metadata.tiff_tags import Directory, Tiff

MAX_PREVIEW_BYTES = 64 * MIB

_MAKER_NOTE = 0x927C
_OLYMPUS_SETTINGS, _OLYMPUS_PREVIEW = 0x2020, (0x0101, 0x0102)
_CANON_PREVIEW_UUID = bytes.fromhex("eaf42b5e1c984b88b9fbb7dc406e4d16")


def find_previews(reader: ByteReader, known: signatures.Format) -> tuple[list[Extent], int]:
    """Where the previews lie, smallest first, and the raw file's EXIF orientation, or 0."""
    orientation = 0
    if known is signatures.RAF:
        extents = raws.raf_extents(reader)[:1]
    elif known is signatures.CRW:
        extents = [(start, length) for tag, start, length in raws.crw_records(reader) if tag == raws.CRW_PREVIEW]
    elif known is signatures.CR3:
        top = list(boxes(reader, 0, reader.size))
        extents, orientation = list(_in_cr3(reader, top)), _cr3_orientation(reader, top)
    elif known in (signatures.TIFF, signatures.TIFF_RAW):
        structure = Tiff(reader)
        main = structure.main_directory()
        extents = [*_in_tiff(reader, structure, main), *_in_olympus_note(reader, structure, main)]
        orientation = structure.integer(main, exif.ORIENTATION)
    else:
        extents = []
    pictures = {extent for extent in extents if reader.read(extent[0], len(jpeg.START)) == jpeg.START}
    return sorted(pictures, key=lambda extent: extent[::-1]), orientation


def _in_tiff(reader: ByteReader, structure: Tiff, main: Directory) -> Iterator[Extent]:
    if tiff.is_panasonic(reader) and (field := structure.field(main, tiff.PANASONIC_PREVIEW)):
        yield field.start, field.length
    for _, picture in tiff.directories(structure):
        # Sensor data is often a lossless JPEG, which is no picture to look at.
        if structure.integer(picture, tiff.PHOTOMETRIC) not in tiff.SENSOR_DATA:
            for positions, lengths in (tiff.PREVIEW, tiff.STRIPS):
                if len(starts := structure.integers(picture, positions)) == 1:
                    yield starts[0], structure.integer(picture, lengths)


def _in_olympus_note(reader: ByteReader, structure: Tiff, main: Directory) -> Iterator[Extent]:
    """ORF's preview is listed only in the maker's note, whose positions count from its own start."""
    note = structure.field(structure.subdirectory(main, exif.EXIF_DIRECTORY), _MAKER_NOTE)
    for signature, header_length in ((b"OLYMPUS\0", 12), (b"OM SYSTEM\0", 16)):
        if note and reader.read(note.start, len(signature)) == signature:
            inner = Tiff(reader, note.start, order=structure.order)
            settings = inner.subdirectory(inner.directory(header_length), _OLYMPUS_SETTINGS)
            start, length = (inner.integer(settings, tag) for tag in _OLYMPUS_PREVIEW)
            yield note.start + start, length


def _in_cr3(reader: ByteReader, top: list[Box]) -> Iterator[Extent]:
    for box in top:
        if box.name == b"uuid" and reader.read(box.start, 16) == _CANON_PREVIEW_UUID:
            start = box.start + max(0, reader.read(box.start, 128).find(jpeg.START))
            yield start, box.end - start
        elif box.name == b"moov" and (track := child(reader, box, b"trak")):
            yield movie.last_sample(reader, movie.sample_tables(reader, track)) or (0, 0)


def _cr3_orientation(reader: ByteReader, top: list[Box]) -> int:
    parts = (box for index in top if index.name == b"moov" for box in children(reader, index))
    for box in parts:
        is_canons = box.name == b"uuid" and reader.read(box.start, 16) == quicktime.CANON_UUID
        if is_canons and (main := child(reader, box._replace(start=box.start + 16), b"CMT1")):
            structure = Tiff(content(reader, main))
            return structure.integer(structure.main_directory(), exif.ORIENTATION)
    return 0
