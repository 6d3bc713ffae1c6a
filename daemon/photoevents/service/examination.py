"""Reading one file, once: its facts, its checksum and its copy. Runs in the workers."""

import errno
import io
import os
import stat
import struct
import time
from collections.abc import Iterator
from enum import IntEnum
from typing import BinaryIO, NamedTuple

from blake3 import blake3

from photoevents import system
from photoevents.filing.disk import CHUNK_BYTES, Disk
from photoevents.media.facts import Facts, Kind

DIGEST_BYTES = 16
QUIET_SECONDS = 2.0  # how long a file must rest when nothing else says that its writer is done
_STALL_SECONDS = 5.0
_FAT_TICK_NS = 2_000_000_000
_SIGNATURE = struct.Struct("<qqQq")


class Outcome(IntEnum):
    READ = 0
    IGNORED = 1
    INCOMPLETE = 2
    BUSY = 3
    GONE = 4
    FAILED = 5
    NO_ROOM = 6  # the library can't be written, which is no fault of this file


class Job(NamedTuple):
    path: str
    copy_to: str | None = None  # relative to the library
    link: bool = False
    unless: tuple[bytes, ...] = ()  # digests for which no copy is needed
    take_incomplete: bool = False
    patient: bool = False  # wait for a file that may still be growing
    trust_mtime: bool = True


class Examined(NamedTuple):
    outcome: Outcome
    reason: str | None = None
    signature: bytes = b""
    facts: Facts = Facts(Kind.OTHER)
    digest: bytes = b""
    size: int = 0
    mtime_ns: int = 0  # the copy's, if one was made
    copied: bool = False
    linked: bool = False
    time_refused: bool = False  # the copy couldn't be given the source's modification time
    stalled: bool = False  # it is open for writing, but hasn't changed for a while


class _Unwritable(Exception):
    """An OSError on the library's side."""


def signature_of(found: os.stat_result) -> bytes:
    """Changes whenever the file does. The change time is left out for hard links, since our renames move it."""
    changed_ns = found.st_ctime_ns if found.st_nlink == 1 else 0
    return _SIGNATURE.pack(found.st_size, found.st_mtime_ns % 2**63, found.st_ino, changed_ns % 2**63)


def same_time(exact_ns: int, found_ns: int) -> bool:
    """Whether a modification time is the same, or the same as a coarser disk such as FAT or SMB has rounded it."""
    return exact_ns == found_ns or (found_ns % 100 == 0 and abs(exact_ns - found_ns) < _tick_ns(found_ns))


def _tick_ns(time_ns: int) -> int:
    return next(tick for tick in (_FAT_TICK_NS, 1_000_000_000, 10_000_000, 100) if time_ns % tick == 0)


def digest_of(file: io.RawIOBase | BinaryIO) -> bytes:
    hasher = blake3()
    for chunk in _chunks(file):
        hasher.update(chunk)
    return hasher.digest(DIGEST_BYTES)


def _chunks(file: io.RawIOBase | BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    while chunk := file.read(CHUNK_BYTES):
        yield chunk


def examine(disk: Disk, job: Job) -> Examined:
    """Never raises for a fault of the file or the disk, and leaves no copy unless it says so."""
    try:
        # O_NONBLOCK, so that a pipe put in the file's place can't hang us.
        descriptor = os.open(job.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY)
        try:
            examined = _examine_open(disk, job, descriptor)
        finally:
            os.close(descriptor)
    except _Unwritable as unwritable:
        code, cause = unwritable.args
        outcome = Outcome.FAILED if code == errno.EFBIG else Outcome.NO_ROOM
        examined = Examined(outcome, f"it can't be copied to the library: {cause}")
    except OSError as error:
        outcomes = {errno.ENOENT: Outcome.GONE, errno.ELOOP: Outcome.IGNORED}
        examined = Examined(outcomes.get(error.errno or 0, Outcome.FAILED), f"it can't be read: {error.strerror}")
    except Exception as error:  # a bug that one file brings out mustn't stop the others
        examined = Examined(Outcome.FAILED, f"reading it met a bug: {error!r}")
    if job.copy_to and not examined.copied and os.path.lexists(disk.path(job.copy_to)):
        disk.remove(job.copy_to)
    return examined


def _examine_open(disk: Disk, job: Job, descriptor: int) -> Examined:
    from photoevents.media.reading import read  # only those who read files pay for exifread

    found = os.fstat(descriptor)
    if not stat.S_ISREG(found.st_mode):
        return Examined(Outcome.IGNORED)
    signature, writer = signature_of(found), system.has_writer(descriptor)
    busy = Examined(Outcome.BUSY, "it is still being written", signature)
    if writer:
        return busy._replace(stalled=time.time() - found.st_ctime > _STALL_SECONDS)
    with open(descriptor, "rb", closefd=False) as opened:
        file = io.BytesIO(opened.read(found.st_size)) if found.st_size <= CHUNK_BYTES else opened
        facts, problem, end_checked, _ = read(file, job.path, found, trust_mtime=job.trust_mtime)
        if problem and not (job.take_incomplete and found.st_size and facts.kind != Kind.OTHER):
            return Examined(Outcome.INCOMPLETE, problem, signature, facts)
        if facts.kind == Kind.OTHER:
            return Examined(Outcome.IGNORED, None, signature)
        if job.patient and (writer is None or not end_checked) and abs(time.time() - found.st_ctime) < QUIET_SECONDS:
            return busy
        digest, mtime_ns, copied, linked = _take(disk, job, file, found)
    after = os.fstat(descriptor)
    if linked:
        signature = signature_of(after)
        if not os.path.samestat(after, os.lstat(disk.path(job.copy_to or ""))):
            return busy
    if signature_of(after) != signature or (after.st_size, after.st_mtime_ns) != (
        found.st_size,
        found.st_mtime_ns,
    ):
        return busy._replace(reason="it changed while it was being read")
    refused = not same_time(found.st_mtime_ns, mtime_ns)
    return Examined(Outcome.READ, problem, signature, facts, digest, found.st_size, mtime_ns, copied, linked, refused)


def _take(disk: Disk, job: Job, file: BinaryIO, found: os.stat_result) -> tuple[bytes, int, bool, bool]:
    """The file's digest; its copy's modification time; whether there is a copy; whether that is a link."""
    if job.copy_to is None or job.unless or job.link:
        digest = digest_of(file)
        if job.copy_to is None or digest in job.unless:
            return digest, found.st_mtime_ns, False, False
    hasher, size = blake3(), 0
    failed_reads: list[OSError] = []

    def chunks() -> Iterator[bytes]:
        nonlocal size
        try:
            for chunk in _chunks(file):
                hasher.update(chunk)
                size += len(chunk)
                yield chunk
        except OSError as error:
            failed_reads.append(error)

    try:
        if job.link and disk.link(job.path, job.copy_to):
            return digest, found.st_mtime_ns, True, True
        mtime_ns = disk.write(job.copy_to, chunks(), found)
    except OSError as error:
        raise _Unwritable(error.errno, error.strerror) from None
    if failed_reads or size != found.st_size:
        raise failed_reads[0] if failed_reads else OSError(errno.EIO, "its size changed while it was read")
    return hasher.digest(DIGEST_BYTES), mtime_ns, True, False
