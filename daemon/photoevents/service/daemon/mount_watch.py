"""A thread that sleeps until a disk is mounted or unmounted."""

import logging
import os
import threading
from collections.abc import Callable

from photoevents import system

log = logging.getLogger(__name__)


class MountWatch:
    """It calls `on_change` once it is listening, and after each change of the mount table."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Begin to listen. Only Linux tells of mounts; elsewhere the thread ends at once."""
        self._stop_reader, self._stop_writer = os.pipe()
        self._thread = threading.Thread(
            target=system.watch_mount_table, args=(self._tell, self._stop_reader), name="mounts"
        )
        self._thread.start()

    def stop(self) -> None:
        """Wait for the call in hand, and make no more."""
        if thread := self._thread:
            self._thread = None
            os.close(self._stop_writer)
            thread.join()
            os.close(self._stop_reader)

    def _tell(self) -> None:
        try:
            self._on_change()
        except Exception:  # the next card must still be seen
            log.exception("A change of the mounted disks couldn't be followed.")
