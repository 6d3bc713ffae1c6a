"""One file in, its own facts out. No content raises an error, prints, or takes long."""

import os
import struct
from typing import BinaryIO

from photoevents.media import sidecars
from photoevents.media.extensions import KINDS, SOUND, extension_of
from photoevents.media.facts import Clock, Facts, Kind, Reading, TimeSource
from photoevents.media.findings import Findings
from photoevents.media.mtimes import on_machine_clock, real_mtime
from photoevents.media.namedates import stamp_in_name
from photoevents.media.signatures import HEAD_BYTES, TIFF, identify
from photoevents.media.source import LimitReached, Source, open_regular
from photoevents.media.stamps import Stamp, most_exact

EMPTY = "it is empty"
UNWRITTEN = "it begins with unwritten space"
UNRECOGNISED = "its content is not a photo or video of any known format"

# What a parser meets when a length or a position in the file is nonsense.
MALFORMED = (LimitReached, struct.error, ValueError, LookupError, OverflowError)


def read_path(path: str) -> Reading:
    with open_regular(path) as file:
        return read(file, path, os.fstat(file.fileno()))


def read(file: BinaryIO, path: str, stat: os.stat_result, *, trust_mtime: bool = True) -> Reading:
    """The facts in the file's content, else in its name, else in its modification time.

    `file` must be seekable, and is left at any position. Only its own `OSError` passes through.
    """
    name = path.rpartition(os.sep)[2]
    found = _examine(Source(file), name)
    if found.kind is Kind.OTHER:
        return Reading(Facts(Kind.OTHER), end_checked=False)
    stamp = found.stamp()
    time_source = TimeSource.METADATA
    if found.kind is Kind.SIDECAR:
        time_source = TimeSource.SIDECAR
    elif stamp is None or stamp.clock is Clock.DAY:
        mtime = real_mtime(path, stat) if trust_mtime else None
        stamp, time_source = _fall_back(stamp, stamp_in_name(name), found.modified or mtime)
    lat, lon = found.position or (None, None)
    if stamp is None:
        facts = Facts(found.kind, lat=lat, lon=lon, camera=found.camera())
    else:
        facts = Facts(found.kind, *stamp, time_source, lat, lon, found.camera())
    return Reading(facts, found.problem, found.end_checked, tuple(found.tags))


def _fall_back(own: Stamp | None, named: Stamp | None, modified: Stamp | None) -> tuple[Stamp | None, TimeSource]:
    """The most trusted time there is. Where that is only a day, the others may add the time of day."""
    stamps = {TimeSource.METADATA: own, TimeSource.NAME: named, TimeSource.MTIME: modified}
    for time_source, stamp in stamps.items():
        if stamp and stamp.clock is Clock.DAY:
            return most_exact(on_machine_clock(other) for other in stamps.values() if other), time_source
        if stamp:
            return stamp, time_source
    return None, TimeSource.NONE


def _examine(source: Source, name: str) -> Findings:
    extension = extension_of(name)
    suggested = KINDS.get(extension)
    head = source.read(0, HEAD_BYTES)
    known = identify(head, suggested)
    if known is None:
        return _examine_unknown(source, name, head, suggested)
    if extension in SOUND and known.kind is Kind.VIDEO:
        return Findings(Kind.OTHER)
    # Some raw formats differ from TIFF only in their maker's private tags.
    found = Findings(Kind.RAW if known is TIFF and suggested is Kind.RAW else known.kind)
    try:
        known.parse(source, found)
    except MALFORMED:
        found.end_checked = False
    if extension in ("thm", "lrv", "lrf"):  # a video's thumbnail and its small copy
        found.kind = Kind.SIDECAR
    return found


def _examine_unknown(source: Source, name: str, head: bytes, suggested: Kind | None) -> Findings:
    if sidecars.is_sidecar(source, name):
        found = Findings(Kind.SIDECAR)
        sidecars.parse(source, extension_of(name), found)
    elif suggested is None or suggested is Kind.SIDECAR:
        return Findings(Kind.OTHER)
    else:
        found = Findings(suggested)
        found.problem = UNRECOGNISED
    if not any(head):
        found.problem = UNWRITTEN if head else EMPTY
    return found
