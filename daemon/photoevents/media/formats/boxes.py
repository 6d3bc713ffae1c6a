"""The nested boxes of ISO base media files, which MP4, MOV, HEIC, AVIF, CR3 and JPEG XL all are."""

from collections.abc import Iterator
from typing import NamedTuple

from photoevents.media.byte_reader import ByteReader

# Cameras append notes of their own after the last box. Only these boxes show a cut by running past the end.
_STANDARD = frozenset(
    {b"ftyp", b"moov", b"mdat", b"moof", b"meta", b"uuid", b"mpvd", b"jxlc", b"jxlp", b"jbrd", b"Exif", b"brob"}
)


class Box(NamedTuple):
    name: bytes
    start: int  # of the content
    end: int  # as stated, which may lie past the end of the file
    is_open_ended: bool = False


def boxes(reader: ByteReader, start: int, end: int) -> Iterator[Box]:
    """The boxes in a stretch of the file, up to the first thing that isn't one."""
    end = min(end, reader.size)
    while start + 8 <= end:
        head = reader.read(start, 16)
        length, name, header_length = int.from_bytes(head[:4]), head[4:8], 8
        if length == 1:
            length, header_length = int.from_bytes(head[8:].ljust(8, b"\xff")), 16
        if length == 0 and any(name):
            yield Box(name, start + 8, end, is_open_ended=True)
        if length < header_length:
            return
        yield Box(name, start + header_length, start + length)
        start += length


def children(reader: ByteReader, parent: Box, *, skip: int = 0) -> Iterator[Box]:
    """`skip` is the length of the parent's own fields."""
    return boxes(reader, parent.start + skip, parent.end)


def child(reader: ByteReader, parent: Box, *path: bytes) -> Box | None:
    for name in path:
        match = next((box for box in children(reader, parent) if box.name == name), None)
        if match is None:
            return None
        parent = match
    return parent


def content(reader: ByteReader, box: Box, *, skip: int = 0) -> bytes:
    return reader.read(box.start + skip, box.end - box.start - skip)


def runs_past_end(reader: ByteReader, top: list[Box]) -> bool:
    return bool(top) and top[-1].end > reader.size and top[-1].name in _STANDARD
