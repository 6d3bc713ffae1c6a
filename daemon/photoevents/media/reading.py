"""One file in, its own facts out. No content raises an error, prints, or takes long."""

import os
import struct
from collections.abc import Sequence
from typing import BinaryIO

from photoevents.media import sidecars
from photoevents.media.byte_reader import ByteReader, LimitReached, open_regular
from photoevents.media.capture_time import capture_time
from photoevents.media.extensions import KINDS, SOUND, extension_of
from photoevents.media.facts import Clock, Facts, Genre, Kind, Reading
from photoevents.media.findings import Findings
from photoevents.media.genres import genre_of, is_edited
from photoevents.media.mtimes import real_mtime
from photoevents.media.signatures import HEAD_BYTES, TIFF, identify

EMPTY = "it is empty"
UNWRITTEN = "it begins with unwritten space"
UNRECOGNISED = "its content is not a photo or video of any known format"

# Cinema cameras' formats that their makers don't describe, so that only the name can tell them.
_CLOSED_FORMATS = frozenset({"r3d", "braw", "crm", "nev", "ari", "arx", "cine", "mlv", "osv", "mcraw"})

# What a parser meets when a length or a position in the file is nonsense.
MALFORMED = (LimitReached, struct.error, ValueError, LookupError, OverflowError)


def read_path(path: str, *, folders: Sequence[str] = ()) -> Reading:
    """As `read`, for a file on disk."""
    with open_regular(path) as file:
        return read(file, path, os.fstat(file.fileno()), folders=folders)


def read(
    file: BinaryIO, path: str, stat: os.stat_result, *, trust_mtime: bool = True, folders: Sequence[str] = ()
) -> Reading:
    """The facts in the file's content, else in its name, its folders' names or its modification time.

    `file` must be seekable, and is left at any position. Only its own `OSError` passes through.
    `folders` are the names that may say something about it, from its source's own down to its folder's.
    """
    name = path.rpartition(os.sep)[2]
    found = _examine(ByteReader(file), name)
    if found.kind is Kind.OTHER:
        return Reading(Facts(Kind.OTHER), end_checked=False)
    genre = Genre.PHOTO if found.kind is Kind.SIDECAR else genre_of(name, folders, found)
    dated = capture_time(found, name, folders, lambda: real_mtime(path, stat) if trust_mtime else None, genre=genre)
    lat, lon = found.position or (None, None)
    width, height = found.dimensions or (None, None)
    facts = Facts(
        kind=found.kind,
        seconds=dated.stamp.seconds if dated.stamp else None,
        clock=dated.stamp.clock if dated.stamp else Clock.LOCAL,
        offset_seconds=dated.stamp.offset_seconds if dated.stamp else None,
        time_source=dated.time_source,
        lat=lat,
        lon=lon,
        camera=found.camera(),
        written=dated.written,
        milliseconds=found.milliseconds if found.is_dated() else None,
        duration_seconds=found.duration_seconds,
        width=width,
        height=height,
        genre=genre,
        edited=found.kind is not Kind.RAW and is_edited(folders, found),
        trashed=found.trashed,
        earlier_seconds=found.earlier_seconds(),
    )
    return Reading(facts, found.problem, found.end_checked, tuple(found.tags), found.picture_extents)


def _examine(reader: ByteReader, name: str) -> Findings:
    extension = extension_of(name)
    suggested = KINDS.get(extension)
    head = reader.read(0, HEAD_BYTES)
    known = identify(head, suggested)
    if known is None:
        return _examine_unknown(reader, name, head, suggested)
    if known.kind is Kind.VIDEO and suggested is Kind.SOUND:  # sound shares its containers with video
        known = known._replace(kind=Kind.SOUND)
    elif known.kind is Kind.VIDEO and extension in SOUND:
        return Findings(Kind.OTHER)
    # Some raw formats differ from TIFF only in their maker's private tags.
    found = Findings(Kind.RAW if known is TIFF and suggested is Kind.RAW else known.kind)
    try:
        known.parse(reader, found)
    except MALFORMED:
        found.end_checked = False
    if extension in ("thm", "lrv", "lrf"):  # a video's thumbnail and its small copy
        found.kind = Kind.SIDECAR
    return found


def _examine_unknown(reader: ByteReader, name: str, head: bytes, suggested: Kind | None) -> Findings:
    if sidecars.is_sidecar(reader, name):
        found = Findings(Kind.SIDECAR)
        sidecars.parse(reader, extension_of(name), found)
    elif suggested is None or suggested in (Kind.SIDECAR, Kind.SOUND):
        return Findings(Kind.OTHER)
    else:
        found = Findings(suggested)
        found.problem = None if extension_of(name) in _CLOSED_FORMATS else UNRECOGNISED
        found.end_checked = False
    if not any(head):
        found.problem = UNWRITTEN if head else EMPTY
    return found
