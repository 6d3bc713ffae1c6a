"""Each owner's photos in time order, and the boundary tree, as detection reads and writes them.

A gap is stored on the photo after it. Ties in time are broken by content, never by arrival.
Screenshots, chat downloads and trash are on no track.
"""

from collections.abc import Iterable
from typing import NamedTuple

from photoevents_store.connection import Table
from photoevents_store.photos import ANY_OWNER, DETECTED, Pin
from photoevents_store.rows import Rows

EARLIEST, LATEST = -(2**40), 2**40  # beyond every photo

GAP_COLUMNS = ("level", "cut")
"""What a photo holds of the gap before it."""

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
_TRACK = f"FROM photos WHERE owner = ? AND {DETECTED}"
_CUTS = f"FROM photos INDEXED BY cuts WHERE owner = ? AND cut = 1 AND {DETECTED}"
_BETWEEN = f"WHERE {ANY_OWNER} AND taken BETWEEN ? AND ? AND {DETECTED}"


class Timeline(Table):
    def owners(self) -> list[int]:
        """Those who have dated photos."""
        sql = f"""SELECT id FROM owners
            WHERE EXISTS (SELECT 1 FROM photos WHERE owner = owners.id AND taken IS NOT NULL AND {DETECTED})"""
        return self.db.column(sql)

    def before(self, owner: int, taken: int, photos: int = 1) -> int:
        """The time of the owner's nth photo before `taken`."""
        sql = f"SELECT taken {_TRACK} AND taken < ? ORDER BY taken DESC LIMIT 1 OFFSET ?"
        return self._time(EARLIEST, sql, owner, taken, photos - 1)

    def after(self, owner: int, taken: int, photos: int = 1) -> int:
        """The time of the owner's nth photo after `taken`."""
        sql = f"SELECT taken {_TRACK} AND taken > ? ORDER BY taken LIMIT 1 OFFSET ?"
        return self._time(LATEST, sql, owner, taken, photos - 1)

    def segment_start(self, owner: int, taken: int) -> int:
        """The time of the last cut at or before `taken`."""
        sql = f"SELECT max(taken) {_CUTS} AND taken <= ?"
        return self._time(EARLIEST, sql, owner, taken)

    def segment_end(self, owner: int, taken: int) -> int:
        """The time of the last photo before the first cut after `taken`."""
        sql = f"SELECT min(taken) {_CUTS} AND taken > ?"
        return self.before(owner, self._time(LATEST, sql, owner, taken))

    def _time(self, default: int, sql: str, *values: int) -> int:
        found = self.db.value(sql, *values)
        return default if found is None else int(found)

    def track(self, owner: int, first: int = EARLIEST, last: int = LATEST) -> Iterable[TrackRow]:
        """Each (id, taken, lat, lon, level, cut); the last two are -1 where not yet computed."""
        sql = f"""SELECT id, taken, lat, lon, ifnull(level, -1), ifnull(cut, -1)
            {_TRACK} AND taken BETWEEN ? AND ? ORDER BY taken, digest"""
        return self.db.run(sql, owner, first, last)

    def points(self, first: int, last: int) -> list[Point]:
        """All owners' photos."""
        clauses = f"{_BETWEEN} ORDER BY taken, digest"
        return _POINTS.select(self.db, clauses, first, last)

    def count(self, first: int, last: int, *, limit: int) -> int:
        """How many photos lie between two times, counting no further than `limit`."""
        sql = f"SELECT count(*) FROM (SELECT 1 FROM photos {_BETWEEN} LIMIT ?)"
        return int(self.db.value(sql, first, last, limit))
