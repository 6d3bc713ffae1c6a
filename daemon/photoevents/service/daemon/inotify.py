"""watchdog's Linux observer, taught to leave out ignored folders and to say when it goes deaf.

Its recursive watch enters every folder, and a watch of one folder costs a thread. So this overrides how
it descends, which is why pyproject.toml pins watchdog's minor version.
"""

import os
import warnings
from functools import partial
from typing import Any, Protocol

from watchdog.observers.inotify import InotifyEmitter, InotifyObserver, InotifyWatchGroup
from watchdog.observers.inotify_c import InotifyConstants, InotifyEvent, Mask

# A folder that moves into one made a moment before is met twice: in the new folder's listing, and by its move.
warnings.filterwarnings("ignore", "Callback with id .* already exists for watch", RuntimeWarning)


class Listener(Protocol):
    """Says which folders to watch, and hears when watches run out or their disk is unmounted."""

    def enters(self, folder: str) -> bool: ...

    def on_exhausted(self) -> None: ...

    def on_unmounted(self) -> None: ...


class _PrunedGroup(InotifyWatchGroup):
    def __init__(self, emitter: _PrunedEmitter, **options: Any) -> None:
        self._emitter = emitter
        super().__init__(**options)

    def _add_all_callbacks(self, path: bytes) -> None:
        waiting = [path]
        while waiting:
            folder = waiting.pop()
            if folder != self.path and not self._emitter.listener.enters(os.fsdecode(folder)):
                continue
            self._add_callback(folder)
            if self._find_node_by_path(folder) is None and os.access(folder, os.R_OK):
                self._emitter.listener.on_exhausted()
                return
            try:
                with os.scandir(folder) as entries:
                    waiting += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
            except OSError:
                continue

    def on_event(self, event: InotifyEvent) -> None:
        if event.mask & InotifyConstants.IN_UNMOUNT:
            self._emitter.listener.on_unmounted()
        else:
            super().on_event(event)

    def _recursive_simulate(self, src_path: bytes) -> list[InotifyEvent]:
        return []  # every new folder is scanned, so its files needn't be reported one by one


class _PrunedEmitter(InotifyEmitter):
    def __init__(self, *arguments: Any, listener: Listener, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.listener = listener

    def on_thread_start(self) -> None:
        self._inotify = _PrunedGroup(
            self,
            _inotify_fd=self._inotify_fd,
            path=os.fsencode(self.watch.path),
            is_recursive=True,
            event_mask=Mask(self.get_event_mask_from_filter() | InotifyConstants.IN_ATTRIB),
        )


class PrunedObserver(InotifyObserver):
    def __init__(self, listener: Listener) -> None:
        super().__init__()
        self._emitter_class = partial(_PrunedEmitter, listener=listener)  # type: ignore[assignment]
