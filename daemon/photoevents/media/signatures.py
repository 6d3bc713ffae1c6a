"""Telling a file's format from its first bytes."""

from collections.abc import Callable
from typing import NamedTuple

from photoevents.media.byte_reader import ByteReader
from photoevents.media.facts import Kind
from photoevents.media.findings import Findings
from photoevents.media.formats import jpeg
lazy from photoevents.media.formats import (
    heif,
    jxl,
    matroska,
    mpegts,
    plain,
    png,
    quicktime,
    raws,
    red,
    riff,
    sound,
    tiff,
)

HEAD_BYTES = 1024

type _Parser = Callable[[ByteReader, Findings], None]


class Format(NamedTuple):
    """A file format. Its parser stands behind a lambda, so that only those that files need are loaded."""

    kind: Kind
    parser: Callable[[], _Parser]

    def parse(self, reader: ByteReader, found: Findings) -> None:
        """Add what a file of this format says to `found`."""
        self.parser()(reader, found)


JPEG = Format(Kind.IMAGE, lambda: jpeg.parse)
TIFF = Format(Kind.IMAGE, lambda: tiff.parse)
TIFF_RAW = Format(Kind.RAW, lambda: tiff.parse)
HEIF = Format(Kind.IMAGE, lambda: heif.parse)
CR3 = Format(Kind.RAW, lambda: quicktime.parse)
RAF = Format(Kind.RAW, lambda: raws.parse_raf)
CRW = Format(Kind.RAW, lambda: raws.parse_crw)
_MOVIE = Format(Kind.VIDEO, lambda: quicktime.parse)
_UNREAD_IMAGE = Format(Kind.IMAGE, lambda: plain.parse_nothing)
_UNREAD_VIDEO = Format(Kind.VIDEO, lambda: plain.parse_stream)

_MPEG_PACK = b"\0\0\1\xba"

# Each row: where in the file to look, what may stand there, and the format that it shows.
_SIGNATURES: tuple[tuple[int, bytes | tuple[bytes, ...], Format], ...] = (
    (0, jpeg.START, JPEG),
    (0, b"\x89PNG\r\n\x1a\n", Format(Kind.IMAGE, lambda: png.parse)),
    (0, (b"II*\0", b"MM\0*"), TIFF),
    (0, (b"IIRO", b"IIRS", b"MMOR", b"IIU\0"), TIFF_RAW),  # Olympus and Panasonic
    (0, b"FUJIFILMCCD-RAW", RAF),
    (6, b"HEAPCCDR", CRW),
    (0, b"\0MRM", Format(Kind.RAW, lambda: raws.parse_mrw)),
    (0, b"\0\0\0\x0cJXL \r\n\x87\n", Format(Kind.IMAGE, lambda: jxl.parse)),
    (0, b"\x1aE\xdf\xa3", Format(Kind.VIDEO, lambda: matroska.parse)),
    (0, (b"GIF87a", b"GIF89a"), Format(Kind.IMAGE, lambda: plain.parse_gif)),
    (0, (b"8BPS\0\1", b"8BPS\0\2"), Format(Kind.IMAGE, lambda: plain.parse_psd)),
    (0, b"0&\xb2u\x8ef\xcf\x11", Format(Kind.VIDEO, lambda: plain.parse_asf)),
    (0, (b"II+\0\x08\0", b"MM\0+\0\x08"), _UNREAD_IMAGE),  # BigTIFF
    (0, (b"\0\0\0\x0cjP  \r\n\x87\n", b"\xffO\xffQ", b"II\xbc\1"), _UNREAD_IMAGE),  # JPEG 2000 and XR
    (0, b"FOVb", Format(Kind.RAW, lambda: plain.parse_nothing)),  # Sigma
    (0, (_MPEG_PACK, b"\0\0\1\xb3", b"FLV\1"), _UNREAD_VIDEO),  # MPEG and Flash
    (0, (b"\x1f\x07\0\x3f", b"\x1f\x07\0\xbf"), _UNREAD_VIDEO),  # DV
    (0, b"\x06\x0e+4\2\5\1\1", Format(Kind.VIDEO, lambda: plain.parse_nothing)),  # MXF
    (28, b"\x80theora", _UNREAD_VIDEO),
    (4, (b"RED1", b"RED2"), Format(Kind.VIDEO, lambda: red.parse)),
    (0, b"#!AMR", Format(Kind.SOUND, lambda: plain.parse_nothing)),
)
_RIFF_FORMS = {
    b"WEBP": Format(Kind.IMAGE, lambda: riff.parse_webp),
    b"AVI ": Format(Kind.VIDEO, lambda: riff.parse_avi),
    b"WAVE": Format(Kind.SOUND, lambda: sound.parse_wav),
}
_PICTURE_BRANDS = {b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"mif2", b"msf1", b"avif", b"avis"}
_FIRST_BOXES = (b"moov", b"mdat", b"wide", b"free", b"skip", b"pnot")  # of QuickTime files without a brand
_BMP_HEADER_LENGTHS = (12, 16, 40, 52, 56, 64, 108, 124)


def identify(head: bytes, suggested: Kind | None) -> Format | None:
    """`suggested` is the kind by extension. It only confirms signatures so short that text could match."""
    for start, marks, known in _SIGNATURES:
        if head.startswith(marks, start):
            return known
    if head.startswith(b"ftyp", 4):
        return _by_brand(head)
    if head.startswith((b"RIFF", b"RF64", b"BW64")) and head[8:12] in _RIFF_FORMS:
        return _RIFF_FORMS[head[8:12]]
    if head.startswith(_FIRST_BOXES, 4) and (suggested is Kind.VIDEO or head[0] == 0):
        return _MOVIE
    if head.startswith(b"BM") and int.from_bytes(head[14:18], "little") in _BMP_HEADER_LENGTHS:
        return Format(Kind.IMAGE, lambda: plain.parse_bmp)
    if head.startswith(b"\xff\x0a") and suggested is Kind.IMAGE:  # a bare JPEG XL code stream
        return _UNREAD_IMAGE
    if mpegts.packet_stride(head) and not head.isascii():
        return Format(Kind.VIDEO, lambda: mpegts.parse)
    return _UNREAD_VIDEO if suggested is Kind.VIDEO and _MPEG_PACK in head else None


def _by_brand(head: bytes) -> Format:
    brands = {head[start : start + 4] for start in range(8, min(int.from_bytes(head[:4]), len(head)), 4)}
    if b"crx " in brands:
        return CR3
    return HEIF if brands & _PICTURE_BRANDS else _MOVIE
