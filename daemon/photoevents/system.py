"""The calls that only Linux has. Each says what it does elsewhere."""

import errno
import fcntl
import os
import re
import select
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple
lazy import ctypes
lazy import socket

_MOUNT_TABLE = "/proc/self/mountinfo"
_OCTAL = re.compile(rb"\\(\d{3})")
_AT_FDCWD = -100
_RENAME_NOREPLACE = 1
_SYNC_FILE_RANGE_WRITE = 2
_FALLOC_FL_KEEP_SIZE = 1
_M_ARENA_MAX = -8
_SERVED_KINDS = ("fuse", "nfs", "cifs", "smb", "9p", "ceph", "afs", "vboxsf", "virtiofs")
_KINDS_WITH_CHANGE_TIMES = frozenset(
    {"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "bcachefs", "tmpfs", "overlay", "nfs", "nfs4"}
)


@cache
def _libc_function(name: str, *argument_types: str) -> Callable[..., None] | None:
    """The C library's function, made to raise OSError."""
    function = getattr(ctypes.CDLL(None, use_errno=True), name, None) if sys.platform == "linux" else None
    if function is None:
        return None
    function.argtypes = [getattr(ctypes, kind) for kind in argument_types]

    def call(*arguments: Any) -> None:
        if function(*arguments):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    return call


def rename_exclusive(source: str, target: str) -> None:
    """Rename unless the target exists. Raises ENOSYS or EINVAL where that can't be asked for."""
    call = _libc_function("renameat2", "c_int", "c_char_p", "c_int", "c_char_p", "c_uint")
    if call is None:
        raise OSError(errno.ENOSYS, os.strerror(errno.ENOSYS))
    try:
        call(_AT_FDCWD, os.fsencode(source), _AT_FDCWD, os.fsencode(target), _RENAME_NOREPLACE)
    except OSError as error:
        error.filename, error.filename2 = source, target
        raise


def flush(descriptor: int) -> None:
    """Make one file or folder durable. On macOS, `fsync` stops at the drive's cache."""
    if sys.platform == "darwin":
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError as error:
            if error.errno in (errno.EIO, errno.ENOSPC):  # any other is a network share's refusal
                raise
            os.fsync(descriptor)
    else:
        os.fsync(descriptor)


def flush_file_system(descriptor: int) -> None:
    """Make a whole file system durable. Only for where `is_local` is true."""
    call = _libc_function("syncfs", "c_int")
    assert call is not None
    call(descriptor)


def reserve(descriptor: int, size: int) -> None:
    """Set a new file's blocks aside all at once, which makes writing them cheaper. A hint only.

    Unlike `os.posix_fallocate`, it never fills them with zeros, as that does on FAT and where there is no such call.
    """
    if call := _libc_function("fallocate64", "c_int", "c_int", "c_int64", "c_int64"):
        with suppress(OSError):  # the writes meet any real fault too
            call(descriptor, _FALLOC_FL_KEEP_SIZE, 0, size)


def start_writing(descriptor: int) -> None:
    """Start a file's write-back now, so that the later sync has less to wait for. A hint only."""
    if call := _libc_function("sync_file_range", "c_int", "c_int64", "c_int64", "c_uint"):
        try:
            call(descriptor, 0, 0, _SYNC_FILE_RANGE_WRITE)
        except OSError as error:
            if error.errno in (errno.EIO, errno.ENOSPC):
                raise


def drop_cache(descriptor: int) -> None:
    """Have the next read of a synced file come from the disk. Does nothing elsewhere."""
    if sys.platform == "linux":
        os.posix_fadvise(descriptor, 0, 0, os.POSIX_FADV_DONTNEED)


def has_writer(descriptor: int) -> bool | None:
    """Whether a process has the file open for writing; None where that can't be told."""
    if sys.platform != "linux":
        return None
    try:
        # A writer that opens the file during the lease signals us. SIGIO would kill; SIGURG is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        # NFS and SMB answer the same whenever the server hasn't delegated the file.
        return True if is_local(os.readlink(f"/proc/self/fd/{descriptor}")) else None
    except OSError:
        return None
    return False


class Mount(NamedTuple):
    """A line of the mount table."""

    id: int  # a later mount may get the same one
    device: str
    root: str  # the folder of the file system that shows at the mount point: "/", but for a bind mount
    point: str
    kind: str


def mount_table() -> dict[str, Mount]:
    """The latest mount at each mount point. Empty where that can't be told."""
    try:
        with open(_MOUNT_TABLE, "rb") as file:
            return {mount.point: mount for mount in map(_parse_mount, file)}
    except OSError:
        return {}


def _parse_mount(line: bytes) -> Mount:
    """The format is in proc(5). A dash ends the optional fields."""
    number, _, device, root, point, *rest = line.split(b" ")
    kind = os.fsdecode(rest[rest.index(b"-") + 1])
    return Mount(id=int(number), device=device.decode(), root=_unescaped(root), point=_unescaped(point), kind=kind)


def mounts() -> dict[str, str]:
    """The kind of file system at each mount point."""
    return {point: mount.kind for point, mount in mount_table().items()}


def watch_mount_table(on_change: Callable[[], None], stop_descriptor: int) -> None:
    """Call at once, and then after each mount or unmount, until the descriptor can be read. Returns elsewhere."""
    if not os.path.exists(_MOUNT_TABLE):
        return
    with open(_MOUNT_TABLE, "rb") as table:
        poll = select.poll()
        poll.register(table, select.POLLPRI)
        poll.register(stop_descriptor, select.POLLIN)
        on_change()
        while stop_descriptor not in dict(poll.poll()):
            on_change()


def _unescaped(field: bytes) -> str:
    return os.fsdecode(_OCTAL.sub(lambda octal: bytes([int(octal[1], 8)]), field))


def mount_point(path: str, points: Iterable[str]) -> str:
    """Which of the mount points holds the path; empty if none does."""
    path = os.path.realpath(path)
    return max((point for point in points if f"{path}/".startswith(point.rstrip("/") + "/")), key=len, default="")


def is_local(path: str) -> bool:
    """Whether the Linux kernel itself runs the path's file system, rather than a server or a FUSE program.

    Only then are all changes reported to watchers, does `syncfs` reach the disk, and do inode numbers tell
    files apart.
    """
    kinds = mounts()
    point = mount_point(path, kinds)
    return bool(point) and not kinds[point].startswith(_SERVED_KINDS)


def keeps_change_times(path: str) -> bool:
    """Whether a file there with the same inode and change time is the same file, unchanged.

    FAT and exFAT store neither: their drivers number the files as they meet them, and repeat another time.
    """
    kinds = mounts()
    return kinds.get(mount_point(path, kinds)) in _KINDS_WITH_CHANGE_TIMES


def give_way() -> None:
    """Let other processes go first. On Linux, this one then doesn't interrupt them when it wakes, either."""
    os.nice(5)
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def use_one_heap() -> None:
    """Call before any thread starts, or glibc gives each its own, whose end `release_memory` can't trim."""
    if call := _libc_function("mallopt", "c_int", "c_int"):
        with suppress(OSError):  # it returns 1 when it has worked
            call(_M_ARENA_MAX, 1)


def release_memory() -> None:
    """Hand the memory that a large job has freed back to the system. Only glibc can."""
    if call := _libc_function("malloc_trim", "c_size_t"):
        with suppress(OSError):  # it returns 1 when it has released something
            call(0)


def notify_service_manager(state: str) -> None:
    """Tell systemd a state such as `READY=1`, if it started this process."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        # The variable may be inherited from a manager that isn't listening for us.
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
            manager.sendto(state.encode(), socket.MSG_DONTWAIT, re.sub("^@", "\0", address))
