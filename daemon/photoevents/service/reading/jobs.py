"""What a worker is asked to do with one file, and what it answers."""

from enum import IntEnum

from msgspec import Struct

from photoevents.exports.archives import ZipEntry
from photoevents.media.facts import Facts, Kind


class Outcome(IntEnum):
    READ = 0
    IGNORED = 1
    INCOMPLETE = 2
    BUSY = 3
    GONE = 4
    FAILED = 5
    NO_ROOM = 6  # the library can't be written, which is no fault of this file


class Job(Struct, frozen=True, gc=False):
    path: str
    copy_to: str | None = None  # relative to the library
    link: bool = False
    unless: tuple[bytes, ...] = ()  # digests for which no copy is needed
    take_incomplete: bool = False
    patient: bool = False  # wait for a file that may still be growing
    trust_mtime: bool = True
    folders: tuple[str, ...] = ()  # the names above it, which may give its date or its genre
    member: ZipEntry | None = None  # where it lies, if that is in a zip


class Examined(Struct, frozen=True, gc=False):
    outcome: Outcome
    reason: str | None = None
    signature: bytes = b""
    facts: Facts = Facts(Kind.OTHER)
    digest: bytes = b""
    picture_digest: bytes | None = None
    size: int = 0
    mtime_ns: int = 0  # the copy's, if one was made
    copied: bool = False
    linked: bool = False
    time_refused: bool = False  # the copy couldn't be given the source's modification time
    stalled: bool = False  # it is open for writing, but hasn't changed for a while
    may_hold_media: bool = False  # of one that is ignored
