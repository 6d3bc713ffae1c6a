"""Every change that we make inside a library. None of them replaces a file, but for our own in the marker folder.

Paths are relative to the library. Nothing is durable until `sync` has been called for it.
"""

import errno
import os
import posixpath
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache, partial

from photoevents import system
from photoevents.filing import marker

CHUNK_BYTES = 256 << 10  # writes of 1 MiB took the kernel over twice the time on ext4
_FEW = 16  # above this many paths, one `syncfs` beats an `fsync` each
_CHUNKS_PER_WRITE_BACK = 32
_LARGE_BYTES = 32 << 20  # from here on, it pays to ask for the free space first
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM, errno.EACCES, errno.EMLINK)
NAME_REFUSED = (errno.ENOENT, errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG)  # FUSE exFAT and SMB say ENOENT


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def child(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def ancestors(path: str) -> list[str]:
    """The folders above a path, nearest first, with the library's top."""
    return [] if path == "." else [parent(path), *ancestors(parent(path))]


def is_within(path: str, folder: str) -> bool:
    """Whether the path is the folder, or lies below it."""
    return f"{path}/".startswith(folder.rstrip("/") + "/")


class Disk:
    def __init__(self, root: str, library_id: str) -> None:
        self.root = root
        self.library_id = library_id
        self.second_disks: dict[str, str] = {}  # by folder, a path that exists just while that folder's disk is there

    def path(self, relative: str) -> str:
        return f"{self.root}/{relative}"

    def check(self, paths: Iterable[str | None] = ()) -> None:
        """Pause unless the library is there, and each second disk on which one of the paths lies."""
        if marker.read_id(self.root) != self.library_id:
            raise marker.missing(self.root)
        if away := self.away():
            for path in filter(None, paths):
                if folder := _holding(away, path):
                    raise marker.away(self.path(folder))

    def away(self) -> list[str]:
        """The folders whose second disks aren't there now."""
        return [folder for folder, witness in self.second_disks.items() if not os.path.lexists(self.path(witness))]

    def is_away(self, relative: str) -> bool:
        """Whether the path lies on a second disk that isn't there now."""
        return bool(self.second_disks) and bool(_holding(self.away(), relative))

    def exists(self, relative: str) -> bool:
        """Unlike `os.path.lexists`, this doesn't take a failing disk for a missing file."""
        try:
            os.lstat(self.path(relative))
        except OSError as error:
            if error.errno not in (errno.ENOTDIR, *NAME_REFUSED):
                raise
            return False
        return True

    def names(self, folder: str) -> list[str] | None:
        """The folder's entries; None if there is no such folder."""
        try:
            return os.listdir(self.path(folder))
        except FileNotFoundError, NotADirectoryError:
            return None

    def write(self, relative: str, chunks: Iterable[bytes | memoryview], like: os.stat_result | None = None) -> int:
        """Make a new file with the times and permissions of `like`, and return its modification time."""
        size = like.st_size if like else 0
        if size > _LARGE_BYTES:
            self._check_room(size)
        mode = like.st_mode & 0o666 | 0o600 if like else 0o666
        descriptor = os.open(self.path(relative), os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            if size > CHUNK_BYTES:
                system.reserve(descriptor, size)
            for number, chunk in enumerate(chunks, 1):
                _write_all(descriptor, chunk)
                if number % _CHUNKS_PER_WRITE_BACK == 0:
                    system.start_writing(descriptor)
            if size > CHUNK_BYTES:
                system.start_writing(descriptor)
            if like:
                _keep_times(descriptor, like)
            return os.fstat(descriptor).st_mtime_ns
        finally:
            os.close(descriptor)

    def _check_room(self, size: int) -> None:
        """So that each retry of a video that can't fit doesn't fill the disk again. Some shares report no size."""
        disk = os.statvfs(self.root)
        if disk.f_blocks and disk.f_bfree * disk.f_frsize < size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def append(self, relative: str, chunks: Iterable[bytes], *, at: int) -> int:
        """Continue one of our own files from that offset, and return its size."""
        descriptor = os.open(self.path(relative), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            if os.fstat(descriptor).st_size > at:
                os.ftruncate(descriptor, at)
            for chunk in chunks:
                _write_all(descriptor, chunk)
            return os.fstat(descriptor).st_size
        finally:
            os.close(descriptor)

    def renew(self, relative: str, chunks: Iterable[bytes]) -> int:
        """Replace one of our own files in the marker folder, durably and all at once. Returns its size."""
        self.make_folder(marker.INCOMING)
        temporary = f"{marker.INCOMING}/{posixpath.basename(relative)}"
        try:
            size = self.append(temporary, chunks, at=0)
            with suppress(OSError):  # its owner may have shared it. A new one stays private
                os.chmod(self.path(temporary), stat.S_IMODE(os.stat(self.path(relative)).st_mode))
            self.sync([temporary])
            os.replace(self.path(temporary), self.path(relative))
        finally:
            self.remove(temporary)
        self.sync([marker.MARKER])
        return size

    def link(self, source_path: str, relative: str) -> bool:
        """Make a hard link. False where the disks can't."""
        try:
            os.link(source_path, self.path(relative), follow_symlinks=False)
        except OSError as error:
            if error.errno not in (errno.EXDEV, *_UNSUPPORTED):
                raise
            return False
        return True

    def make_folder(self, relative: str) -> None:
        if not os.path.isdir(self.path(relative)):
            self.check([relative])  # never write into the mount point of a missing disk
            self.make_folder(parent(relative))
            os.mkdir(self.path(relative))

    def move(self, source: str, target: str) -> None:
        """Raises FileExistsError rather than replace anything. Only a regular file can cross mounts."""
        try:
            self._rename(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV or not stat.S_ISREG(os.lstat(self.path(source)).st_mode):
                raise
            self._move_across_mounts(source, target)

    def _rename(self, source: str, target: str) -> None:
        try:
            system.rename_exclusive(self.path(source), self.path(target))
        except OSError as error:
            if error.errno not in _UNSUPPORTED:
                raise
            self._rename_unaided(source, target)

    def _rename_unaided(self, source: str, target: str) -> None:
        """For NFS and macOS, which have links, and FUSE exFAT, where we can only look before we rename."""
        if self.link(self.path(source), target):
            if not source.startswith(f"{marker.INCOMING}/"):  # a waiting copy's source is still there
                self.sync(ancestors(target))
            self.remove(source)
        else:
            self._check_free(target)
            os.rename(self.path(source), self.path(target))

    def _check_free(self, target: str) -> None:
        if self.exists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), self.path(target))

    def _move_across_mounts(self, source: str, target: str) -> None:
        temporary = child(parent(target), f".photoevents-{self.library_id}.part")
        self.remove(temporary)
        self._check_free(target)
        try:
            with open(self.path(source), "rb") as file:
                before = os.fstat(file.fileno())
                self.write(temporary, iter(partial(file.read, CHUNK_BYTES), b""), before)
            self.sync([temporary])
            after = os.lstat(self.path(source))
            if (after.st_size, after.st_ctime_ns) != (before.st_size, before.st_ctime_ns):
                raise OSError(errno.EAGAIN, "a file changed while it was being moved", self.path(source))
            self._rename(temporary, target)
        finally:
            self.remove(temporary)
        self.sync(ancestors(target))
        self.remove(source)

    def remove(self, relative: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self.path(relative))

    def prune(self, folder: str) -> None:
        """Remove the folder and those above it, as far as they are empty."""
        for path in [folder, *ancestors(folder)][:-1]:
            try:
                os.rmdir(self.path(path))
            except FileNotFoundError:
                continue
            except OSError as error:
                if error.errno in (errno.EIO, errno.ENOSPC, errno.EROFS):
                    raise
                return

    def sync(self, paths: Collection[str]) -> None:
        """Make these files and folders durable."""
        full = [path if path.startswith("/") else self.path(path) for path in paths]
        for some in self._by_device(full) if len(full) > _FEW else [full]:
            whole = len(some) > _FEW and system.is_local(some[0])
            for path in some:
                if self._flush(path, system.flush_file_system if whole else system.flush) and whole:
                    break

    def uncache(self, paths: Iterable[str]) -> None:
        """Free the memory that holds these synced files. A hint only."""
        for path in paths:
            with suppress(OSError):
                self._flush(self.path(path), system.drop_cache)

    def _by_device(self, paths: list[str]) -> Iterable[list[str]]:
        """Another disk may be mounted inside the library, and a `syncfs` reaches only one."""
        incoming, devices = self.path(marker.INCOMING), defaultdict(list)
        device_of = cache(lambda path: os.stat(path).st_dev)
        for path in paths:
            try:
                devices[device_of(incoming if parent(path) == incoming else path)].append(path)
            except FileNotFoundError, NotADirectoryError:
                self.check()
        return devices.values()

    def _flush(self, path: str, flush: Callable[[int], None]) -> bool:
        """False if there is no such path."""
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        except FileNotFoundError, NotADirectoryError:
            self.check()
            return False
        try:
            flush(descriptor)
        except OSError as error:
            if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # SMB can't sync a folder
                raise
        finally:
            os.close(descriptor)
        return True


def _holding(folders: Iterable[str], path: str) -> str | None:
    return next((folder for folder in folders if is_within(path, folder)), None)


def _keep_times(descriptor: int, like: os.stat_result) -> None:
    try:
        os.utime(descriptor, ns=(like.st_atime_ns, like.st_mtime_ns))
    except OSError as error:
        if error.errno not in _UNSUPPORTED:  # a FAT disk that is mounted for another user takes only the bytes
            raise


def _write_all(descriptor: int, data: bytes | memoryview) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
