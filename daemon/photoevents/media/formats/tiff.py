"""TIFF, and the raw formats built on it: DNG, CR2, NEF, ARW, ORF, PEF, RW2 and their like."""

from collections.abc import Iterator
from typing import NamedTuple

from photoevents.media.byte_reader import KIB, MIB, ByteReader
from photoevents.media.facts import Kind
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings
from photoevents.media.formats import jpeg
from photoevents.media.metadata import exif, iptc, xmp
from photoevents.media.metadata.tiff_tags import MAX_ENTRIES, Directory, Tiff

MAX_DIRECTORIES = 64

COMPRESSION, PHOTOMETRIC = 0x0103, 0x0106
STRIPS, TILES, PREVIEW = (0x0111, 0x0117), (0x0144, 0x0145), (0x0201, 0x0202)  # positions and lengths
PANASONIC_PREVIEW, PANASONIC_DATA = 0x002E, 0x0118
_GEOMETRY = (0x0100, 0x0101, 0x0102, 0x0115)  # width, height, bits in a sample, samples in a pixel
_SUBDIRECTORIES, _DNG_VERSION = 0x014A, 0xC612
_BLOCKS = {0x02BC: xmp.read_embedded, 0x83BB: iptc.read_records, 0x8649: iptc.read_resources}
_PANASONIC_SENSOR = (0x0002, 0x0003, 0x002D)  # width, height and the version of the packing
SENSOR_DATA = _COLOUR_FILTER_ARRAY, _LINEAR_RAW = 32803, 34892  # values of PHOTOMETRIC
# Compressions whose data never ends in a long run of zeros: LZW, JPEG, Deflate, PackBits and JPEG XL.
_SELF_ENDING = frozenset({5, 7, 8, 32773, 32946, 34892, 52546})


class _Ending(NamedTuple):
    """The last stretch of a picture's data. They sort by where they end."""

    end: int
    start: int
    zero_window: int  # so many zeros at its end show unwritten space; 0 if they could be a black picture


def parse(reader: ByteReader, found: Findings) -> None:
    tiff = Tiff(reader)
    main = tiff.main_directory()
    if not main:
        found.problem = CUT_OFF if tiff.first_directory() + 14 > reader.size else ZERO_TAIL
        return
    exif.read_main(tiff, main, found)
    for tag, read in _BLOCKS.items():
        if field := tiff.field(main, tag):
            read(reader.read(field.start, field.length), found)
    if is_panasonic(reader):
        _parse_panasonic(reader, tiff, main, found)
        return
    pictures = list(directories(tiff))
    for _, picture in pictures:
        found.add_dimensions(*(tiff.integer(picture, tag) for tag in _GEOMETRY[:2]))
    if _holds_sensor_data(reader, tiff, pictures):
        found.kind = Kind.RAW
    endings = [ending for _, picture in pictures for ending in _endings(tiff, picture, found.kind)]
    found.end_checked = bool(endings) and (max(endings).zero_window > 0 or any(reader.tail(16)))
    found.problem = _check_tables(reader, tiff, pictures) or _check_endings(reader, endings)


def sensor_zeros(length: int) -> int:
    """More zeros than sensor data of this length ever ends with, padding and unused rows included."""
    return min(256 * KIB, max(length // 8, 256))


def is_panasonic(reader: ByteReader) -> bool:
    return reader.read(0, 4) == b"IIU\0"


def directories(tiff: Tiff) -> Iterator[tuple[int, Directory]]:
    """Every picture's directory with its position, the main one first."""
    positions = [tiff.first_directory()]
    for position in positions:
        directory = tiff.directory(position)
        yield position, directory
        linked = tiff.integers(directory, _SUBDIRECTORIES)
        # The link to a next directory is often rubbish in files that need none.
        following = tiff.next_directory(position) if directory else 0
        if following and _describes_picture(tiff.directory(following)):
            linked.append(following)
        positions += [link for link in linked if link and link not in positions]
        del positions[MAX_DIRECTORIES:]


def _describes_picture(directory: Directory) -> bool:
    return any(positions in directory and lengths in directory for positions, lengths in (STRIPS, TILES, PREVIEW))


def _holds_sensor_data(reader: ByteReader, tiff: Tiff, pictures: list[tuple[int, Directory]]) -> bool:
    return reader.read(8, 2) == b"CR" or any(
        _DNG_VERSION in picture or tiff.integer(picture, PHOTOMETRIC) in SENSOR_DATA for _, picture in pictures
    )


def _endings(tiff: Tiff, picture: Directory, kind: Kind) -> Iterator[_Ending]:
    """Where each picture's data ends."""
    compression, photometric = tiff.integer(picture, COMPRESSION), tiff.integer(picture, PHOTOMETRIC)
    for positions, lengths in (STRIPS, TILES, PREVIEW):
        start, length = _last_value(tiff, picture, positions), _last_value(tiff, picture, lengths)
        if not (start and length):
            continue
        if kind is Kind.IMAGE and compression <= 1 and positions == STRIPS[0]:
            length = min(length, _plain_length(tiff, picture) or length)  # some scanners overstate it
        # ORF labels its sensor data as a plain picture, but no raw file's uncompressed preview is so large.
        is_large = length > MIB and photometric != _LINEAR_RAW
        if compression in _SELF_ENDING:
            yield _Ending(start + length, start, 4 * KIB)
        elif kind is Kind.RAW and (compression > 1 or photometric == _COLOUR_FILTER_ARRAY or is_large):
            first = min(start, tiff.integer(picture, positions))
            yield _Ending(start + length, first, sensor_zeros(start + length - first))
        else:
            yield _Ending(start + length, start, 0)


def _plain_length(tiff: Tiff, picture: Directory) -> int:
    """The bytes in an uncompressed picture."""
    width, height, depth, channels = (tiff.integer(picture, tag) for tag in _GEOMETRY)
    return (width * max(1, depth) * max(1, channels) + 7) // 8 * height


def _last_value(tiff: Tiff, picture: Directory, tag: int) -> int:
    field = tiff.field(picture, tag)
    if not field or not field.length:
        return 0
    return tiff.number(field.end - field.value_bytes, field.value_bytes)


def _check_tables(reader: ByteReader, tiff: Tiff, pictures: list[tuple[int, Directory]]) -> str | None:
    """Many programs write the directories and their lists of strips last."""
    for position, picture in pictures:
        if position + 2 + 12 * min(tiff.number(position, 2), MAX_ENTRIES) > reader.size:
            return CUT_OFF
        if (not picture or 0 in picture) and reader.ends_in_zeros(picture.get(0, position), 64, window=64):
            return ZERO_TAIL
        for tag in (*STRIPS, *TILES):
            field = tiff.field(picture, tag)
            if field and field.end > reader.size:
                return CUT_OFF
    return None


def _check_endings(reader: ByteReader, endings: list[_Ending]) -> str | None:
    if not endings:
        return None
    end, start, window = max(endings)
    if end > reader.size:
        return CUT_OFF
    return ZERO_TAIL if window and reader.ends_in_zeros(start, end - start, window=window) else None


def _parse_panasonic(reader: ByteReader, tiff: Tiff, main: Directory, found: Findings) -> None:
    """RW2 keeps most of its EXIF in its preview, and doesn't reliably state its sensor data's length."""
    found.end_checked = False
    if preview := tiff.field(main, PANASONIC_PREVIEW):
        jpeg.Header(reader, preview.start, found)
        if preview.end > reader.size:
            found.problem = CUT_OFF
    start = tiff.integer(main, PANASONIC_DATA)
    width, height, packing = (tiff.integer(main, tag) for tag in _PANASONIC_SENSOR)
    # Up to version 7 the packing has a fixed rate, at the tightest 16 bytes for 14 pixels.
    least_length = width * height * 9 // 8 if 0 < packing <= 7 else 1
    if start + least_length > reader.size:
        found.problem = CUT_OFF
    elif start and reader.ends_in_zeros(start, reader.size - start, window=sensor_zeros(reader.size - start)):
        found.problem = ZERO_TAIL
