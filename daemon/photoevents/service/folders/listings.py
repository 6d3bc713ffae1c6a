"""The names in each folder that a plan has to work around."""

from collections.abc import Callable, Iterable

from photoevents.filing.disk import Disk, ancestors, child
from photoevents_store import Store
from photoevents_store.folders import fold

_SMALL_FOLDER = 200  # files; listing so many takes about a millisecond
_LISTED_PER_LOOKUP = 8  # so many names are listed in the time that it takes to look one up
_SPOT_CHECKS = 8


class Taken:
    """The names that no file may be given in one folder, in any letter case."""

    def __init__(self, names: Iterable[str], look_up: Callable[[str], bool] | None = None) -> None:
        self._known, self._look_up = dict.fromkeys(map(fold, names), True), look_up

    def __contains__(self, name: str) -> bool:
        if (known := self._known.get(fold(name))) is not None:
            return known
        return self._look_up is not None and self._look_up(name)

    def claim(self, name: str) -> bool:
        """Take it for a file, if it is free."""
        if name in self:
            return False
        self._known[fold(name)] = True
        return True

    def release(self, name: str) -> None:
        """Its file makes way before any other comes."""
        self._known[fold(name)] = False


class Listings:
    """What each folder holds on disk, under the name that it will have once folders are renamed.

    A large folder that only gains a few files isn't listed, so that an arrival's cost doesn't grow with it.
    """

    def __init__(self, store: Store, disk: Disk, renames: dict[str, str], *, cleared: Iterable[str] = ()) -> None:
        """The files at the `cleared` paths are taken away before anything else moves."""
        self._disk, self._store, self._cleared = disk, store, set(cleared)
        self._unlisted: set[int] = set()
        self._sources = {target: source for source, target in renames.items()}
        self._vacated = set(renames)
        self._names: dict[str, set[str]] = {}
        self._taken: dict[int, Taken] = {}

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

    def lacks_files(self, folder: int, path: str, *, gains: int | None) -> bool:
        """Whether files that should be there aren't. `gains` is how many come, if that is all that happens there."""
        most = -1 if gains is None else _SMALL_FOLDER + _LISTED_PER_LOOKUP * gains
        known = self._store.file_places.some_names(folder, most)
        if len(known) != most:
            return not self[path].issuperset(known)
        self._unlisted.add(folder)
        return not all(self._exists(path, name) for name in known[:: most // _SPOT_CHECKS])

    def taken(self, folder: int) -> Taken:
        """Callers claim the names that they give."""
        if folder not in self._taken:
            path = self._store.folders.path(folder)
            if folder in self._unlisted:
                self._taken[folder] = Taken((), lambda name: self._is_taken(folder, path, name))
            else:
                on_disk = (name for name in self[path] if not self._is_cleared(path, name))
                self._taken[folder] = Taken([*on_disk, *self._store.files.names_in(folder)])
        return self._taken[folder]

    def _is_taken(self, folder: int, path: str, name: str) -> bool:
        """SQLite knows the case of ASCII letters only, so other names are tried in their usual spellings too."""
        spellings = [name] if name.isascii() else {name, name.upper(), name.title(), fold(name)}
        is_known = any(self._store.file_places.spellings(folder, spelling) for spelling in spellings)
        return is_known or (self._exists(path, name) and not self._is_cleared(path, name))

    def _exists(self, folder: str, name: str) -> bool:
        now = self.path_now(folder)
        return now is not None and self._disk.exists(child(now, name))

    def _is_cleared(self, folder: str, name: str) -> bool:
        return bool(self._cleared) and child(self.path_now(folder) or folder, name) in self._cleared
