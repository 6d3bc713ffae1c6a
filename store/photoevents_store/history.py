"""The imports and corrections that can be undone, and what each correction replaced."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from photoevents_store.connection import Table, as_blob
from photoevents_store.events import Hold, NamedBy
from photoevents_store.photos import Kept, Pin
from photoevents_store.rows import Rows

DEPTH = 100  # how many arrivals can be undone, and how many other actions
ARRIVAL = "arrival"  # the kind of an import that nobody asked for just then


class Action(Struct, frozen=True, gc=False):
    id: int
    kind: str
    at: float


class FormerPhoto(Struct, frozen=True, gc=False):
    id: int
    event: int | None
    pin: Pin
    kept: Kept
    kept_in: str | None
    shift_seconds: int
    suffix: str
    clock_is_right: bool


class FormerFile(Struct, frozen=True, gc=False):
    """A file that was renamed after a clash, or that lay apart from its photo."""

    id: int
    kept: Kept
    folder: str
    name: str


class FormerEvent(Struct, frozen=True, gc=False):
    id: int
    name: str | None
    is_small: bool
    hold: Hold
    folder: str | None  # none for an event that the correction made
    folder_id: int | None
    named_by: NamedBy


class Leftover(Struct, frozen=True, gc=False):
    """A note or a subfolder that went from one event's folder to another's, where it was `given` a name."""

    giver: int
    heir: int
    name: str
    given: str


# Folders are remembered by path, because a correction may rename or remove them.
_KEEP_PHOTO = """INSERT OR IGNORE INTO former_photos VALUES ({action}, old.id, old.event, old.pin, old.kept,
    (SELECT path FROM folders WHERE id = old.kept_in), old.shift_seconds, old.suffix,
    old.clock_is_right)"""
_KEEP_FILE = """INSERT OR IGNORE INTO former_files VALUES ({action}, old.id, old.kept,
    (SELECT path FROM folders WHERE id = old.folder), old.name)"""
_KEEP_EVENT = """INSERT OR IGNORE INTO former_events VALUES ({action}, old.id, old.name, old.is_small, old.hold,
    (SELECT path FROM folders WHERE id = old.folder), old.folder, old.named_by)"""
_KEEP_FOLDER = """INSERT OR IGNORE INTO former_events
    SELECT {action}, id, name, is_small, hold, old.path, old.id, named_by FROM events WHERE folder = old.id"""
_TRIGGERS = {
    "keep_photo": ("UPDATE OF event, pin, kept, kept_in, shift_seconds, suffix, clock_is_right ON photos", _KEEP_PHOTO),
    "keep_file": ("UPDATE OF kept, name ON files WHEN new.kept != old.kept OR new.name != old.name", _KEEP_FILE),
    "keep_event": ("UPDATE ON events", _KEEP_EVENT),
    "keep_gone_event": ("DELETE ON events", _KEEP_EVENT),
    "keep_folder": ("UPDATE OF path ON folders", _KEEP_FOLDER),
}
_NEWEST = f"WHERE (kind = '{ARRIVAL}') = ? ORDER BY id DESC"


class History(Table):
    def next_id(self) -> int:
        return self.db.next_id("actions")

    def begin(self, kind: str, at: float) -> int:
        action = self.db.insert("INSERT INTO actions (kind, at) VALUES (?, ?)", kind, at)
        for old in self.db.column(f"SELECT id FROM actions {_NEWEST} LIMIT -1 OFFSET ?", kind == ARRIVAL, DEPTH):
            self.drop(old)
        return action

    def extend(self, action: int, at: float) -> None:
        self.db.run("UPDATE actions SET at = ? WHERE id = ?", at, action)

    def last(self) -> Action | None:
        rows = self.db.rows("SELECT id, kind, at FROM actions ORDER BY id DESC LIMIT 1")
        return Action(*rows[0]) if rows else None

    def undoable(self, *, arrival: bool = False) -> Action | None:
        """The last import or correction that the user asked for, or else the last arrival."""
        rows = self.db.rows(f"SELECT id, kind, at FROM actions {_NEWEST} LIMIT 1", arrival)
        return Action(*rows[0]) if rows else None

    def file_count(self, action: int) -> int:
        """How many files of the library the action has brought."""
        return int(self.db.value("SELECT count(*) FROM files WHERE action = ? AND state = 0", action))

    def clear(self) -> None:
        for action in self.db.column("SELECT id FROM actions"):
            self.drop(action)

    def drop(self, action: int) -> None:
        for table in ("former_photos", "former_files", "former_events", "former_leftovers", "spared"):
            self.db.run(f"DELETE FROM {table} WHERE action = ?", action)
        self.db.run("DELETE FROM actions WHERE id = ?", action)

    @contextmanager
    def recording(self, action: int) -> Iterator[None]:
        """Keep the first state of every photo, file and event that changes. Use it inside a transaction."""
        for name, (when, keep) in _TRIGGERS.items():
            self.db.run(f"CREATE TEMP TRIGGER {name} BEFORE {when} BEGIN {keep.format(action=action)}; END")
        yield  # after an error, the rollback removes the triggers
        for name in _TRIGGERS:
            self.db.run(f"DROP TRIGGER {name}")

    def former_photos(self, action: int) -> list[FormerPhoto]:
        return Rows("former_photos", FormerPhoto).select(self.db, "WHERE action = ?", action)

    def former_files(self, action: int) -> list[FormerFile]:
        return Rows("former_files", FormerFile).select(self.db, "WHERE action = ?", action)

    def former_events(self, action: int) -> list[FormerEvent]:
        return Rows("former_events", FormerEvent).select(self.db, "WHERE action = ?", action)

    def add_leftovers(self, action: int, leftovers: Iterable[Leftover]) -> None:
        rows = ((action, each.giver, each.heir, as_blob(each.name), as_blob(each.given)) for each in leftovers)
        self.db.run_each("INSERT INTO former_leftovers VALUES (?, ?, ?, ?, ?)", rows)

    def leftovers(self, action: int) -> list[Leftover]:
        return Rows("former_leftovers", Leftover).select(self.db, "WHERE action = ?", action)

    def spare(self, *, photos: Iterable[int] = (), files: Iterable[int] = (), events: Iterable[int] = ()) -> None:
        """Keep undo away from what the user has since arranged by hand."""
        for subject, ids in {"photos": list(photos), "files": list(files), "events": list(events)}.items():
            self.db.among(
                f"INSERT INTO spared SELECT action, ?, id FROM former_{subject} WHERE id IN ({{}})", ids, subject
            )
            self.db.among(f"DELETE FROM former_{subject} WHERE id IN ({{}})", ids)

    def spared(self, action: int, subject: str) -> list[int]:
        """The `photos`, `files` or `events` that the action changed, and that undo will leave as they are."""
        return self.db.column("SELECT id FROM spared WHERE action = ? AND subject = ?", action, subject)
