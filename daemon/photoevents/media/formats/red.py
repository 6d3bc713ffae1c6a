"""RED's R3D footage, whose first blocks list tagged values."""

import re

from photoevents.media.byte_reader import KIB, ByteReader
from photoevents.media.findings import Findings, Trust
from photoevents.media.stamps import parse_stamp

# Each entry is its length, its tag and its value. The tags are those that ExifTool's notes on R3D give.
_RECORDED = re.compile(rb"\0.\x10\x05(\d{8})(\d{6})", re.DOTALL)
_MODEL = re.compile(rb"\0.\x10\x71([ -~]{1,40})", re.DOTALL)


def parse(reader: ByteReader, found: Findings) -> None:
    """The list lies at another place in each version of the format, so its entries are searched for."""
    found.end_checked = False
    head = reader.read(0, 8 * KIB)
    if recorded := _RECORDED.search(head):
        found.add_stamp(Trust.ORIGINAL, parse_stamp(b"T".join(recorded.groups()).decode()))
    if model := _MODEL.search(head):
        found.add_camera("RED", model[1].decode())
