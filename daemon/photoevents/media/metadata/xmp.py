"""XMP, embedded or as a sidecar. Only the document's own properties count, not those of its ingredients."""

import re
from contextlib import suppress
lazy from xml.parsers import expat

from photoevents.media.findings import Findings, Trust
from photoevents.media.stamps import parse_stamp

MAX_DEPTH = 64
MAX_ELEMENTS = 50_000

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns# "
_EXIF, _TIFF = "http://ns.adobe.com/exif/1.0/ ", "http://ns.adobe.com/tiff/1.0/ "
_BASIC = "http://ns.adobe.com/xap/1.0/ "
_SUBJECT = "http://purl.org/dc/elements/1.1/ subject"
_DATES = {
    _EXIF + "DateTimeOriginal": Trust.XMP_ORIGINAL,
    "http://ns.adobe.com/photoshop/1.0/ DateCreated": Trust.XMP_CREATED,
    _BASIC + "CreateDate": Trust.XMP_DIGITIZED,
    _EXIF + "DateTimeDigitized": Trust.XMP_DIGITIZED,
}
_COORDINATE = r"(?a)(-?\d+(?:\.\d+)?)(?:,(\d+(?:\.\d+)?))?(?:,(\d+(?:\.\d+)?))? ?([NSEW]?)"


class _Refused(Exception):
    """The XML is of a kind that XMP never needs."""


class _Properties:
    """Collects each top-level property's texts as expat streams through a packet."""

    def __init__(self) -> None:
        self.texts: dict[str, list[str]] = {}
        self._open: list[str] = []
        self._property_depth = MAX_DEPTH
        self._elements = 0
        self._text: list[str] = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._elements += 1
        if len(self._open) == MAX_DEPTH or self._elements > MAX_ELEMENTS:
            raise _Refused
        if self._open and self._open[-1] == _RDF + "RDF":
            self._property_depth = len(self._open) + 1
            for attribute, text in attributes.items():
                self.texts.setdefault(attribute, []).append(text)
        self._open.append(name)
        self._text.clear()

    def text(self, text: str) -> None:
        self._text.append(text)

    def end(self, _name: str) -> None:
        if len(self._open) > self._property_depth and (text := "".join(self._text).strip()):
            self.texts.setdefault(self._open[self._property_depth], []).append(text)
        self._open.pop()
        self._text.clear()

    def first(self, name: str) -> str:
        return self.texts.get(name, [""])[0]


def read_embedded(packet: bytes, found: Findings) -> None:
    """Parsing costs more than all the rest of a JPEG, so a packet that can add nothing is passed over."""
    adds_position = not found.position and b":GPSLatitude" in packet
    adds_tags_or_camera = (found.wants_tags or not found.camera()) and b":subject" in packet
    if not found.is_dated or adds_position or adds_tags_or_camera or b"Screenshot" in packet:
        read_packet(packet[max(0, packet.find(b"<")) :], found)


def read_packet(packet: bytes, found: Findings) -> None:
    if not found.admit_block():
        return
    properties = _parse(packet)
    for name, trust in _DATES.items():
        found.add_stamp(trust, parse_stamp(properties.first(name)))
    lat, lon = (_degrees(properties.first(_EXIF + name)) for name in ("GPSLatitude", "GPSLongitude"))
    if lat is not None and lon is not None:
        found.add_position(lat, lon)
    if not found.camera():
        found.add_camera(properties.first(_TIFF + "Make"), properties.first(_TIFF + "Model"))
    found.add_comment(properties.first(_EXIF + "UserComment"))
    for tag in properties.texts.get(_SUBJECT, ()):
        found.add_tag(tag)


def _parse(packet: bytes) -> _Properties:
    """What comes before an error is kept, since padding and rubbish after a packet are common."""
    properties = _Properties()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = properties.start
    parser.EndElementHandler = properties.end
    parser.CharacterDataHandler = properties.text
    parser.EntityDeclHandler = _refuse
    parser.AttlistDeclHandler = _refuse
    with suppress(expat.ExpatError, _Refused, ValueError, LookupError):
        parser.Parse(packet, True)
    return properties


def _refuse(*_: object) -> None:
    """Entities and default attributes let a small document expand without bound."""
    raise _Refused


def _degrees(text: str) -> float | None:
    """From `50,5.375N`, `50,5,22N` or a plain number."""
    match = re.fullmatch(_COORDINATE, text.strip()[:64])
    if not match:
        return None
    degrees = abs(float(match[1])) + float(match[2] or 0) / 60 + float(match[3] or 0) / 3600
    return -degrees if match[4] in ("S", "W") or match[1].startswith("-") else degrees
