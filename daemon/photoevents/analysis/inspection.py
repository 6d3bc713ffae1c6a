"""Reading files where they lie, without a library: their facts, companions and local times."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from photoevents.localtime import local_times
from photoevents.media.companions import Member, combine, companion_key, group
from photoevents.media.facts import Facts, Kind, Reading
from photoevents.media.housekeeping import is_passed_over
from photoevents.media.reading import read_path


class Inspected(NamedTuple):
    path: str
    taken_seconds: int | None  # the local wall clock
    offset_seconds: int | None  # as recorded, or as inferred for a time in UTC
    facts: Facts  # with the file's companions considered
    tags: tuple[str, ...] = ()
    problem: str | None = None  # why the file isn't whole
    error: str | None = None  # why it couldn't be read
    is_lead: bool = False  # true for one file of each photo, and never for a sidecar


def inspect(paths: Sequence[str]) -> Iterator[Inspected]:
    """Each file that is named, and each photo, video and sidecar under the folders, in that order.

    Companions beside a file count even if they aren't named. Offsets are borrowed only among the results.
    """
    folders = _Folders()
    results: list[Inspected] = []
    for path in paths:
        results += folders.walk(path) if os.path.isdir(path) else [folders.inspect(path)]
    for result, local in zip(results, local_times([result.facts for result in results]), strict=True):
        yield result._replace(taken_seconds=local.seconds, offset_seconds=local.offset_seconds)


class _Folders:
    """Lists each folder once and reads each file once."""

    def __init__(self) -> None:
        self._names_by_key: dict[str, dict[str, list[str]]] = {}
        self._dating_names: dict[str, tuple[str, ...]] = {}  # the folder names that may date a folder's files
        self._results: dict[tuple[str, str], Inspected] = {}

    def walk(self, top: str) -> Iterator[Inspected]:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            try:
                names, subfolders = _list(folder)
            except OSError as error:
                yield _failure(folder, error)
                continue
            as_split = os.path.dirname(os.path.join(folder, ""))  # as `inspect` gets it from a file's path
            self._names_by_key.setdefault(as_split, _by_key(names))
            self._dating_names[as_split] = _names_from(top, folder)
            results = (self.inspect(os.path.join(folder, name)) for name in names)
            yield from (result for result in results if result.error or result.facts.kind is not Kind.OTHER)
            waiting += [os.path.join(folder, name) for name in reversed(subfolders)]

    def inspect(self, path: str) -> Inspected:
        folder, name = os.path.split(path)
        if (folder, name) not in self._results:
            self._read_together(folder, {name, *self._neighbours(folder).get(companion_key(name), ())})
        result = self._results[folder, name]
        return result if result.path == path else result._replace(path=path)

    def _neighbours(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._names_by_key:
            try:
                self._names_by_key[folder] = _by_key(_list(folder or os.curdir)[0])
            except OSError:  # a file may be readable in a folder that can't be listed
                self._names_by_key[folder] = {}
        return self._names_by_key[folder]

    def _read_together(self, folder: str, names: set[str]) -> None:
        readings: dict[str, Reading] = {}
        sizes: dict[str, int] = {}
        folders = self._dating_names.get(folder) or _names_from(folder or os.curdir, folder or os.curdir)
        for name in names:
            path = os.path.join(folder, name)
            try:
                reading, sizes[name] = read_path(path, folders=folders), os.path.getsize(path)
            except OSError as error:
                self._results[folder, name] = _failure(path, error)
                continue
            if reading.facts.kind is Kind.OTHER:
                self._results[folder, name] = Inspected(path, None, None, reading.facts)
            else:
                readings[name] = reading
        members = [Member(name, reading.facts, 0, sizes[name]) for name, reading in readings.items()]
        for photo in group(members) if len(members) > 1 else [[member] for member in members]:
            tags = tuple(dict.fromkeys(tag for member in photo for tag in readings[member.name].tags))
            for member, facts in zip(photo, combine(photo), strict=True):
                self._results[folder, member.name] = Inspected(
                    path=os.path.join(folder, member.name),
                    taken_seconds=facts.seconds,
                    offset_seconds=facts.offset_seconds,
                    facts=facts,
                    tags=tags,
                    problem=readings[member.name].problem,
                    is_lead=member is photo[0] and facts.kind is not Kind.SIDECAR,
                )


def _names_from(top: str, folder: str) -> tuple[str, ...]:
    """The folders' names from `top`'s own down to `folder`'s."""
    return tuple(os.path.relpath(folder, os.path.dirname(os.path.abspath(top))).split(os.sep))


def _list(folder: str) -> tuple[list[str], list[str]]:
    """The names of its regular files and of its folders, sorted, without links or housekeeping."""
    files, folders = [], []
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and not is_passed_over(entry.name, is_folder=True):
                folders.append(entry.name)
            elif entry.is_file(follow_symlinks=False) and not is_passed_over(entry.name, is_folder=False):
                files.append(entry.name)
    return sorted(files), sorted(folders)


def _by_key(names: list[str]) -> dict[str, list[str]]:
    by_key: dict[str, list[str]] = {}
    for name in names:
        by_key.setdefault(companion_key(name), []).append(name)
    return by_key


def _failure(path: str, error: OSError) -> Inspected:
    return Inspected(path, None, None, Facts(Kind.OTHER), error=error.strerror or str(error))
