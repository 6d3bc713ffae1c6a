"""The names in each folder that a plan has to work around."""

from photoevents.filing.disk import Disk, ancestors
from photoevents_store import Store
from photoevents_store.folders import fold


class Listings:
    """What each folder holds on disk, under the name that it will have once folders are renamed."""

    def __init__(self, store: Store, disk: Disk, renames: dict[str, str]) -> None:
        self._disk, self._store = disk, store
        self._sources = {target: source for source, target in renames.items()}
        self._vacated = set(renames)
        self._names: dict[str, set[str]] = {}
        self._taken: dict[int, set[str]] = {}

    def path_now(self, folder: str) -> str | None:
        """Where the folder lies before the renames; None if its path is still another folder's."""
        for above in (folder, *ancestors(folder)):
            if above in self._sources:
                return self._sources[above] + folder[len(above) :]
            if above in self._vacated:
                return None
        return folder

    def __getitem__(self, folder: str) -> set[str]:
        if folder not in self._names:
            now = self.path_now(folder)
            self._names[folder] = set(self._disk.names(now) or ()) if now else set()
        return self._names[folder]

    def taken(self, folder: int) -> set[str]:
        """The folded names that no file may be given there. Callers add those that they give."""
        if folder not in self._taken:
            names = self[self._store.folders.path(folder)].union(self._store.files.names_in(folder))
            self._taken[folder] = set(map(fold, names))
        return self._taken[folder]
