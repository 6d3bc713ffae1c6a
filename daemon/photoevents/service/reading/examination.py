"""Reading one file, once: its facts, its checksums and its copy. Runs in the workers."""

import errno
import io
import os
import stat
import time
from collections.abc import Iterable, Iterator
from itertools import batched

from blake3 import blake3

from photoevents import system
from photoevents.exports.archives import ZipEntry, open_member
from photoevents.filing.disk import Disk
from photoevents.media.facts import Kind, Reading
from photoevents.media.picture_digest import PictureHasher
from photoevents.media.reading import read
from photoevents.media.unknown_files import HEAD_BYTES, head_may_hold_media
from photoevents.service.reading.checksums import DIGEST_BYTES, chunks_of
from photoevents.service.reading.jobs import Examined, Job, Outcome
from photoevents.service.reading.lockstep import Steps, in_lockstep
from photoevents.service.reading.signatures import looks_the_same, member_signature, same_time, signature_of

QUIET_SECONDS = 2.0  # how long a file must rest when nothing else says that its writer is done
_STALL_SECONDS = 5.0
_SMALL_BYTES = 64 << 10  # such a file is read in one call, and parsed in memory
_OPEN_FILES = 16  # of small files, which go through each step together
_BEING_WRITTEN = "it is still being written"

type _File = io.BufferedReader | io.BytesIO


class _Unwritable(Exception):
    """An OSError on the library's side."""


def examine(disk: Disk, jobs: Iterable[Job]) -> list[Examined]:
    """Never raises for a fault of a file or the disk, and leaves no copy unless it says so."""
    groups = batched((_examine(disk, job) for job in jobs), _OPEN_FILES, strict=False)
    return [examined for group in groups for examined in in_lockstep(group)]


def _examine(disk: Disk, job: Job) -> Steps[Examined]:
    try:
        examined = yield from _examine_member(disk, job, job.member) if job.member else _examine_file(disk, job)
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


def _examine_member(disk: Disk, job: Job, member: ZipEntry) -> Steps[Examined]:
    """The zip's own checksum tells whether it has changed meanwhile."""
    archive, mtime_ns = os.stat(member.archive), member.mtime * 10**9
    # As a file that came into being with the zip, so that a time which only says when it was packed dates nothing.
    found = os.stat_result(
        (archive.st_mode, 0, 0, 1, 0, 0, member.size, member.mtime, member.mtime, int(archive.st_mtime)),
        {"st_atime_ns": mtime_ns, "st_mtime_ns": mtime_ns, "st_ctime_ns": archive.st_mtime_ns},
    )
    with open_member(member) as opened:
        return (yield from _examine_content(disk, job, opened, found, member_signature(member), is_closed=True))


def _examine_file(disk: Disk, job: Job) -> Steps[Examined]:
    # O_NONBLOCK, so that a pipe put in the file's place can't hang us.
    descriptor = os.open(job.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        return (yield from _examine_open(disk, job, descriptor))
    finally:
        os.close(descriptor)


def _examine_open(disk: Disk, job: Job, descriptor: int) -> Steps[Examined]:
    found = os.fstat(descriptor)
    if not stat.S_ISREG(found.st_mode):
        return Examined(Outcome.IGNORED)
    signature, writer = signature_of(found), system.has_writer(descriptor)
    if writer:
        return Examined(Outcome.BUSY, _BEING_WRITTEN, signature, stalled=time.time() - found.st_ctime > _STALL_SECONDS)
    with open(descriptor, "rb", closefd=False) as opened:
        examined = yield from _examine_content(disk, job, opened, found, signature, is_closed=writer is not None)
    if examined.outcome != Outcome.READ:
        return examined
    after = os.fstat(descriptor)
    if examined.linked and not os.path.samestat(after, os.lstat(disk.path(job.copy_to or ""))):
        return Examined(Outcome.BUSY, _BEING_WRITTEN, signature)
    signature_after = signature_of(after)
    has_links = max(found.st_nlink, after.st_nlink) > 1
    if signature_after == signature or (has_links and looks_the_same(signature_after, signature)):
        return examined
    return Examined(Outcome.BUSY, "it changed while it was being read", signature)


def _examine_content(
    disk: Disk, job: Job, opened: _File, found: os.stat_result, signature: bytes, *, is_closed: bool
) -> Steps[Examined]:
    """`is_closed` says that no program has the file open for writing."""
    is_small = found.st_size <= _SMALL_BYTES
    file = io.BytesIO(opened.read(found.st_size)) if is_small else opened
    pause = [None] if is_small else []  # a large file takes all its steps at once, so that a disk needn't seek
    yield from pause
    reading = read(file, job.path, found, trust_mtime=job.trust_mtime, folders=job.folders)
    facts, problem = reading.facts, reading.problem
    if problem and not (job.take_incomplete and found.st_size and facts.kind != Kind.OTHER):
        return Examined(Outcome.INCOMPLETE, problem, signature, facts)
    if facts.kind == Kind.OTHER:
        file.seek(0)
        may_hold_media = head_may_hold_media(os.path.basename(job.path), file.read(HEAD_BYTES))
        return Examined(Outcome.IGNORED, None, signature, may_hold_media=may_hold_media)
    if job.patient and not (is_closed and reading.end_checked) and abs(time.time() - found.st_ctime) < QUIET_SECONDS:
        return Examined(Outcome.BUSY, _BEING_WRITTEN, signature)
    yield from pause
    read_pass, mtime_ns, copied, linked = _take(disk, job, file, found, reading)
    yield from pause
    return Examined(
        Outcome.READ,
        problem,
        signature,
        facts,
        digest=read_pass.digest(),
        picture_digest=read_pass.picture.digest(),
        size=found.st_size,
        mtime_ns=mtime_ns,
        copied=copied,
        linked=linked,
        time_refused=not same_time(found.st_mtime_ns, mtime_ns),
    )


class _Pass:
    """One pass over a file, which gives its chunks and makes both of its digests."""

    def __init__(self, file: _File, reading: Reading) -> None:
        self._file, self._whole, self.picture = file, blake3(), PictureHasher(file, reading.picture_extents)
        self._size = 0
        self._error: OSError | None = None

    def chunks(self) -> Iterator[memoryview]:
        """A failed read only ends them, so that whoever writes them doesn't take it for a failed write."""
        try:
            for chunk in chunks_of(self._file):
                self._whole.update(chunk)
                self.picture.update(chunk)
                self._size += len(chunk)
                yield chunk
        except OSError as error:
            self._error = error

    def check(self, size: int) -> None:
        if self._error or self._size != size:
            raise self._error or OSError(errno.EIO, "its size changed while it was read")

    def digest(self) -> bytes:
        return self._whole.digest(DIGEST_BYTES)


def _take(disk: Disk, job: Job, file: _File, found: os.stat_result, reading: Reading) -> tuple[_Pass, int, bool, bool]:
    """The pass that has read it; its copy's modification time; whether there is a copy; whether that is a link."""
    if job.copy_to is None or job.unless or job.link:
        first = _Pass(file, reading)
        for _ in first.chunks():
            pass
        first.check(found.st_size)
        if job.copy_to is None or first.digest() in job.unless:
            return first, found.st_mtime_ns, False, False
    copying = _Pass(file, reading)
    try:
        if job.link and disk.link(job.path, job.copy_to):
            return first, found.st_mtime_ns, True, True
        mtime_ns = disk.write(job.copy_to, copying.chunks(), found)
    except OSError as error:
        raise _Unwritable(error.errno, error.strerror) from None
    copying.check(found.st_size)
    return copying, mtime_ns, True, False
