"""The watches on an inbox and on the library, which turn their notices into work for the writer."""

import os
from functools import lru_cache, partial

from photoevents.errors import Paused
from photoevents.filing.disk import parent
from photoevents.service.daemon.backlog import Backlog
from photoevents.service.daemon.watch import Watch
from photoevents.service.intake.sources import Source, is_library
from photoevents.service.library import Library
from photoevents.service.location import is_indexed


class InboxWatch(Watch):
    """What appears here is to be filed. What vanishes may be a file that we were holding back."""

    def __init__(self, source: Source, library: Library, backlog: Backlog) -> None:
        super().__init__(source.path, library.activity.warnings)
        self._source, self._backlog = source, backlog
        self._is_library = lru_cache(1024)(partial(is_library, location=library.location))

    def enters(self, folder: str) -> bool:
        is_left_out = folder in self._source.excluded or self._source.ignores(folder, is_folder=True)
        return super().enters(folder) and not is_left_out and not self._is_library(folder)

    def appeared(self, path: str, *, is_folder: bool) -> None:
        if is_folder:
            self._backlog.add_scan(path, self._source)
        else:
            self._backlog.add_files([path], self._source)

    def vanished(self, path: str, *, is_folder: bool) -> None:
        self._backlog.add_folders(tidy=True)

    def look(self, *, routine: bool) -> None:
        self._backlog.add_scan(self.top, self._source, routine=routine)


class LibraryWatch(Watch):
    """Whatever appears or vanishes here may be a hand edit."""

    def __init__(self, library: Library, backlog: Backlog) -> None:
        super().__init__(library.location.root, library.activity.warnings)
        self._disk, self._backlog = library.disk, backlog

    def identify(self) -> tuple[int, int] | None:
        try:
            self._disk.check()
        except Paused:
            return None
        return super().identify()

    def note_absence(self) -> None:
        """The writer finds it missing too, and pauses."""

    def enters(self, folder: str) -> bool:
        return is_indexed(folder[len(self.top) + 1 :])

    def appeared(self, path: str, *, is_folder: bool) -> None:
        relative = path[len(self.top) + 1 :]
        if is_folder:
            self._backlog.add_folders([relative])
        else:
            self._backlog.add_library_file(parent(relative), os.path.basename(relative))

    vanished = appeared

    def look(self, *, routine: bool) -> None:
        self._backlog.add_folders(everywhere=True)
