"""The lock that gives a library one writer. A daemon writes its socket's path in it, and its version beside it."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from photoevents import __version__
from photoevents.errors import Busy, Paused
from photoevents.service.location import Location


class Lock:
    """The kernel frees it when its process ends, however that happens."""

    def __init__(self, location: Location) -> None:
        self._path = os.path.join(location.data_folder, "lock")
        self._version_path = os.path.join(location.data_folder, "daemon-version")
        with self._explained():
            self._descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Paused(f"Cannot use the library's lock {self._path}: {error.strerror}.") from None

    def take(self) -> bool:
        """False if another process has it."""
        with self._explained():
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            os.ftruncate(self._descriptor, 0)
        return True

    def release(self) -> None:
        with suppress(OSError):  # the next holder clears it too
            os.ftruncate(self._descriptor, 0)
        fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def announce(self, socket_path: str) -> None:
        with self._explained():
            with open(self._version_path, "w", opener=partial(os.open, mode=0o600)) as file:
                file.write(__version__)
            os.pwrite(self._descriptor, os.fsencode(socket_path), 0)

    def socket_path(self) -> str | None:
        """Where the holder listens, if it is a daemon."""
        return os.fsdecode(os.pread(self._descriptor, 4096, 0)) or None

    def check_daemon(self) -> None:
        """Refuse to work beside a daemon of another version, as when it has been running since before an upgrade."""
        with self._explained(), suppress(FileNotFoundError), open(self._version_path) as file:
            if file.read() == __version__:
                return
        if self.socket_path():
            raise Busy(
                "The running daemon is of another version. Stop it and start it again, "
                "or run `photoevents service install` if it is a service."
            )

    def close(self) -> None:
        os.close(self._descriptor)
