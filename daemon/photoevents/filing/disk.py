"""Every change that we make inside a library. None of them replaces a file.

Paths are relative to the library. Nothing is durable until `sync` has been called for it.
"""

import errno
import filecmp
import os
import posixpath
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import partial

from photoevents import system
from photoevents.filing import marker

CHUNK_BYTES = 1 << 20
_FEW = 16  # above this many paths, one `syncfs` beats an `fsync` each
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM, errno.EMLINK)


def parent(path: str) -> str:
    return path.rpartition("/")[0] or "."


def child(folder: str, name: str) -> str:
    return name if folder == "." else f"{folder}/{name}"


def ancestors(path: str) -> list[str]:
    """The folders above a path, nearest first, with the library's top."""
    return [] if path == "." else [parent(path), *ancestors(parent(path))]


class Disk:
    def __init__(self, root: str, library_id: str) -> None:
        self.root = root
        self.library_id = library_id

    def path(self, relative: str) -> str:
        return f"{self.root}/{relative}"

    def check(self) -> None:
        """Pause unless the library is there."""
        if marker.read_id(self.root) != self.library_id:
            raise marker.missing(self.root)

    def exists(self, relative: str) -> bool:
        """Unlike `os.path.lexists`, this doesn't take a failing disk for a missing file."""
        try:
            os.lstat(self.path(relative))
        except (FileNotFoundError, NotADirectoryError):
            return False
        return True

    def names(self, folder: str) -> list[str] | None:
        """The folder's entries; None if there is no such folder."""
        try:
            return os.listdir(self.path(folder))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def same_bytes(self, relative: str, other_path: str) -> bool:
        filecmp.clear_cache()
        return filecmp.cmp(self.path(relative), other_path, shallow=False)

    def write(self, relative: str, chunks: Iterable[bytes | memoryview], like: os.stat_result | None = None) -> int:
        """Make a new file with the times and permissions of `like`, and return its modification time."""
        mode = like.st_mode & 0o666 | 0o600 if like else 0o666
        descriptor = os.open(self.path(relative), os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            for chunk in chunks:
                _write_all(descriptor, chunk)
                if like and like.st_size > CHUNK_BYTES // 4:
                    system.start_writing(descriptor)
            if like:
                # A FAT disk that is mounted for another user takes the bytes but refuses this.
                with suppress(PermissionError):
                    os.utime(descriptor, ns=(like.st_atime_ns, like.st_mtime_ns))
            return os.fstat(descriptor).st_mtime_ns
        finally:
            os.close(descriptor)

    def append(self, relative: str, data: bytes) -> None:
        descriptor = os.open(self.path(relative), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        try:
            _write_all(descriptor, data)
        finally:
            os.close(descriptor)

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
            self.check()  # never write into the mount point of a missing disk
            self.make_folder(parent(relative))
            os.mkdir(self.path(relative))

    def move(self, source: str, target: str) -> None:
        """Rename a file or a folder. Raises FileExistsError rather than replace anything."""
        try:
            self._rename(source, target)
        except OSError as error:
            if error.errno != errno.EXDEV or os.path.isdir(self.path(source)):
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
            self.sync([parent(target)])
            self.remove(source)
        elif self.exists(target):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), self.path(target))
        else:
            os.rename(self.path(source), self.path(target))

    def _move_across_mounts(self, source: str, target: str) -> None:
        temporary = child(parent(target), f".photoevents-{self.library_id}.part")
        self.remove(temporary)
        try:
            with open(self.path(source), "rb") as file:
                self.write(temporary, iter(partial(file.read, CHUNK_BYTES), b""), os.fstat(file.fileno()))
            self.sync([temporary])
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
            except OSError:
                return

    def sync(self, paths: Collection[str]) -> None:
        """Make these files and folders durable."""
        whole = len(paths) > _FEW and system.is_local(self.root)
        for path in ["."] if whole else paths:
            try:
                descriptor = os.open(posixpath.join(self.root, path), os.O_RDONLY)
            except (FileNotFoundError, NotADirectoryError):
                self.check()
                continue
            try:
                (system.flush_file_system if whole else system.flush)(descriptor)
            except OSError as error:
                if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # SMB can't sync a folder
                    raise
            finally:
                os.close(descriptor)


def _write_all(descriptor: int, data: bytes | memoryview) -> None:
    while data:
        data = data[os.write(descriptor, data) :]
