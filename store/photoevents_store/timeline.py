"""Each owner's photos in time order, and the boundary tree, as detection reads and writes them.

A gap is stored on the photo after it. Ties in time are broken by content, never by arrival.
"""

from collections.abc import Iterable
from typing import NamedTuple

from photoevents_store.connection import Table
from photoevents_store.photos import ANY_OWNER, Pin
from photoevents_store.rows import Rows

EARLIEST, LATEST = -(2**40), 2**40  # beyond every photo

TrackRow = tuple[int, int, float | None, float | None, int, int]


class Point(NamedTuple):
    """A photo, as grouping sees it."""

    id: int
    owner: int
    taken: int
    lat: float | None
    lon: float | None
    level: int
    cut: bool
    event: int | None
    pin: Pin


_POINTS = Rows("photos", Point)


class Timeline(Table):
    def owners(self) -> list[int]:
        """Those who have dated photos."""
        sql = """SELECT id FROM owners
            WHERE EXISTS (SELECT 1 FROM photos WHERE owner = owners.id AND taken IS NOT NULL)"""
        return self.db.column(sql)

    def before(self, owner: int, taken: int, photos: int = 1) -> int:
        """The time of the owner's nth photo before `taken`."""
        sql = "SELECT taken FROM photos WHERE owner = ? AND taken < ? ORDER BY taken DESC LIMIT 1 OFFSET ?"
        return self._time(EARLIEST, sql, owner, taken, photos - 1)

    def after(self, owner: int, taken: int, photos: int = 1) -> int:
        """The time of the owner's nth photo after `taken`."""
        sql = "SELECT taken FROM photos WHERE owner = ? AND taken > ? ORDER BY taken LIMIT 1 OFFSET ?"
        return self._time(LATEST, sql, owner, taken, photos - 1)

    def segment_start(self, owner: int, taken: int) -> int:
        """The time of the last cut at or before `taken`."""
        sql = "SELECT max(taken) FROM photos INDEXED BY cuts WHERE owner = ? AND cut = 1 AND taken <= ?"
        return self._time(EARLIEST, sql, owner, taken)

    def segment_end(self, owner: int, taken: int) -> int:
        """The time of the last photo before the first cut after `taken`."""
        sql = "SELECT min(taken) FROM photos INDEXED BY cuts WHERE owner = ? AND cut = 1 AND taken > ?"
        return self.before(owner, self._time(LATEST, sql, owner, taken))

    def _time(self, default: int, sql: str, *values: int) -> int:
        found = self.db.value(sql, *values)
        return default if found is None else int(found)

    def track(self, owner: int, first: int = EARLIEST, last: int = LATEST) -> Iterable[TrackRow]:
        """Each (id, taken, lat, lon, level, cut); the last two are -1 where not yet computed."""
        sql = """SELECT id, taken, lat, lon, ifnull(level, -1), ifnull(cut, -1) FROM photos
            WHERE owner = ? AND taken BETWEEN ? AND ? ORDER BY taken, digest"""
        return self.db.run(sql, owner, first, last)

    def points(self, first: int, last: int) -> list[Point]:
        """All owners' photos."""
        clauses = f"WHERE {ANY_OWNER} AND taken BETWEEN ? AND ? ORDER BY taken, digest"
        return _POINTS.select(self.db, clauses, first, last)

    def count(self, first: int, last: int, *, limit: int) -> int:
        """How many photos lie between two times, counting no further than `limit`."""
        sql = f"SELECT count(*) FROM (SELECT 1 FROM photos WHERE {ANY_OWNER} AND taken BETWEEN ? AND ? LIMIT ?)"
        return int(self.db.value(sql, first, last, limit))
