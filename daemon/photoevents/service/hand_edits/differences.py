"""Comparing the library's folders with the database. No file is read, and no photo is changed."""

import os
import time
from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from photoevents.filing import marker
from photoevents.filing.disk import child, parent
from photoevents.filing.marker import INCOMING
from photoevents.media.companions import companion_key
from photoevents.media.housekeeping import is_passed_over, looks_like_media
from photoevents.service.hand_edits.second_disks import survey_disks
from photoevents.service.library import Library
from photoevents.service.location import is_indexed
from photoevents_store.damage import Damage
from photoevents_store.files import Entry, State
from photoevents_store.folders import ABSENT

_AWAY = (State.DELETED, State.UNDONE, State.LOST)
_RACY_NS = 2_500_000_000  # a folder this fresh could change again without its time changing, on FAT

type Notices = dict[str, set[str] | None]  # by folder, the names that a watch has reported; None for the whole folder


class Seen(NamedTuple):
    """A file as a listing shows it."""

    folder: str
    name: str
    size: int
    mtime_ns: int

    @property
    def path(self) -> str:
        return child(self.folder, self.name)

    @property
    def looks(self) -> tuple[str, int, int]:
        """What a move leaves as it is."""
        return self.name, self.size, self.mtime_ns


@dataclass
class Differences:
    missing: dict[int, Seen] = field(default_factory=dict)  # by file, as the database has it
    changed: dict[int, Seen] = field(default_factory=dict)  # by file, as the disk has it
    unknown: list[Seen] = field(default_factory=list)
    stamps: dict[str, int | None] = field(default_factory=dict)  # listed folders' times; None if too fresh to trust
    vanished: set[str] = field(default_factory=set)  # folders
    unreadable: dict[str, str] = field(default_factory=dict)  # by path, why
    links: set[str] = field(default_factory=set)  # those that may lead to a second disk

    def __bool__(self) -> bool:
        return bool(self.missing or self.changed or self.unknown or self.stamps or self.vanished)


def compare_folders(library: Library, folders: Iterable[str] = (), *, everywhere: bool = False) -> Differences:
    """List these folders. With `everywhere`, or if a file has gone elsewhere, list all whose time has changed too."""
    folders = list(folders)
    differences = _compare_all(library, folders, everywhere=everywhere)
    while differences.links and (linked := survey_disks(library, differences.links)):
        folders += linked
        differences = _compare_all(library, folders, everywhere=everywhere)
    return differences


def _compare_all(library: Library, folders: list[str], *, everywhere: bool) -> Differences:
    away = library.disk.away()
    comparison = _Comparison(library, doubted={file.id for file in Damage(library.store.db).files()})
    comparison.visit(folders)
    comparison.visit(comparison.likely_origins())
    if everywhere or comparison.has_lost_track():
        stale = [f.path for f in library.store.folders.all() if comparison.is_stale(f.path, f.stamp)]
        comparison.visit(stale if library.store.folders.find(".") else [".", *stale])
    library.check()  # or else all that is missing is the disk
    for folder in set(library.disk.away()).difference(away):
        raise marker.away(library.disk.path(folder))
    return comparison.differences


def worth_listing(library: Library, notices: Notices) -> list[str]:
    """Leaves out the folders whose notices only echo our own moves, so that an arrival doesn't list a large folder."""
    return [
        folder
        for folder, names in notices.items()
        if names is None or not all(_is_as_filed(library, folder, name) for name in names)
    ]


def _is_as_filed(library: Library, folder: str, name: str) -> bool:
    try:
        stat = os.lstat(library.disk.path(child(folder, name)))
    except OSError:
        return False
    files = library.store.files.at(library.store.folders.find(folder), name)
    return any((file.size, file.mtime_ns, file.damage) == (stat.st_size, stat.st_mtime_ns, None) for file in files)


def edited_folders(library: Library, folders: Iterable[str]) -> set[str]:
    """Those of the folders in which a file has come, gone or changed. It looks no further."""
    comparison = _Comparison(library)
    for folder in folders:
        comparison.compare(folder)
    differences = comparison.differences
    new = [seen for seen in differences.unknown if looks_like_media(seen.name)]
    return {seen.folder for seen in (*differences.missing.values(), *differences.changed.values(), *new)}


class _Comparison:
    def __init__(self, library: Library, doubted: Container[int] = ()) -> None:
        """The `doubted` files count as changed, whatever their sizes and times."""
        self.store, self.disk, self._doubted = library.store, library.disk, doubted
        self.differences = Differences()
        self._visited = {INCOMING}

    def is_stale(self, folder: str, stamp: int | None) -> bool:
        try:
            return os.stat(self.disk.path(folder)).st_mtime_ns != stamp
        except OSError:
            return stamp != ABSENT

    def likely_origins(self) -> Iterable[str]:
        """The folders that the unknown files may have been moved from, so that a move isn't taken for a copy."""
        if self.differences.missing or not self.store.meta.get("photos"):
            return ()
        files = self.store.files
        wanted = {(companion_key(seen.name), seen.size) for seen in self.differences.unknown}
        digests = chain.from_iterable(files.digests_like(wanted, except_states=_AWAY).values())
        alike = chain.from_iterable(files.with_digests(digests).values())
        return self.store.folders.paths(file.folder for file in alike).values()

    def has_lost_track(self) -> bool:
        """Whether a file or a folder has gone from the folders visited so far, and turned up in none of them."""
        differences = self.differences
        arrived = {seen.looks for seen in differences.unknown}
        return bool(differences.vanished) or any(seen.looks not in arrived for seen in differences.missing.values())

    def visit(self, folders: Iterable[str]) -> None:
        waiting = list(folders)
        while waiting:
            if (folder := waiting.pop()) not in self._visited:
                self._visited.add(folder)
                waiting += self.compare(folder)

    def compare(self, folder: str) -> list[str]:
        """Note how the folder differs, and return the folders below it that need a visit too."""
        if self.disk.is_away(folder):
            return []
        known = self.store.folders.find(folder)
        entries = {entry.name: entry for entry in self.store.files.entries(known)} if known else {}
        try:
            listed, subfolders, stamp = self._list(folder, entries)
        except FileNotFoundError, NotADirectoryError:
            self._note_vanished(folder)
            return [below.path for below in self.store.folders.below(folder)]
        except OSError as error:  # what can't be seen isn't missing
            self.differences.unreadable[folder] = error.strerror or ""
            return []
        self.differences.stamps[folder] = stamp if abs(time.time_ns() - stamp) > _RACY_NS else None
        for name, size, mtime_ns in listed:
            if (entry := entries.pop(name, None)) is None:
                self.differences.unknown.append(Seen(folder, name, size, mtime_ns))
            elif size != entry.size or mtime_ns != entry.mtime_ns or entry.id in self._doubted:
                self.differences.changed[entry.id] = Seen(folder, name, size, mtime_ns)
        self._note_missing(folder, entries.values())
        new = [path for path in subfolders if is_indexed(path) and not self.store.folders.find(path)]
        for old in {old for path in new for old in self.store.folders.spellings(path)}.difference(subfolders):
            if parent(old) == folder:
                self._note_respelled(old)
        return new

    def _note_missing(self, folder: str, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.differences.missing[entry.id] = Seen(folder, entry.name, entry.size, entry.mtime_ns)

    def _note_vanished(self, folder: str) -> None:
        if known := self.store.folders.find(folder):
            self._note_missing(folder, self.store.files.entries(known))
            self.differences.vanished.add(folder)

    def _note_respelled(self, top: str) -> None:
        """Only its letter case has changed. On a case-blind disk the old path still opens, and shows nothing new."""
        differences, folders = self.differences, {top, *(below.path for below in self.store.folders.below(top))}
        self._visited |= folders
        differences.unknown = [seen for seen in differences.unknown if seen.folder not in folders]
        differences.changed = {file: seen for file, seen in differences.changed.items() if seen.folder not in folders}
        for folder in folders:
            differences.stamps.pop(folder, None)
            self._note_vanished(folder)

    def _list(self, folder: str, known: dict[str, Entry]) -> tuple[list[tuple[str, int, int]], list[str], int]:
        """The (name, size, time) of each file, the paths of the subfolders, and the folder's own time."""
        stamp = os.stat(self.disk.path(folder)).st_mtime_ns
        files, subfolders = [], []
        with os.scandir(self.disk.path(folder)) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    subfolders.append(child(folder, entry.name))
                elif entry.is_symlink():
                    if (path := child(folder, entry.name)) not in self.disk.second_disks and is_indexed(path):
                        self.differences.links.add(path)
                elif entry.is_file(follow_symlinks=False) and (
                    entry.name in known or not is_passed_over(entry.name, is_folder=False)
                ):
                    try:
                        stat = entry.stat(follow_symlinks=False)
                    except FileNotFoundError:
                        continue
                    files.append((entry.name, stat.st_size, stat.st_mtime_ns))
        return files, subfolders, stamp
