"""The lock on the library's own disk, which keeps two computers or two users from writing at once."""

import errno
import fcntl
import os
from contextlib import suppress

from photoevents import system
from photoevents.errors import Busy
from photoevents.filing.marker import LOCK

_NOT_TO_BE_HAD = (errno.ENOENT, errno.ENOTDIR, errno.EROFS, errno.EACCES, errno.EPERM, errno.ENOSPC)
_SHARED_KINDS = ("nfs", "cifs", "smb", "ceph", "afs")


class DiskLock:
    """A disk that can't lock, or is read-only, is used without."""

    def __init__(self, root: str, data_folder: str) -> None:
        self._root, self._data_folder, self._path = root, data_folder, os.path.join(root, LOCK)
        self._descriptor: int | None = None
        self._may_stay = False

    def take(self) -> None:
        """Raises `Busy` if another has it."""
        if self._is_held():
            return
        self.release()
        try:
            self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            if error.errno in _NOT_TO_BE_HAD:
                return
            raise
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError, PermissionError:  # the second is how SMB says it
            self.release()
            raise Busy(
                f"Another computer or user is running photoevents on {self._root}. Stop it there first."
            ) from None
        except OSError:
            self.release()

    def _is_held(self) -> bool:
        """A restored backup brings a file of its own."""
        try:
            return self._descriptor is not None and os.path.samestat(os.fstat(self._descriptor), os.stat(self._path))
        except OSError:
            return False

    def rest(self) -> None:
        """Between a daemon's jobs. It lets go of a disk that may be ejected, which an open file would prevent."""
        if not self._may_stay:
            kinds = system.mounts()
            point = system.mount_point(self._root, kinds)
            is_ours = point == system.mount_point(self._data_folder, kinds)
            self._may_stay = bool(point) and (is_ours or kinds[point].startswith(_SHARED_KINDS))
        if not self._may_stay:
            self.release()

    def release(self) -> None:
        """It needn't be held."""
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            with suppress(OSError):
                os.close(descriptor)
