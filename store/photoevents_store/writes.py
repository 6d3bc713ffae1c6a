"""Every statement that changes a file, photo or event row. Only the daemon's catalog may import this."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec import Struct

from photoevents_store.connection import Connection, as_blob
from photoevents_store.events import EVENTS, Event, Hold
from photoevents_store.files import FILES
from photoevents_store.folders import ABSENT, Folders, fold
from photoevents_store.photos import PHOTOS, Pin
from photoevents_store.rows import Rows
from photoevents_store.timeline import GAP_COLUMNS


class TableWrites[Row: Struct]:
    """The plain writes of one table; see `Rows`."""

    def __init__(self, db: Connection, rows: Rows[Row]) -> None:
        self._db, self._rows = db, rows

    def add(self, rows: Iterable[Row]) -> None:
        self._rows.insert(self._db, rows)

    def save(self, rows: Iterable[Row], *names: str) -> None:
        self._rows.save(self._db, rows, names)

    def update(self, ids: Iterable[int], **fields: Any) -> None:
        self._rows.update(self._db, ids, fields)


class Writes:
    def __init__(self, db: Connection) -> None:
        self._db = db
        self.files, self.photos, self.events = TableWrites(db, FILES), TableWrites(db, PHOTOS), TableWrites(db, EVENTS)

    def create_event(self, wanted_id: int | None) -> int:
        """Ids are never reused, except to bring back the same event."""
        event = Event(id=wanted_id or self._db.next_id("events"))
        self.events.add([event])
        return event.id

    def delete_events(self, ids: Iterable[int]) -> None:
        self._db.among("DELETE FROM events WHERE id IN ({})", ids)

    def settle_events(self, ids: Collection[int]) -> None:
        self._db.among("UPDATE photos SET pin = ? WHERE pin = ? AND event IN ({})", ids, Pin.SETTLED, Pin.NONE)
        self._db.among("UPDATE events SET hold = max(hold, ?), settle_at = NULL WHERE id IN ({})", ids, Hold.SETTLED)

    def place_files(self, places: Iterable[tuple[int, int, str]]) -> None:
        """Record the (file, folder, name) of each."""
        rows = ((folder, as_blob(name), file) for file, folder, name in places)
        self._db.update_each("files", ("folder", "name"), rows)

    def add_earlier_digests(self, file: int, digests: Iterable[bytes]) -> None:
        self._db.run_each("INSERT OR IGNORE INTO earlier_digests VALUES (?, ?)", ((d, file) for d in digests))

    def set_gaps(self, gaps: Iterable[Sequence[int]]) -> None:
        """Record the values of `GAP_COLUMNS`, and then the photo, of each."""
        self._db.update_each("photos", GAP_COLUMNS, gaps)

    def rename_folder(self, folder: int, path: str) -> None:
        """What referred to a folder already at that path now refers to this one."""
        if (other := Folders(self._db).find(path)) not in (None, folder):
            self._replace_folder(other, folder)
        sql = "UPDATE folders SET path = ?, folded = ? WHERE id = ?"
        self._db.run(sql, as_blob(path), as_blob(fold(path)), folder)

    def drop_folders(self, ids: Collection[int]) -> None:
        """These folders don't exist. Forget those in which nothing belongs."""
        self._db.among("UPDATE folders SET stamp = ? WHERE id IN ({})", ids, ABSENT)
        sql = """SELECT id FROM folders WHERE id IN ({})
            AND NOT EXISTS (SELECT 1 FROM files WHERE folder = folders.id AND state = 0)
            AND NOT EXISTS (SELECT 1 FROM events WHERE folder = folders.id)"""
        for (folder,) in self._db.among(sql, ids):
            self._replace_folder(folder, None)

    def _replace_folder(self, old: int | None, new: int | None) -> None:
        for table, column in (("files", "folder"), ("events", "folder"), ("events", "lies_in"), ("photos", "kept_in")):
            self._db.run(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", new, old)
        self._db.run("DELETE FROM folders WHERE id = ?", old)
