"""The library's folders. Paths are relative to the library, whose top is `.`."""

import unicodedata
from collections.abc import Iterable
from itertools import starmap

from msgspec import Struct

from photoevents_store.connection import Table, as_blob

ABSENT = -1  # the stamp of an event's folder that is known not to exist, because all its photos lie elsewhere

# The paths below a folder sort between "folder/" and "folder0".
_BELOW = "(path > CAST(?1 || '/' AS BLOB) AND path < CAST(?1 || '0' AS BLOB))"


class Folder(Struct, frozen=True, gc=False):
    id: int
    path: str
    stamp: int | None


def fold(path: str) -> str:
    """A name as a disk that ignores case and Unicode form sees it."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).casefold()


class Folders(Table):
    def find(self, path: str) -> int | None:
        found: int | None = self.db.value("SELECT id FROM folders WHERE path = ?", as_blob(path))
        return found

    def spellings(self, path: str) -> list[str]:
        """The known paths that a case-blind disk takes for this one."""
        return self.db.column("SELECT path FROM folders WHERE folded = ?", as_blob(fold(path)))

    def id_of(self, path: str) -> int:
        """The folder's id, which is made if need be."""
        sql = "INSERT INTO folders (path, folded) VALUES (?, ?)"
        return self.find(path) or self.db.insert(sql, as_blob(path), as_blob(fold(path)))

    def paths(self, ids: Iterable[int | None]) -> dict[int | None, str]:
        return dict(self.db.among("SELECT id, path FROM folders WHERE id IN ({})", set(ids)))

    def path(self, folder: int | None) -> str:
        return self.paths([folder])[folder]

    def all(self) -> list[Folder]:
        return list(starmap(Folder, self.db.run("SELECT id, path, stamp FROM folders ORDER BY path")))

    def below(self, path: str) -> list[Folder]:
        sql = f"SELECT id, path, stamp FROM folders WHERE {_BELOW}"
        return list(starmap(Folder, self.db.run(sql, as_blob(path))))

    def set_stamps(self, stamps: dict[str, int | None]) -> None:
        rows = [(stamp, self.id_of(path)) for path, stamp in stamps.items()]
        self.db.run_each("UPDATE folders SET stamp = ? WHERE id = ?", rows)

    def expect(self, ids: Iterable[int]) -> None:
        """These folders are about to exist."""
        self.db.among("UPDATE folders SET stamp = NULL WHERE stamp = ? AND id IN ({})", ids, ABSENT)

    def second_disks(self) -> list[str]:
        """The folders that are a link to another disk, or the place where one is mounted."""
        return self.db.column("SELECT path FROM second_disks CROSS JOIN folders ON id = folder")

    def set_second_disks(self, paths: Iterable[str]) -> None:
        self.db.run("DELETE FROM second_disks")
        self.db.run_each("INSERT INTO second_disks VALUES (?)", [(self.id_of(path),) for path in sorted(paths)])

    def has_residents(self, folder: int) -> bool:
        """Whether photos lie in it that don't follow an event."""
        return bool(self.db.value("SELECT 1 FROM photos WHERE kept_in = ? LIMIT 1", folder))
