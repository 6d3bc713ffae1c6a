"""IPTC records, and the Photoshop resource blocks that usually hold them."""

from photoevents.media.findings import Findings, Trust
from photoevents.media.metadata import exif, xmp
from photoevents.media.stamps import parse_stamp

MAX_RECORDS = 2000

_KEYWORD = 25
_DATES = {Trust.IPTC_CREATED: (55, 60), Trust.IPTC_DIGITIZED: (62, 63)}  # the date's number and the time's


def read_either(block: bytes, found: Findings) -> None:
    (read_records if block.startswith(b"\x1c") else read_resources)(block, found)


def read_resources(block: bytes, found: Findings) -> None:
    readers = {0x0404: read_records, 0x0422: exif.read_block, 0x0424: xmp.read_embedded}
    position = 0
    for _ in range(MAX_RECORDS):
        if not block.startswith(b"8BIM", position) or position + 12 > len(block):
            return
        resource = int.from_bytes(block[position + 4 : position + 6])
        position += 6 + _even(1 + block[position + 6])  # past the resource's name
        length = int.from_bytes(block[position : position + 4])
        if resource in readers:
            readers[resource](block[position + 4 : position + 4 + length], found)
        position += 4 + _even(length)


def read_records(block: bytes, found: Findings) -> None:
    """Its dates and keywords, unless neither is needed."""
    if not found.admit_block() or (found.is_dated and not found.wants_tags):
        return
    texts: dict[int, str] = {}
    position = 0
    for _ in range(MAX_RECORDS):
        if not block.startswith(b"\x1c", position) or position + 5 > len(block):
            break
        record, number = block[position + 1 : position + 3]
        end = position + 5 + int.from_bytes(block[position + 3 : position + 5])
        if record == 2:
            texts[number] = block[position + 5 : end].decode(errors="replace").strip("\0 ")
            if number == _KEYWORD:
                found.add_tag(texts[number])
        position = end
    for trust, (day, time) in _DATES.items():
        if day in texts:
            whole = parse_stamp(f"{texts[day]}T{texts.get(time, '').replace(':', '')}")
            found.add_stamp(trust, whole or parse_stamp(texts[day]))


def _even(length: int) -> int:
    return length + length % 2
