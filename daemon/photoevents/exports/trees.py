"""Listing folders and reading small files alike on disk and in zips. What can't be read is empty."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from photoevents.errors import BadInput
from photoevents.exports.archives import ZipEntry, is_archive, list_members, open_member
from photoevents.media.byte_reader import MIB, open_regular

MOST_BYTES = 32 * MIB  # a list of 200,000 photos
_NOTES = (".json", ".csv")


class _Listing(NamedTuple):
    files: dict[str, ZipEntry | None]
    folders: set[str]


class Trees:
    """Each folder and zip is listed once. Of the files, only JSON and CSV are kept in mind."""

    def __init__(self) -> None:
        self._listing = cache(self._list)
        self._archive = cache(_list_archive)

    def files(self, folder: str) -> list[str]:
        """The names of the folder's JSON and CSV files."""
        return sorted(self._listing(folder).files)

    def folders(self, folder: str) -> list[str]:
        """Zips count as folders."""
        return sorted(self._listing(folder).folders)

    def read(self, folder: str, name: str) -> bytes:
        """The content of one of `files(folder)`, up to `MOST_BYTES`."""
        member = self._listing(folder).files[name]
        with suppress(OSError), open_member(member) if member else open_regular(f"{folder}/{name}") as file:
            return file.read(MOST_BYTES)
        return b""

    def _list(self, folder: str) -> _Listing:
        listing = _Listing({}, set())
        try:
            with os.scandir(folder or "/") as entries:
                for entry in entries:
                    if entry.name.lower().endswith(_NOTES):
                        listing.files[entry.name] = None
                    elif entry.is_dir(follow_symlinks=False) or entry.name.lower().endswith(".zip"):
                        listing.folders.add(entry.name)
        except NotADirectoryError:
            archive = folder
            while not os.path.lexists(archive):
                archive = os.path.dirname(archive)
            return self._archive(archive).get(folder, listing)
        except OSError:
            pass
        return listing


def _list_archive(archive: str) -> dict[str, _Listing]:
    listings: defaultdict[str, _Listing] = defaultdict(lambda: _Listing({}, set()))
    with suppress(BadInput):
        for member in list_members(archive) if is_archive(archive) else ():
            folder, name = os.path.split(f"{archive}/{member.name}")
            if name.lower().endswith(_NOTES):
                listings[folder].files[name] = member
            while folder != archive:
                folder, name = os.path.split(folder)
                listings[folder].folders.add(name)
    return listings
