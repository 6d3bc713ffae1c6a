"""The notes that camera makers put in videos, which give the local time where the container gives UTC."""

import re
import struct

from photoevents.media.findings import Findings, Trust
from photoevents.media.metadata import exif
from photoevents.media.metadata.tiff_tags import VALUE_BYTES
from photoevents.media.stamps import parse_stamp

MAX_NIKON_TAGS = 200

_NIKON_MAKE, _NIKON_MODEL, _NIKON_ORIGINAL, _NIKON_ZONE = 0x01, 0x02, 0x12, 0x19


def read_thumbnail(block: bytes, found: Findings) -> None:
    """Canon, Panasonic, Pentax and others include a JPEG thumbnail with the EXIF of a still."""
    start = block.find(exif.SIGNATURE)
    if start >= 0:
        exif.read_block(block[start:], found)


def read_nikon(block: bytes, found: Findings) -> None:
    """The list of tags in an NCTG box."""
    texts = {}
    position = 0
    for _ in range(MAX_NIKON_TAGS):
        if position + 8 > len(block):
            break
        tag, value_type, count = struct.unpack_from(">IHH", block, position)
        end = position + 8 + count * VALUE_BYTES.get(value_type, 1)
        texts[tag] = block[position + 8 : end].decode(errors="replace")
        position = end
    found.add_camera(texts.get(_NIKON_MAKE, ""), texts.get(_NIKON_MODEL, ""))
    found.add_stamp(Trust.ORIGINAL, parse_stamp(texts.get(_NIKON_ORIGINAL, ""), texts.get(_NIKON_ZONE)))


def is_sony_xml(content: bytes) -> bool:
    return b"<NonRealTimeMeta" in content[:1024]


def read_sony_xml(content: bytes, found: Findings) -> None:
    """A clip's description, found both inside the video and beside it."""

    def attribute(element: bytes, name: bytes) -> str:
        match = re.search(rb'<%b\s[^<>]{0,200}?%b="([^"]{0,100})"' % (element, name), content)
        return match[1].decode(errors="replace") if match else ""

    found.add_stamp(Trust.ORIGINAL, parse_stamp(attribute(b"CreationDate", b"value")))
    found.add_camera(attribute(b"Device", b"manufacturer"), attribute(b"Device", b"modelName"))


def gopro_field(block: bytes, key: bytes) -> bytes:
    """A value in GoPro's GPMF. `key` is its four letters and its type, which a size and a count follow."""
    start = block.find(key)
    if not 0 <= start <= len(block) - 8:
        return b""
    size, count = struct.unpack_from(">BH", block, start + 5)
    return block[start + 8 : start + 8 + size * count]
