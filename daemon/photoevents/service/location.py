"""Finding a library, and the private folder that holds its database and its lock."""

import os
from contextlib import suppress
from typing import NamedTuple
lazy from pathlib import PurePath

from photoevents.errors import BadInput, NotFound, Paused
from photoevents.filing import marker
from photoevents.media.housekeeping import is_passed_over
from photoevents.settings import user_folder
lazy from photoevents.filing.disk import Disk
lazy from photoevents.filing.sameness import is_same_folder


class Location(NamedTuple):
    """Where a library lies. It `is_new` if this process has just made it."""

    root: str
    library_id: str
    is_new: bool = False

    @property
    def data_folder(self) -> str:
        return os.path.join(_data_home(), self.library_id)

    @property
    def database(self) -> str:
        return os.path.join(self.data_folder, "library.db")

    def check(self) -> None:
        """Pause unless the library's disk is there."""
        if marker.read_id(self.root) != self.library_id:
            advice = f"If it is gone for good, remove {self.data_folder} to start a new one."
            raise Paused(f"{marker.missing(self.root)} {advice}")


def locate(library: str, *, create: bool = False) -> Location:
    """The library at that path. One that is known but has no marker is an unmounted disk, not a new one."""
    root = os.path.realpath(library)
    try:
        if library_id := marker.read_id(root):
            return _claim(Location(root, library_id))
        if known := _known_at(root):
            return known
        if not create:
            raise NotFound(f"There is no library at {root}. `photoevents import` or `run` makes one.")
        if os.path.exists(root) and not os.path.isdir(root):
            raise BadInput(f"The library {root} is a file. Choose a folder.")
        return _claim(Location(root, _write_marker(root), is_new=True))
    except OSError as error:
        raise Paused(f"Cannot set up the library {root}: {error.strerror} ({error.filename or root}).") from None


def is_indexed(folder: str) -> bool:
    """Whether the photos in this folder of the library count as part of it."""
    parts = folder.split("/")
    return folder == "." or not (parts[0] == marker.UNDONE or any(is_passed_over(p, is_folder=True) for p in parts))


def _data_home() -> str:
    return user_folder("XDG_DATA_HOME", "~/.local/share")


def _last_root(location: Location) -> str | None:
    """Where the library lay when it was last opened."""
    try:
        return os.readlink(os.path.join(location.data_folder, "library"))
    except FileNotFoundError, NotADirectoryError:
        return None


def _known_at(root: str) -> Location | None:
    """The library that was last seen at this path."""
    try:
        names = os.listdir(_data_home())
    except FileNotFoundError:
        return None
    known = (Location(root, name) for name in sorted(names))
    return next((location for location in known if _last_root(location) == root), None)


def _claim(location: Location) -> Location:
    """Note where the library now lies. A copy of a library becomes a library of its own."""
    last = _last_root(location)
    if last == location.root:
        return location
    if last and _is_copy(location, last):
        location = Location(location.root, _write_marker(location.root, replace=True))
    _sync_marker(location)
    os.makedirs(location.data_folder, mode=0o700, exist_ok=True)
    link = os.path.join(location.data_folder, "library")
    os.symlink(location.root, temporary := f"{link}.{os.urandom(4).hex()}")
    os.replace(temporary, link)
    return location


def _is_copy(location: Location, other_root: str) -> bool:
    try:
        if marker.read_id(other_root) != location.library_id:
            return False
    except Paused:  # such as the stale mount that the library has been moved away from
        return False
    return not is_same_folder(os.path.join(location.root, marker.MARKER), os.path.join(other_root, marker.MARKER))


def _sync_marker(location: Location) -> None:
    """With the folders above the library, which may be new too."""
    disk = Disk(location.root, location.library_id)
    disk.sync([marker.MARKER, "."])
    for above in PurePath(location.root).parents:
        with suppress(PermissionError):  # they needn't be ours to read
            disk.sync([str(above)])


def _write_marker(root: str, *, replace: bool = False) -> str:
    disk = Disk(root, os.urandom(16).hex())
    os.makedirs(disk.path(marker.INCOMING), exist_ok=True)
    temporary = f"{marker.INCOMING}/{disk.library_id}"
    disk.write(temporary, [marker.id_text(disk.library_id)])
    disk.sync([temporary])
    if replace:
        os.replace(disk.path(temporary), disk.path(marker.ID))
    else:
        with suppress(FileExistsError):  # another process was first, and its id stands
            disk.move(temporary, marker.ID)
    return marker.read_id(root) or disk.library_id
