"""Events, and the folder that each is filed in."""

from collections.abc import Collection, Iterable
from enum import IntEnum
from os import fsencode
from typing import Any, NamedTuple

from photoevents_store.connection import Table, insert_sql
from photoevents_store.folders import fold
from photoevents_store.timeline import EARLIEST, LATEST


class Hold(IntEnum):
    """What may change an event's folder."""

    FOLLOWS = 0  # anything: the folder follows the event's dates and name
    SETTLED = 1  # a correction, or `refile`
    BY_HAND = 2  # only a new name: the user chose this folder


class Event(NamedTuple):
    id: int
    start: int = 0
    finish: int = 0
    count: int = 0  # type: ignore[assignment]
    name: str | None = None  # the user's
    place: str | None = None
    is_small: int = 0  # it shares its month's folder
    hold: int = 0
    folder: int | None = None
    wanted: str | None = None  # the folder that the template gives, which other events may want too
    lies_in: int | None = None  # the folder to show, when all its photos are kept elsewhere
    settle_at: float | None = None


class Member(NamedTuple):
    """A photo, as its event's summary needs it."""

    taken: int | None
    lat: float | None
    lon: float | None
    pin: int
    kept_in: int | None


_LONG_SECONDS = 31 * 86400
_SELECT = f"SELECT {', '.join(f'events.{column}' for column in Event._fields)} FROM events"


class Events(Table):
    def create(self, wanted_id: int | None = None) -> int:
        """An empty event. Ids are never reused, except to bring back the same event."""
        self.db.run(insert_sql("events", Event._fields), wanted_id, *Event(0)[1:])
        return int(self.db.value("SELECT last_insert_rowid()"))

    def reserve_ids(self, through: int) -> None:
        if through >= self.db.next_id("events"):
            self.delete([self.create(through)])

    def save(self, events: Iterable[Event]) -> None:
        assignments = ", ".join(f"{column} = ?" for column in Event._fields[1:])
        self.db.run_each(f"UPDATE events SET {assignments} WHERE id = ?", ((*e[1:], e.id) for e in events))

    def update(self, ids: Iterable[int], **columns: Any) -> None:
        self.db.update("events", ids, columns)

    def delete(self, ids: Iterable[int]) -> None:
        self.db.among("DELETE FROM events WHERE id IN ({})", ids)

    def _where(self, condition: str, *values: Any) -> list[Event]:
        return list(map(Event._make, self.db.run(f"{_SELECT} {condition}", *values)))

    def _among(self, condition: str, items: Iterable[Any]) -> list[Event]:
        return list(map(Event._make, self.db.among(f"{_SELECT} {condition}", items)))

    def get(self, ids: Iterable[int | None]) -> list[Event]:
        return self._among("WHERE id IN ({})", ids)

    def wanting(self, folders: Iterable[str]) -> list[Event]:
        return self._among("WHERE wanted IN ({})", folders)

    def in_folders(self, folders: Iterable[int]) -> list[Event]:
        return self._among("WHERE folder IN ({})", folders)

    def lying_in(self, folders: Iterable[int]) -> list[Event]:
        return self._among("WHERE lies_in IN ({})", folders)

    def at_path(self, path: str) -> list[Event]:
        """The events whose folder has this path, in any letter case."""
        return self._where("JOIN folders ON folders.id = folder WHERE folded = ?", fsencode(fold(path)))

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
        return self._where(condition, first, last, *after, limit)

    def touching(self, first: int, last: int) -> list[Event]:
        """As `page`, in no order, at a cost that a few very long events can't raise."""
        short = self._where("WHERE start BETWEEN ?1 - ?3 AND ?2 AND finish >= ?1", first, last, _LONG_SECONDS)
        condition = "INDEXED BY events_by_length WHERE finish - start > ?3 AND start < ?1 - ?3 AND finish >= ?2"
        return short + self._where(condition, first, first, _LONG_SECONDS)

    def newest(self) -> list[Event]:
        return self._where("ORDER BY start DESC, id DESC LIMIT 1")

    def following(self) -> list[int]:
        """The events whose folders still follow their names."""
        return self.db.column("SELECT id FROM events WHERE hold = 0")

    def members(self, event: int) -> list[Member]:
        sql = "SELECT taken, lat, lon, pin, kept_in FROM photos WHERE event = ? AND present = 1 ORDER BY taken"
        return list(map(Member._make, self.db.run(sql, event)))

    def anchored(self, ids: Iterable[int]) -> set[int]:
        """Those of the events that pinned photos of their own time hold together."""
        sql = """SELECT id FROM events WHERE id IN ({})
            AND EXISTS (SELECT 1 FROM photos WHERE event = events.id AND pin IN (1, 2))"""
        return {event for (event,) in self.db.among(sql, ids)}

    def inconsistent(self) -> int:
        """How many events have a wrong count, and how many dated photos have no event."""
        sql = """SELECT (SELECT count(*) FROM events
                WHERE count != (SELECT count(*) FROM photos WHERE event = events.id AND present = 1))
            + (SELECT count(*) FROM photos
                WHERE taken IS NOT NULL AND ifnull(event, 0) NOT IN (SELECT id FROM events))"""
        return int(self.db.value(sql))

    def enclosing(self, owner: int, first: int, last: int, *, within: int) -> int | None:
        """The event of the owner's pinned photos just before and after a range, if both are its and close enough."""
        sql = """SELECT event, taken FROM photos INDEXED BY anchors
            WHERE owner = ? AND pin IN (1, 2) AND taken BETWEEN ? AND ? ORDER BY taken {} LIMIT 1"""
        for event, before in self.db.rows(sql.format("DESC"), owner, last - within, first):
            for following, _ in self.db.rows(sql.format("ASC"), owner, last, before + within):
                return int(event) if following == event else None
        return None

    def due_to_settle(self, now: float) -> list[int]:
        return self.db.column("SELECT id FROM events WHERE settle_at <= ?", now)

    def settle(self, ids: Collection[int]) -> None:
        self.db.among("UPDATE photos SET pin = 1 WHERE pin = 0 AND event IN ({})", ids)
        self.db.among("UPDATE events SET hold = max(hold, 1), settle_at = NULL WHERE id IN ({})", ids)
