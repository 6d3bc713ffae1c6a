"""MPEG transport streams. In AVCHD (.MTS), the camera's notes lie inside the H.264 video."""

from photoevents.media.byte_reader import KIB, ByteReader
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings, Trust
from photoevents.media.stamps import Stamp, parse_stamp
from photoevents.media.zones import MAX_OFFSET_SECONDS
from photoevents.times import HOUR

_SYNC = 0x47
_PACKET_BYTES = 188  # AVCHD puts a four-byte time before each
_NOTES = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_MAKES = {0x0103: "Panasonic", 0x0108: "Sony", 0x1011: "Canon", 0x1104: "JVC"}
_ZONE_AND_MONTH, _DAY_AND_TIME, _LAT_SIDE, _LON_SIDE, _MAKE = 0x18, 0x19, 0xB1, 0xB5, 0xE0


def packet_stride(head: bytes) -> int | None:
    """The distance between packets, if the file is a transport stream."""
    for stride in (_PACKET_BYTES + 4, _PACKET_BYTES):
        marks = head[stride - _PACKET_BYTES :: stride]
        if len(marks) >= 4 and marks.count(_SYNC) == len(marks):
            return stride
    return None


def parse(reader: ByteReader, found: Findings) -> None:
    head = reader.read(0, 128 * KIB)
    stride = packet_stride(head[:KIB]) or _PACKET_BYTES
    # The stream states no length, so a cut between two packets goes unseen.
    found.end_checked = False
    if reader.size % stride:
        found.problem = CUT_OFF
    elif not any(reader.tail(stride)):
        found.problem = ZERO_TAIL
    packets = (head[end - _PACKET_BYTES : end] for end in range(stride, len(head) + 1, stride))
    notes = b"".join(map(_payload, packets)).partition(_NOTES)[2][: 2 * KIB]
    # H.264 breaks up runs of zeros with a 3, so that they can't be taken for the start of a unit.
    notes = notes.replace(b"\0\0\3", b"\0\0")
    if notes:
        starts = range(1, min(1 + 5 * notes[0], len(notes) - 4), 5)
        _read_notes({notes[start]: notes[start + 1 : start + 5] for start in starts}, found)


def _payload(packet: bytes) -> bytes:
    has_padding = packet[3] & 0x20
    return packet[5 + packet[4] :] if has_padding else packet[4:]


def _read_notes(notes: dict[int, bytes], found: Findings) -> None:
    if _ZONE_AND_MONTH in notes and _DAY_AND_TIME in notes:
        found.add_stamp(Trust.ORIGINAL, _stamp(notes[_ZONE_AND_MONTH], notes[_DAY_AND_TIME]))
    found.add_camera(_MAKES.get(int.from_bytes(notes.get(_MAKE, b"")[:2]), ""))
    if all(tag in notes for tag in range(_LAT_SIDE, _LON_SIDE + 4)):
        found.add_position(_degrees(notes, _LAT_SIDE), _degrees(notes, _LON_SIDE))


def _stamp(zone_and_month: bytes, day_and_time: bytes) -> Stamp | None:
    """The digits are binary-coded decimals. The zone is a flag for summer time, a sign and a count of half hours."""
    stamp = parse_stamp(f"{zone_and_month[1:].hex()}{day_and_time[:1].hex()}T{day_and_time[1:].hex()}")
    zone = zone_and_month[0]
    offset = (zone & 0x1F) * HOUR // 2
    if stamp is None or offset > MAX_OFFSET_SECONDS:
        return stamp
    standard_offset = -offset if zone & 0x20 else offset
    return stamp._replace(offset_seconds=standard_offset + (HOUR if zone & 0x40 else 0))


def _degrees(notes: dict[int, bytes], side: int) -> float:
    """The side is followed by degrees, minutes and seconds, each a fraction of two 16-bit numbers."""
    degrees = 0.0
    for place in range(3):
        fraction = notes[side + 1 + place]
        degrees += int.from_bytes(fraction[:2]) / (int.from_bytes(fraction[2:]) or 1) / 60**place
    return -degrees if notes[side].startswith((b"S", b"W")) else degrees
