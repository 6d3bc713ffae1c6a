"""The folders that files come from, on a disk or in a zip. A folder in a zip is spelled as if the zip were one."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from photoevents import system
from photoevents.errors import BadInput
from photoevents.exports import takeout
from photoevents.exports.archives import ZipEntry, is_archive, list_members
from photoevents.filing.disk import is_within
from photoevents.media.genres import is_export_folder
from photoevents.service.intake.sources import Source
from photoevents.settings import Mode
from photoevents_store import Store

_ZIP = ".zip"

type Archives = dict[str, dict[str, dict[str, ZipEntry]]]  # by zip, folder and name


@dataclass(eq=False)
class Origin:
    """One folder of a source."""

    path: str
    source: Source
    members: Mapping[str, ZipEntry] | None = None  # by name, if it lies in a zip

    @cached_property
    def mode(self) -> Mode:
        """Nothing in a zip can be linked, and a zip is never removed."""
        return self.source.mode_in(self.path) if self.members is None else "copy"

    @cached_property
    def tree_path(self) -> str:
        """The folder in which its files look for companions: one for all parts of a Takeout, or an editor's exports."""
        return _tree_path(self.path)

    @cached_property
    def has_true_signatures(self) -> bool:
        """Whether a file here that has its old signature has its old bytes."""
        return self.members is not None or system.keeps_change_times(self.path)

    @cached_property
    def folders(self) -> tuple[str, ...]:
        """The names from the source's own down to this one's. A zip's name is left out: its date is a download's."""
        source_name = os.path.basename(self.source.path if self._below else self.path)
        names = takeout.as_one_tree([source_name, *self._below])
        return tuple(name for name in names if not _is_named_as_zip(name))

    @cached_property
    def subfolders(self) -> str | None:
        """Its path below the source, such as `Scans/Box 1`."""
        names = takeout.as_one_tree(self._below)
        return "/".join(name[: -len(_ZIP)] if _is_named_as_zip(name) else name for name in names) or None

    @property
    def _below(self) -> list[str]:
        is_below = self.path != self.source.path and is_within(self.path, self.source.path)
        return self.path.removeprefix(self.source.path).strip("/").split("/") if is_below else []


def archive_folders(archive: str) -> dict[str, dict[str, ZipEntry]]:
    """A zip's files, by folder and name. Raises `BadInput` for a zip that is refused."""
    folders: dict[str, dict[str, ZipEntry]] = {}
    for member in list_members(archive):
        folder, _, name = f"{archive}/{member.name}".rpartition("/")
        folders.setdefault(folder, {})[name] = member
    return folders


def archive_around(path: str) -> str | None:
    """The zip in which a folder or file lies."""
    while _ZIP in path.lower():
        if is_archive(path):
            return path
        path = os.path.dirname(path)
    return None


def known_parts(store: Store, origin: Origin) -> dict[int, str]:
    """By id, the folders that have been imported from and count as this one: itself, and others of its tree."""
    above, is_takeout, _ = origin.tree_path.partition(f"/{takeout.TOP}/")
    if not is_takeout:
        return {found: path for path in {origin.path, origin.tree_path} if (found := store.sources.find_origin(path))}
    alike = store.sources.origins_in(above, ending=f"/{os.path.basename(origin.path)}")
    return {id_: path for id_, path in alike.items() if _tree_path(path) == origin.tree_path}


def earlier_part(path: str, source: Source, archives: Archives) -> Origin:
    """A folder that an earlier import has read, to copy from. `archives` keeps the zips that have been listed."""
    archive = archive_around(path)
    if archive and archive not in archives:
        try:
            archives[archive] = archive_folders(archive)
        except BadInput:
            archives[archive] = {}
    members = archives[archive].get(path, {}) if archive else None
    return Origin(path, replace(source, mode="copy"), members)


def _tree_path(path: str) -> str:
    names = takeout.as_one_tree(path.split("/"))
    return "/".join(names[:-1] if is_export_folder(names[-1]) else names)


def _is_named_as_zip(name: str) -> bool:
    return name.lower().endswith(_ZIP)
