"""What became of each file in an inbox or on a card, so that an unchanged one is never read again."""

from collections.abc import Iterable
from enum import IntEnum
from os import fsencode
from typing import NamedTuple

from photoevents_store.connection import Table
from photoevents_store.rows import PathName, Rows


class Verdict(IntEnum):
    KNOWN = 0  # its content is that of `file`
    IGNORED = 1  # no photo, video or sidecar
    INCOMPLETE = 2
    ORPHAN = 3  # a sidecar without its photo
    FAILED = 4  # worth trying again even if it hasn't changed


class Removal(IntEnum):
    NO = 0
    DUE = 1  # once the journal is empty
    REFUSED = 2


class SourceFile(NamedTuple):
    origin: int  # its folder
    companion_key: PathName
    name: PathName
    signature: bytes  # changes whenever the file does
    verdict: Verdict
    file: int | None = None
    digest: bytes | None = None
    reason: str | None = None  # why it is held back
    removal: Removal = Removal.NO


_SOURCES = Rows("sources", SourceFile)
_WITH_FOLDER = f"SELECT path, {_SOURCES.columns} FROM sources JOIN origins ON origins.id = origin"


class Sources(Table):
    def find_origin(self, path: str) -> int | None:
        found: int | None = self.db.value("SELECT id FROM origins WHERE path = ?", fsencode(path))
        return found

    def has_origins_in(self, path: str) -> bool:
        sql = "SELECT 1 FROM origins WHERE path = ? OR (path > ? AND path < ?) LIMIT 1"
        return bool(self.db.value(sql, *map(fsencode, (path, f"{path}/", f"{path}0"))))

    def origin_id(self, path: str) -> int:
        """The folder's id, which is made if need be."""
        return self.find_origin(path) or self.db.insert("INSERT INTO origins (path) VALUES (?)", fsencode(path))

    def with_keys(self, origin: int | None, keys: Iterable[str]) -> list[SourceFile]:
        return _SOURCES.among(self.db, "origin = ? AND companion_key IN ({})", map(fsencode, keys), origin)

    def save(self, sources: Iterable[SourceFile]) -> None:
        _SOURCES.insert(self.db, sources, verb="INSERT OR REPLACE")

    def forget(self, sources: Iterable[SourceFile]) -> None:
        self.db.run_each(
            "DELETE FROM sources WHERE origin = ? AND companion_key = ? AND name = ?",
            ((s.origin, fsencode(s.companion_key), fsencode(s.name)) for s in sources),
        )

    def held(self, limit: int = -1) -> list[tuple[str, SourceFile]]:
        """The held-back files, each with its folder."""
        return _located(self.db.rows(f"{_WITH_FOLDER} WHERE reason IS NOT NULL LIMIT ?", limit))

    def held_count(self) -> int:
        return int(self.db.value("SELECT count(*) FROM sources WHERE reason IS NOT NULL"))

    def due_for_removal(self) -> list[tuple[str, SourceFile]]:
        return _located(self.db.rows(f"{_WITH_FOLDER} WHERE removal = 1"))

    def of_files(self, files: Iterable[int]) -> list[tuple[str, SourceFile]]:
        return _located(self.db.among(_WITH_FOLDER + " WHERE file IN ({})", files))


def _located(rows: list[tuple[str, ...]]) -> list[tuple[str, SourceFile]]:
    return [(folder, SourceFile._make(row)) for folder, *row in rows]
