"""Events, and the folder that each is filed in."""

from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct

from photoevents_store.connection import Table, as_blob
from photoevents_store.folders import fold
from photoevents_store.photos import DETECTED, DRAWING, Pin
from photoevents_store.rows import Rows
from photoevents_store.timeline import EARLIEST, LATEST


class Hold(IntEnum):
    """What may change an event's folder."""

    FOLLOWS = 0  # anything: the folder follows the event's dates and name
    SETTLED = 1  # a correction, or `refile`
    BY_HAND = 2  # only a new name: the user chose this folder


class NamedBy(IntEnum):
    """Whose word an event's name is, most trusted first."""

    PERSON = 0
    FOLDER = 1  # or an album
    CALENDAR = 2


class Event(Struct, frozen=True, gc=False):
    id: int
    start: int = 0
    finish: int = 0
    count: int = 0
    name: str | None = None
    named_by: NamedBy = NamedBy.PERSON
    place: str | None = None
    is_small: bool = False  # it shares its month's folder
    hold: Hold = Hold.FOLLOWS
    folder: int | None = None  # none only until the transaction that made it has planned its moves
    wanted: str | None = None  # the folder that the template gives, which other events may want too
    lies_in: int | None = None  # the folder to show, when all its photos are kept elsewhere
    settle_at: float | None = None
    reason: str | None = None  # why it begins where it does
    parts: str = "[]"  # its days or stops, as JSON

    @property
    def shown_folder(self) -> int | None:
        return self.lies_in or self.folder

    @property
    def has_users_folder(self) -> bool:
        """Whether it lies in a folder of its own that the user chose."""
        return self.hold == Hold.BY_HAND and not self.is_small


_LONG_SECONDS = 31 * 86400
EVENTS = Rows("events", Event)


class Events(Table):
    def get(self, ids: Iterable[int | None]) -> list[Event]:
        return EVENTS.among(self.db, "id IN ({})", ids)

    def wanting(self, folders: Iterable[str]) -> list[Event]:
        return EVENTS.among(self.db, "wanted IN ({})", folders)

    def in_folders(self, folders: Iterable[int | None]) -> list[Event]:
        return EVENTS.among(self.db, "folder IN ({})", folders)

    def lying_in(self, folders: Iterable[int | None]) -> list[Event]:
        return EVENTS.among(self.db, "lies_in IN ({})", folders)

    def at_path(self, path: str) -> list[Event]:
        """The events whose folder has this path, in any letter case."""
        return EVENTS.select(self.db, "JOIN folders ON folders.id = folder WHERE folded = ?", as_blob(fold(path)))

    def page(
        self,
        first: int = EARLIEST,
        last: int = LATEST,
        *,
        after: tuple[int, int] = (EARLIEST, 0),
        limit: int = -1,
    ) -> list[Event]:
        """The events that touch a range of times, oldest first, after a (start, id)."""
        # No event starts earlier than the longest one would, so the index can skip to there.
        condition = """WHERE start BETWEEN max(?1 - (SELECT max(finish - start) FROM events), ?3) AND ?2
            AND finish >= ?1 AND (start > ?3 OR id > ?4) ORDER BY start, id LIMIT ?5"""
        return EVENTS.select(self.db, condition, first, last, *after, limit)

    def touching(self, first: int, last: int) -> list[Event]:
        """As `page`, in no order, at a cost that a few very long events can't raise."""
        short = EVENTS.select(
            self.db, "WHERE start BETWEEN ?1 - ?3 AND ?2 AND finish >= ?1", first, last, _LONG_SECONDS
        )
        condition = "INDEXED BY events_by_length WHERE finish - start > ?3 AND start < ?1 - ?3 AND finish >= ?2"
        return short + EVENTS.select(self.db, condition, first, first, _LONG_SECONDS)

    def newest(self) -> list[Event]:
        return EVENTS.select(self.db, "ORDER BY start DESC, id DESC LIMIT 1")

    def following(self) -> list[int]:
        """The events whose folders still follow their names."""
        return self.db.column("SELECT id FROM events WHERE hold = 0")

    def anchored(self, ids: Iterable[int]) -> set[int]:
        """Those of the events that pinned photos of their own time hold together."""
        sql = f"""SELECT id FROM events WHERE id IN ({{}})
            AND EXISTS (SELECT 1 FROM photos WHERE event = events.id AND {DRAWING})"""
        return {event for (event,) in self.db.among(sql, ids)}

    def pinned_count(self, event: int) -> int:
        """How many photos on the tracks hold the event together."""
        return int(self.db.value(f"SELECT count(*) FROM photos WHERE event = ? AND {DRAWING} AND {DETECTED}", event))

    def is_shaped_by_user(self, event: int) -> bool:
        return bool(self.db.value("SELECT 1 FROM photos WHERE event = ? AND pin > ? LIMIT 1", event, Pin.SETTLED))

    def has_indexed_files(self, event: int | None) -> bool:
        """Whether its folder holds files that we found there, rather than filed."""
        sql = """SELECT 1 FROM photos CROSS JOIN files ON photo = photos.id
            WHERE event = ? AND NOT photos.kept AND origin < 0 AND state = 0 AND files.digest = photos.digest LIMIT 1"""
        return bool(self.db.value(sql, event))

    def inconsistent(self) -> int:
        """How many events have a wrong count, and how many dated photos have no event."""
        sql = f"""SELECT (SELECT count(*) FROM events
                WHERE count != (SELECT count(*) FROM photos WHERE event = events.id AND present = 1))
            + (SELECT count(*) FROM photos
                WHERE taken IS NOT NULL AND {DETECTED} AND ifnull(event, 0) NOT IN (SELECT id FROM events))"""
        return int(self.db.value(sql))

    def enclosing(self, owner: int, first: int, last: int, *, within: int) -> int | None:
        """The event of the owner's pinned photos just before and after a range, if both are its and close enough."""
        sql = f"""SELECT event, taken FROM photos INDEXED BY anchors
            WHERE owner = ? AND {DRAWING} AND {DETECTED} AND taken BETWEEN ? AND ? ORDER BY taken {{}} LIMIT 1"""
        for event, before in self.db.rows(sql.format("DESC"), owner, last - within, first):
            for following, _ in self.db.rows(sql.format("ASC"), owner, last, before + within):
                return int(event) if following == event else None
        return None

    def due_to_settle(self, now: float) -> list[int]:
        return self.db.column("SELECT id FROM events WHERE settle_at <= ?", now)
