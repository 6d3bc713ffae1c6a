"""Each file that the library holds or once held, with its checksum and what it says about itself."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import starmap

from msgspec import Struct

from photoevents_store.connection import Table, as_blob
from photoevents_store.photos import Kept
from photoevents_store.rows import PathName, Rows

NEVER_PLACED = -1  # the size of a file whose copy vanished on its way to its folder


class State(IntEnum):
    PRESENT = 0
    DELETED = 1  # by the user; only `import --again` brings it back
    UNDONE = 2  # watched inboxes skip it, and `import` takes it again
    LOST = 3  # its copy vanished before it was filed, so any source may bring it again
    REPLACED = 4  # a newer save has taken its name, and it lies among the files that were set aside


class File(Struct, frozen=True, gc=False):
    digest: bytes
    picture_digest: bytes | None = None  # of its picture without the metadata, where that is known
    id: int = 0
    photo: int | None = None  # none for a spare copy that the user keeps in the library
    state: State = State.PRESENT
    folder: int | None = None  # none only if it isn't present, and its last folder has gone too
    name: PathName = "?"
    kept: Kept = Kept.NO  # why it lies apart from the rest of its photo
    size: int = 0
    mtime_ns: int = 0
    original_name: PathName = "?"
    given_name: PathName | None = None  # the name that we gave it, unless that is its original name
    companion_key: PathName = "?"
    origin: int = 0  # the folder that it came from; below zero for the library's own
    action: int | None = None  # the import that brought it
    replaced_in: int | None = None  # the import that brought its newer save
    is_copy: bool = False  # a smaller or recompressed copy of another file of its photo
    damage: str | None = None  # what is known to be wrong with its bytes
    kind: int = 0  # this and the rest are what it says about itself, in values that the daemon defines
    seconds: int | None = None
    clock: int = 0
    offset_seconds: int | None = None
    time_source: str = "none"
    lat: float | None = None
    lon: float | None = None
    camera: str | None = None
    written: bool = False
    milliseconds: int | None = None
    duration_seconds: int | None = None
    width: int | None = None
    height: int | None = None
    genre: int = 0
    edited: bool = False
    trashed: bool = False
    earlier_seconds: tuple[int, ...] = ()


class Entry(Struct, frozen=True, gc=False):
    """A present file, as a folder's listing should show it."""

    id: int
    name: str
    size: int
    mtime_ns: int


FILES = Rows("files", File)


class Files(Table):
    def next_id(self) -> int:
        return self.db.next_id("files")

    def get(self, ids: Iterable[int | None]) -> list[File]:
        return FILES.among(self.db, "id IN ({})", ids)

    def by_id(self, ids: Iterable[int | None]) -> dict[int | None, File]:
        return {file.id: file for file in self.get(set(ids))}

    def in_states(self, ids: Iterable[int | None], states: Iterable[int]) -> set[int]:
        """Those of the files that are in one of these states."""
        sql = f"SELECT id FROM files WHERE state IN ({_listed(states)}) AND id IN ({{}})"
        return {file for (file,) in self.db.among(sql, ids)}

    def of_photos(self, photos: Iterable[int | None]) -> list[File]:
        return FILES.among(self.db, "photo IN ({})", photos)

    def present_by_photo(self, photos: Iterable[int | None]) -> defaultdict[int | None, list[File]]:
        files: defaultdict[int | None, list[File]] = defaultdict(list)
        for file in FILES.among(self.db, "photo IN ({}) AND state = 0", photos):
            files[file.photo].append(file)
        return files

    def at(self, folder: int | None, name: str) -> list[File]:
        """The present file of that name, if there is one."""
        clauses = "WHERE folder = ?1 AND lower(name) = lower(?2) AND name = ?2 AND state = 0"
        return FILES.select(self.db, clauses, folder, as_blob(name))

    def of_action(self, action: int) -> list[File]:
        return FILES.among(self.db, "action IN ({}) AND state = 0", [action])

    def photos_with_key(self, key: str, first: int, last: int) -> list[int]:
        """The photos that have a present file of that companion key, dated between two times."""
        sql = """SELECT photo FROM files
            WHERE companion_key = ? AND seconds BETWEEN ? AND ? AND state = 0 AND photo IS NOT NULL"""
        return self.db.column(sql, as_blob(key), first, last)

    def digests_like(
        self, files: Iterable[tuple[str, int]], *, except_states: Iterable[int]
    ) -> dict[tuple[str, int], list[bytes]]:
        """By companion key and size, the digests that such a file probably has if it is a duplicate."""
        sql = f"""SELECT companion_key, size, digest FROM {{}} given CROSS JOIN files
            WHERE companion_key = given.column1 AND size = given.column2 AND state NOT IN ({_listed(except_states)})"""
        found: dict[tuple[str, int], list[bytes]] = {}
        for key, size, digest in self.db.run_many(sql, ((as_blob(key), size) for key, size in set(files)), 2):
            found.setdefault((key, size), []).append(digest)
        return found

    def in_folders(self, folders: Iterable[int | None]) -> list[File]:
        """With the files that were last seen there."""
        return FILES.among(self.db, "folder IN ({})", folders)

    def with_digests(self, digests: Iterable[bytes]) -> dict[bytes, list[File]]:
        """The files that have each digest, or had it before an edit."""
        wanted = list(map(bytearray, set(digests)))  # which bind faster
        found: dict[bytes, list[File]] = {}
        for file in FILES.among(self.db, "digest IN ({})", wanted):
            found.setdefault(file.digest, []).append(file)
        sql = f"""SELECT earlier.digest, {FILES.columns} FROM earlier_digests earlier
            JOIN files ON files.id = file WHERE earlier.digest IN ({{}})"""
        for digest, *row in self.db.among(sql, wanted):
            found.setdefault(digest, []).append(File(*row))
        return found

    def entries(self, folder: int | None) -> list[Entry]:
        sql = "SELECT id, name, size, mtime_ns FROM files WHERE folder = ? AND state = 0"
        return list(starmap(Entry, self.db.run(sql, folder)))

    def names_in(self, folder: int | None) -> list[str]:
        return self.db.column("SELECT name FROM files WHERE folder = ? AND state = 0", folder)

    def any_in(self, folder: int | None) -> bool:
        return bool(self.db.value("SELECT 1 FROM files WHERE folder = ? AND state = 0 LIMIT 1", folder))

    def present_count(self) -> int:
        return int(self.db.value("SELECT count(*) FROM files WHERE state = 0"))

    def present(self) -> Iterator[tuple[str, File]]:
        """Every present file with its folder's path, folder by folder."""
        sql = f"""SELECT path, {FILES.columns} FROM folders CROSS JOIN files ON folder = folders.id
            WHERE state = 0 ORDER BY path"""
        return ((path, File(*row)) for path, *row in self.db.run(sql))


def _listed(states: Iterable[int]) -> str:
    return ", ".join(f"{state:d}" for state in states)
