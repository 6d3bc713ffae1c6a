"""One file in, its own facts out. No content raises an error, prints, or takes long.

Every worker process imports this module, so what a camera's own files don't need is imported lazily.
"""

import os
from collections.abc import Sequence
from functools import partial
from typing import BinaryIO

from photoevents.media.byte_reader import MALFORMED, ByteReader, open_regular
from photoevents.media.extensions import KINDS, SOUND, extension_of
from photoevents.media.facts import Clock, Facts, Genre, Kind, Reading, TimeSource
from photoevents.media.findings import Findings, Trust
from photoevents.media.genres import genre_of, is_edited
from photoevents.media.signatures import HEAD_BYTES, TIFF, Format, identify
from photoevents.media.stamps import Stamp
lazy from photoevents.media import sidecars
lazy from photoevents.media.capture_time import capture_time
lazy from photoevents.media.mtimes import real_mtime

EMPTY = "it is empty"
UNWRITTEN = "it begins with unwritten space"
UNRECOGNISED = "its content is not a photo or video of any known format"

# Cinema cameras' formats that their makers don't describe, so that only the name can tell them.
_CLOSED_FORMATS = frozenset({"r3d", "braw", "crm", "nev", "ari", "arx", "cine", "mlv", "osv", "mcraw"})


def read_path(path: str, *, folders: Sequence[str] = ()) -> Reading:
    """As `read`, for a file on disk, and with its tags."""
    with open_regular(path) as file:
        return read(file, path, os.fstat(file.fileno()), folders=folders, with_tags=True)


def read(
    file: BinaryIO,
    path: str,
    stat: os.stat_result,
    *,
    trust_mtime: bool = True,
    folders: Sequence[str] = (),
    with_tags: bool = False,
) -> Reading:
    """The facts in the file's content, else in its name, its folders' names or its modification time.

    `file` must be seekable, and is left at any position. Only its own `OSError` passes through.
    `folders` are the names that may say something about it, from its source's own down to its folder's.
    """
    name = path.rpartition(os.sep)[2]
    found = Findings(Kind.OTHER, wants_tags=with_tags)
    _examine(ByteReader(file), name, found)
    if found.kind is Kind.OTHER:
        return Reading(Facts(Kind.OTHER), end_checked=False)
    is_sidecar = found.kind is Kind.SIDECAR
    genre = Genre.PHOTO if is_sidecar else genre_of(name, folders, found)
    stamp: Stamp | None
    if found.is_dated and not is_sidecar:  # as nearly every camera's file is
        stamp, time_source, written = found.stamps[Trust.ORIGINAL], TimeSource.METADATA, False
    else:
        mtime = partial(real_mtime, path, stat) if trust_mtime else None
        stamp, time_source, written = capture_time(found, name, folders, mtime, genre=genre)
    seconds, clock, offset_seconds = stamp or (None, Clock.LOCAL, None)
    lat, lon = found.position or (None, None)
    width, height = found.dimensions or (None, None)
    facts = Facts(
        kind=found.kind,
        seconds=seconds,
        clock=clock,
        offset_seconds=offset_seconds,
        time_source=time_source,
        lat=lat,
        lon=lon,
        camera=found.camera(),
        written=written,
        milliseconds=found.milliseconds if found.is_dated else None,
        duration_seconds=found.duration_seconds,
        width=width,
        height=height,
        genre=genre,
        edited=found.kind is not Kind.RAW and is_edited(folders, found),
        trashed=found.trashed,
        earlier_seconds=found.earlier_seconds(),
    )
    return Reading(facts, found.problem, found.end_checked, tuple(found.tags), found.picture_extents)


def _examine(reader: ByteReader, name: str, found: Findings) -> None:
    extension = extension_of(name)
    suggested = KINDS.get(extension)
    head = reader.read(0, HEAD_BYTES)
    known = identify(head, suggested)
    if known is None:
        _examine_unknown(reader, name, head, found)
        return
    found.kind = _kind_of(known, extension, suggested)
    if found.kind is Kind.OTHER:
        return
    try:
        known.parse(reader, found)
    except MALFORMED:
        found.end_checked = False
    if extension in ("thm", "lrv", "lrf"):  # a video's thumbnail and its small copy
        found.kind = Kind.SIDECAR


def _kind_of(known: Format, extension: str, suggested: Kind | None) -> Kind:
    """Where two kinds share a format, the extension tells them apart."""
    if known is TIFF and suggested is Kind.RAW:  # some raw formats differ only in their maker's private tags
        return Kind.RAW
    if known.kind is Kind.VIDEO and suggested is Kind.SOUND:
        return Kind.SOUND
    return Kind.OTHER if extension in SOUND and known.kind is Kind.VIDEO else known.kind


def _examine_unknown(reader: ByteReader, name: str, head: bytes, found: Findings) -> None:
    extension = extension_of(name)
    suggested = KINDS.get(extension)
    if sidecars.is_sidecar(reader, name):
        found.kind = Kind.SIDECAR
        sidecars.parse(reader, extension, found)
    elif suggested is None or suggested in (Kind.SIDECAR, Kind.SOUND):
        return
    else:
        found.kind = suggested
        found.problem = None if extension in _CLOSED_FORMATS else UNRECOGNISED
        found.end_checked = False
    if not any(head):
        found.problem = UNWRITTEN if head else EMPTY
