"""The text files that describe a photo from beside it."""

from photoevents.media.byte_reader import KIB, MAX_BLOCK_BYTES, ByteReader
from photoevents.media.extensions import KINDS, extension_of
from photoevents.media.facts import Kind
from photoevents.media.filenames import split_name
from photoevents.media.findings import CUT_OFF, ZERO_TAIL, Findings
from photoevents.media.metadata import makers, takeout, xmp

# How each format's content begins, and what closes it.
_BRACKETS = {
    "xmp": ((b"<x:xmpmeta", b"xmpmeta>"), (b"<x:xapmeta", b"xapmeta>"), (b"<", b"RDF>")),
    "aae": ((b"<", b"</plist>"),),
    "xml": ((b"<", b"</NonRealTimeMeta>"),),
}


def is_sidecar(reader: ByteReader, name: str) -> bool:
    """JSON and XML files are sidecars only if they are of a known sort, or on their way to being one."""
    extension = extension_of(name)
    if extension == "xml":
        return makers.is_sony_xml(reader.read(0, KIB))
    if extension == "json":
        return bool(split_name(name).describes) or takeout.is_takeout(reader.read(0, 64 * KIB))
    return KINDS.get(extension) is Kind.SIDECAR


def parse(reader: ByteReader, extension: str, found: Findings) -> None:
    content = reader.read(0, MAX_BLOCK_BYTES) if extension in (*_BRACKETS, "json") else b""
    if extension == "xmp":
        xmp.read_packet(content.lstrip(), found)
    elif extension == "json":
        takeout.read_json(content, found)
    elif extension == "xml":
        makers.read_sony_xml(content, found)
    found.end_checked = bool(content)
    # Zeros within the text show UTF-16 or a binary property list, which end in other ways.
    if content and b"\0" not in content.rstrip(b"\0") and not _is_closed(extension, content, reader.tail(64 * KIB)):
        found.problem = CUT_OFF if content[-1] else ZERO_TAIL


def _is_closed(extension: str, content: bytes, tail: bytes) -> bool:
    if extension == "json":
        return tail.rstrip().endswith((b"}", b"]")) and takeout.is_whole(content)
    for opening, closing in _BRACKETS[extension]:
        if opening in content[:KIB]:
            return closing in tail or closing in content
    return any(tail)
