"""What became of each file in an inbox or on a card, and when its copy was checked, so that neither is read again."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

from msgspec import Struct

from photoevents_store.connection import Table, as_blob
from photoevents_store.rows import PathName, Rows


class Verdict(IntEnum):
    KNOWN = 0  # its content is that of `file`
    IGNORED = 1  # it holds no pictures or sound
    INCOMPLETE = 2
    ORPHAN = 3  # a sidecar without its photo
    FAILED = 4  # worth trying again even if it hasn't changed
    UNKNOWN = 5  # it can't be filed, and may hold pictures or sound


class Removal(IntEnum):
    NO = 0
    DUE = 1  # once the journal is empty
    REFUSED = 2


class SourceFile(Struct, frozen=True, gc=False):
    origin: int  # its folder
    companion_key: PathName
    name: PathName
    signature: bytes  # changes whenever the file does
    verdict: Verdict
    file: int | None = None  # with any verdict but KNOWN, the one that its path was filed as before
    digest: bytes | None = None
    reason: str | None = None  # why it is held back
    removal: Removal = Removal.NO


_SOURCES = Rows("sources", SourceFile)
_WITH_FOLDER = f"SELECT path, {_SOURCES.columns} FROM sources JOIN origins ON origins.id = origin"


class Sources(Table):
    def find_origin(self, path: str) -> int | None:
        found: int | None = self.db.value("SELECT id FROM origins WHERE path = ?", as_blob(path))
        return found

    def has_origins_in(self, path: str) -> bool:
        sql = """SELECT 1 FROM origins JOIN sources ON origin = id
            WHERE path = ? OR (path > ? AND path < ?) LIMIT 1"""
        return bool(self.db.value(sql, *map(as_blob, (path, f"{path}/", f"{path}0"))))

    def without_copies(self, path: str) -> set[str]:
        """The paths below one that were filed, and whose copies have since left the library or changed there."""
        sql = """SELECT path, sources.name FROM origins CROSS JOIN sources ON sources.origin = origins.id
            CROSS JOIN files ON files.id = file
            WHERE (path = ? OR (path > ? AND path < ?)) AND verdict = 0
            AND (state != 0 OR files.digest != sources.digest OR damage != '')"""
        return {f"{folder}/{name}" for folder, name in self.db.rows(sql, *map(as_blob, (path, f"{path}/", f"{path}0")))}

    def origins_in(self, path: str, *, ending: str) -> dict[int, str]:
        """By id, the folders below a path whose own paths end so."""
        sql = "SELECT id, path FROM origins WHERE path > ? AND path < ? AND substr(path, ?) = ?"
        end = as_blob(ending)
        return dict(self.db.rows(sql, as_blob(f"{path}/"), as_blob(f"{path}0"), -len(end), end))

    def has_file(self, folder: str, name: str) -> bool:
        """Whether a file of that name has been read there."""
        sql = "SELECT 1 FROM sources WHERE origin = ? AND name = ?"
        return bool(self.db.value(sql, self.find_origin(folder), as_blob(name)))

    def origin_id(self, path: str) -> int:
        """The folder's id, which is made if need be."""
        return self.find_origin(path) or self.db.insert("INSERT INTO origins (path) VALUES (?)", as_blob(path))

    def with_keys(self, origin: int | None, keys: Iterable[str]) -> list[SourceFile]:
        return _SOURCES.among(self.db, "origin = ? AND companion_key IN ({})", map(as_blob, keys), origin)

    def save(self, sources: Iterable[SourceFile]) -> None:
        _SOURCES.insert(self.db, sources, verb="INSERT OR REPLACE")

    def forget(self, sources: Iterable[SourceFile]) -> None:
        self.db.run_each(
            "DELETE FROM sources WHERE origin = ? AND companion_key = ? AND name = ?",
            ((s.origin, as_blob(s.companion_key), as_blob(s.name)) for s in sources),
        )

    def held(self, limit: int = -1) -> list[tuple[str, SourceFile]]:
        """The held-back files, each with its folder."""
        return _located(self.db.rows(f"{_WITH_FOLDER} WHERE reason IS NOT NULL LIMIT ?", limit))

    def held_count(self) -> int:
        return int(self.db.value("SELECT count(*) FROM sources WHERE reason IS NOT NULL"))

    def due_for_removal(self) -> list[tuple[str, SourceFile]]:
        return _located(self.db.rows(f"{_WITH_FOLDER} WHERE removal = 1"))

    def call_off_removals(self, files: Iterable[int] | None = None) -> None:
        """Keep the sources of these files, or all sources, that were due for removal."""
        sql = "UPDATE sources SET removal = 0 WHERE removal = 1"
        if files is None:
            self.db.run(sql)
        else:
            self.db.among(sql + " AND file IN ({})", files)

    def hold_back(self, reasons: Mapping[int, str]) -> None:
        """Have the sources of these files read again, and until then shown with a reason."""
        sql = f"UPDATE sources SET verdict = {Verdict.FAILED:d}, reason = ?2 WHERE file = ?1 AND signature != x''"
        self.db.run_each(sql, reasons.items())

    def note_checked(self, files: Iterable[int], at_ns: int) -> None:
        """These files of the library were whole at that time."""
        self.db.among("INSERT OR REPLACE INTO checks SELECT id, ? FROM files WHERE id IN ({})", files, at_ns)

    def note_each_checked(self, times_ns: Mapping[int, int]) -> None:
        """The same, with a time for each."""
        self.db.run_each("INSERT OR REPLACE INTO checks VALUES (?, ?)", times_ns.items())

    def checked_times(self, files: Iterable[int | None]) -> dict[int, int]:
        """By file, the last time at which it is known to have been whole."""
        return dict(self.db.among("SELECT file, at_ns FROM checks WHERE file IN ({})", files))

    def of_files(self, files: Iterable[int]) -> list[tuple[str, SourceFile]]:
        return _located(self.db.among(_WITH_FOLDER + " WHERE file IN ({})", files))


def _located(rows: list[tuple[Any, ...]]) -> list[tuple[str, SourceFile]]:
    return [(folder, SourceFile(*row)) for folder, *row in rows]
