"""HEIC and AVIF, where pictures and metadata are items that an index locates."""

import io
from collections.abc import Iterator

from photoevents.media.byte_reader import ByteReader, Extent
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings
from photoevents.media.formats import movie, quicktime
from photoevents.media.formats.boxes import Box, boxes, child, children, content, runs_past_end
from photoevents.media.metadata import exif, xmp

MAX_EXTENTS = 20_000

_CODED = (b"hvc1", b"av01", b"avc1", b"vvc1", b"jpeg")


def parse(reader: ByteReader, found: Findings) -> None:
    top = list(boxes(reader, 0, reader.size))
    meta = next((box for box in top if box.name == b"meta"), None)
    if meta is None:  # a sequence of pictures, stored as a movie
        quicktime.parse(reader, found)
        return
    if runs_past_end(reader, top):
        found.problem = CUT_OFF
    parts = {box.name: box for box in children(reader, meta, skip=4)}
    if b"iinf" not in parts or b"iloc" not in parts:
        found.problem = found.problem or (None if any(reader.tail(8)) else movie.NO_INDEX)
        return
    if b"iprp" in parts and (properties := child(reader, parts[b"iprp"], b"ipco")):
        for size in (box for box in children(reader, properties) if box.name == b"ispe"):
            found.add_dimensions(reader.number(size.start + 4, 4), reader.number(size.start + 8, 4))
    types = dict(item_types(reader, parts[b"iinf"]))
    places = dict(item_places(content(reader, parts[b"iloc"]), parts.get(b"idat")))
    items = [(types.get(item, b""), extents) for item, extents in places.items()]
    found.problem = found.problem or _check(reader, items)
    for wanted, read in ((b"Exif", _read_exif), (b"mime", xmp.read_embedded)):
        for extents in [extents for item_type, extents in items if item_type == wanted][:8]:
            read(b"".join(reader.read(*extent) for extent in extents[:4]), found)


def _read_exif(item: bytes, found: Findings) -> None:
    """The item begins with the distance to its TIFF header, though not every program writes it."""
    distance = int.from_bytes(item[:4])
    exif.read_block(item[distance:] if distance < len(item) else item, found)


def item_types(reader: ByteReader, info: Box) -> Iterator[tuple[int, bytes]]:
    """Each item's number and four-letter type, from the `iinf` box."""
    for entry in children(reader, info, skip=8 if reader.number(info.start, 1) else 6):
        fields = reader.read(entry.start, 14)
        id_end = 8 if fields.startswith(b"\3") else 6
        yield int.from_bytes(fields[4:id_end]), fields[id_end + 2 : id_end + 6]


def item_places(table: bytes, inline_data: Box | None) -> Iterator[tuple[int, list[Extent]]]:
    """The `iloc` box, whose header gives the widths of its own fields."""
    stream = io.BytesIO(table)

    def take(width: int) -> int:
        return int.from_bytes(stream.read(width))

    version = take(4) >> 24
    offset_width, length_width = divmod(take(1), 16)
    base_width, index_width = divmod(take(1), 16)
    id_width = 4 if version == 2 else 2
    extents_left = MAX_EXTENTS
    for _ in range(min(take(id_width), MAX_EXTENTS, len(table) // 6)):
        item = take(id_width)
        method = take(2) & 15 if version else 0
        in_other_file = take(2)
        base = take(base_width) + (inline_data.start if method == 1 and inline_data else 0)
        extents = []
        for _ in range(min(take(2), extents_left)):
            take(index_width if version else 0)
            extents.append((base + take(offset_width), take(length_width)))
        extents_left -= len(extents)
        if method < 2 and not in_other_file:
            yield item, extents


def _check(reader: ByteReader, items: list[tuple[bytes, list[Extent]]]) -> str | None:
    coded = [extent for item_type, extents in items if item_type in _CODED for extent in extents]
    if any(start + length > reader.size for start, length in coded):
        return CUT_OFF
    if coded and reader.ends_in_zeros(*max(coded), window=256):
        return ZERO_TAIL
    # Metadata is often padded with zeros, but never begins with them.
    notes = [extents[0] for item_type, extents in items if item_type in (b"Exif", b"mime") and extents]
    if any(reader.ends_in_zeros(start, min(length, 64), window=64) for start, length in notes[:8]):
        return ZERO_TAIL
    return None
