"""What a source's folders say about its files: the albums that each is in and, in an export, its date or deletion.

A folder in a zip is spelled as if the zip were a folder. An export's album lists may lie in another of its parts,
so the parts beside this one are looked into, whether or not they are being imported.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from photoevents.exports import icloud, takeout
from photoevents.exports.trees import Trees
from photoevents.filing.marker import MARKER
from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.text import escaped, one_line

_ALBUM_JSON = re.compile(r"[^.\d]+(\(\d+\))?\.json")  # "metadata.json" in any language, but no photo's
_MOST_ALBUM_JSONS = 20
_MOST_EXPORT_FOLDERS = 12  # a part has a handful: its photos, its albums, its memories and its trash


class AlbumName(NamedTuple):
    """A folder or an album, whose name a person may have chosen."""

    source: str
    name: str


class Layout:
    """Reads each folder's notes once, so make a new one for each import."""

    def __init__(self) -> None:
        self.problems: dict[str, str] = {}  # by the path of a note that can't be read whole
        self._trees = Trees()
        self._folder_albums = cache(self._find_folder_albums)
        self._title = cache(self._find_title)
        self._sheets = cache(self._read_sheets)
        self._details = cache(self._find_details)
        self._listed_albums = cache(self._find_listed_albums)
        self._is_trash = cache(self._find_is_trash)

    def albums(self, source: str, folder: str, name: str) -> tuple[AlbumName, ...]:
        """The albums that a file is in. The source itself is none."""
        albums = self._folder_albums(source, folder)
        details = self._details(folder)
        if details and (key := _name_key(name)) in details:
            albums += self._listed_albums(os.path.dirname(folder)).get((folder, key), ())
        return albums

    def is_export(self, folder: str) -> bool:
        """Whether the folder is in an export, where a modification time is only the day of the download."""
        return _is_named_as_export(folder) or bool(self._details(folder)) or self._is_trash(folder)

    def amend(self, folder: str, name: str, facts: Facts) -> Facts:
        """The file's facts with what its export adds. Its own time of day outranks the export's."""
        details = self._details(folder)
        is_trash = self._is_trash(folder)
        if not (details or is_trash) or facts.kind in (Kind.SIDECAR, Kind.OTHER):
            return facts
        detail = details.get(_name_key(name))
        if is_trash or (detail and detail.is_deleted):
            facts = replace(facts, trashed=True)
        is_exact = facts.time_source in (TimeSource.METADATA, TimeSource.NAME) and facts.clock is not Clock.DAY
        if detail and detail.utc_seconds is not None and not is_exact:
            return replace(
                facts,
                seconds=detail.utc_seconds,
                clock=Clock.UTC,
                offset_seconds=None,
                time_source=TimeSource.SIDECAR,
                written=False,
            )
        return facts

    def is_note(self, folder: str, name: str) -> bool:
        """Whether the file is an export's list or description, which has been taken in and needs no copy."""
        if _ALBUM_JSON.fullmatch(name) and takeout.TOP in takeout.as_one_tree(folder.split("/")):
            return True
        in_icloud = any(map(icloud.is_part, folder.split("/")))
        return name.lower().endswith(".csv") and (in_icloud or name in self._sheets(folder))

    def _find_folder_albums(self, source: str, folder: str) -> tuple[AlbumName, ...]:
        if not folder.startswith(source.rstrip("/") + "/"):
            return ()
        above, name = os.path.split(folder)
        tree = takeout.as_one_tree(folder.split("/"))
        in_export = escaped("export:" + "/".join(tree))
        title = self._title(folder)
        if title is not None:
            return (AlbumName(in_export, title),) if title else ()
        if takeout.TOP in tree[-3:]:  # an album whose JSON is in a part that isn't here, or one of Google's folders
            is_googles = tree[-1] == takeout.TOP or takeout.is_photos_folder(name) or takeout.is_year_folder(name)
            return () if is_googles or self._is_trash(folder) else (AlbumName(in_export, _as_text(name)),)
        if icloud.is_part(name) or self._details(folder) or name.lower().endswith(".zip"):
            return ()
        if os.path.lexists(f"{folder}/{MARKER}"):  # the backup of a library
            return ()
        return (*self._folder_albums(source, above), AlbumName(escaped(folder), _as_text(name)))

    def _find_title(self, folder: str) -> str | None:
        """The title in the JSON of a Takeout's album, from whichever part has it."""
        for twin in self._twins(folder) if _may_hold_notes(folder, "metadata.json") else ():
            names = [name for name in self._trees.files(twin) if _ALBUM_JSON.fullmatch(name)]
            for name in sorted(names, key=len)[:_MOST_ALBUM_JSONS]:
                if (title := takeout.album_title(self._trees.read(twin, name))) is not None:
                    return title
        return None

    def _twins(self, folder: str) -> Iterator[str]:
        """The folder, and the same folder in the other parts of its Takeout."""
        yield folder
        names = folder.split("/")
        # Parts lie within each other, as in `takeout/takeout-001.zip/Takeout`, and each may have others beside it.
        depths = [depth for depth, name in enumerate(names[:-1]) if takeout.is_part(name)]
        for depth in depths:
            beside, rest = "/".join(names[:depth]), "/".join(names[depths[-1] + 1 :])
            for part in filter(takeout.is_part, self._trees.folders(beside)):
                yield from (f"{beside}/{part}/{inner}{rest}" for inner in (f"{takeout.TOP}/", ""))

    def _find_is_trash(self, folder: str) -> bool:
        *above, name = folder.split("/")
        if icloud.is_trash(name):
            return any(map(icloud.is_part, above)) or bool(self._details("/".join([*above, "Photos"])))
        return takeout.is_trash(name) and takeout.TOP in takeout.as_one_tree(above) and self._title(folder) is None

    def _read_sheets(self, folder: str) -> dict[str, icloud.Sheet]:
        """By name, the CSVs in the folder that are iCloud's."""
        sheets = {}
        for name in self._trees.files(folder):
            if name.lower().endswith(".csv") and any(sheet := icloud.read_sheet(self._trees.read(folder, name))):
                sheets[name] = sheet
                if sheet.problems:
                    self.problems[f"{folder}/{name}"] = sheet.problems[0]
        return sheets

    def _find_details(self, folder: str) -> dict[str, icloud.Detail]:
        sheets = self._sheets(folder) if _may_hold_notes(folder, "Photo Details.csv") else {}
        details = (pair for sheet in sheets.values() for pair in sheet.details.items())
        return {_name_key(name): detail for name, detail in details}

    def _find_listed_albums(self, part: str) -> dict[tuple[str, str], tuple[AlbumName, ...]]:
        """By folder and name, the albums of each file in the export that this part belongs to."""
        folders = [
            f"{top}/{name}" for top in self._parts(part) for name in self._trees.folders(top)[:_MOST_EXPORT_FOLDERS]
        ]
        places = defaultdict(list)
        for folder in folders:
            for key, detail in self._details(folder).items():
                places[key].append((folder, detail.utc_seconds or 0))
        albums: defaultdict[tuple[str, str], tuple[AlbumName, ...]] = defaultdict(tuple)
        for folder in folders:
            for name, sheet in self._sheets(folder).items():
                album = AlbumName(escaped(f"export:{folder}/{name}"), _as_text(name[: -len(".csv")]))
                for place in _listed_files([key for key in map(_name_key, sheet.album) if key in places], places):
                    albums[place] += (album,)
        return albums

    def _parts(self, part: str) -> list[str]:
        """The top folder of each part. A zip usually holds one folder of its own name."""
        beside = part
        while icloud.is_part(os.path.basename(beside)) or beside.lower().endswith(".zip"):
            beside = os.path.dirname(beside)
        tops = {part}
        for name in filter(icloud.is_part, self._trees.folders(beside)) if beside != part else ():
            inner = list(filter(icloud.is_part, self._trees.folders(f"{beside}/{name}")))
            tops.update([f"{beside}/{name}/{folder}" for folder in inner] or [f"{beside}/{name}"])
        return sorted(tops)


def _is_named_as_export(folder: str) -> bool:
    return any(takeout.is_part(name) or icloud.is_part(name) for name in folder.split("/"))


def _may_hold_notes(folder: str, usual_name: str) -> bool:
    """Spares each arrival in an inbox the listing of its folder, which may hold many thousands of files."""
    is_album = takeout.is_photos_folder(os.path.basename(os.path.dirname(folder)))
    is_likely = is_album or ".zip/" in f"{folder}/".lower() or _is_named_as_export(folder)
    return is_likely or os.path.lexists(f"{folder}/{usual_name}")


def _listed_files(keys: list[str], places: dict[str, list[tuple[str, int]]]) -> Iterator[tuple[str, str]]:
    """Cameras' numbers repeat. Of the files with a listed name, take those nearest in time to the album's others."""
    certain = sorted(times.pop() for key in keys if len(times := {time for _, time in places[key]}) == 1)
    for key in set(keys):
        times = {time for _, time in places[key]}
        if len(times) == 1 or certain:
            nearest = min(times, key=lambda time: abs(time - certain[len(certain) // 2]))
            yield from ((folder, key) for folder, time in places[key] if time == nearest)


def _as_text(name: str) -> str:
    return one_line(os.fsencode(name).decode(errors="replace"))


def _name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()
