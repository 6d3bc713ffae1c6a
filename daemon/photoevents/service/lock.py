"""The lock that gives a library one writer. A daemon writes its socket's path in it."""

import fcntl
import os

from photoevents.errors import Paused
from photoevents.service.location import Location


class Lock:
    """The kernel frees it when its process ends, however that happens."""

    def __init__(self, location: Location) -> None:
        path = os.path.join(location.data_folder, "lock")
        try:
            self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise Paused(f"Cannot open the library's lock {path}: {error.strerror}.") from None

    def take(self) -> bool:
        """False if another process has it."""
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        os.ftruncate(self._descriptor, 0)
        return True

    def release(self) -> None:
        os.ftruncate(self._descriptor, 0)
        fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def announce(self, socket_path: str) -> None:
        os.pwrite(self._descriptor, os.fsencode(socket_path), 0)

    def socket_path(self) -> str | None:
        """Where the holder listens, if it is a daemon."""
        return os.fsdecode(os.pread(self._descriptor, 4096, 0)) or None

    def close(self) -> None:
        os.close(self._descriptor)
