"""Each owner's photos in time order, and the boundary tree, as detection reads and writes them.

A gap is stored on the photo after it. Ties in time are broken by content, never by arrival.
Screenshots, chat downloads and trash are on no track.
"""

from collections.abc import Iterable

from msgspec import Struct

from photoevents_store.connection import Table
from photoevents_store.photos import ANY_OWNER, DETECTED, Pin
from photoevents_store.rows import Rows

EARLIEST, LATEST = -(2**40), 2**40  # beyond every photo

GAP_COLUMNS = ("level", "strength", "cut", "reason")
"""What a photo holds of the gap before it."""

type TrackRow = tuple[int, int, float | None, float | None, int, int, int, int]


class Point(Struct, frozen=True, gc=False):
    """A photo, as grouping sees it."""

    id: int
    owner: int
    taken: int
    lat: float | None
    lon: float | None
    level: int
    strength: int | None  # none until it is computed
    cut: bool
    reason: int
    event: int | None
    pin: Pin


_POINTS = Rows("photos", Point)
_CHOSEN = "pin IN (2, 4)"  # `Pin.ANCHOR` and `Pin.FOLDER`, spelled as the index `chosen` has them
_TRACK_ROW = "id, taken, lat, lon, ifnull(level, -1), ifnull(strength, -999), ifnull(cut, -1), reason"
_TRACK = f"FROM photos WHERE owner = ? AND {DETECTED}"
_CUTS = f"FROM photos INDEXED BY cuts WHERE owner = ? AND cut = 1 AND {DETECTED}"
_MEMBERS = f"WHERE event = ? AND present = 1 AND taken IS NOT NULL AND pin != {Pin.GUEST:d} AND {DETECTED}"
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
        """Each photo's id, time, lat, lon and `GAP_COLUMNS`. A value not yet computed is below any real one."""
        sql = f"SELECT {_TRACK_ROW} {_TRACK} AND taken BETWEEN ? AND ? ORDER BY taken, digest"
        return self.db.run(sql, owner, first, last)

    def thinned_track(self, owner: int, first: int, last: int, *, slot_seconds: int, end_photos: int) -> list[TrackRow]:
        """As `track`, but only so many photos at each end of each slot of the clock. The others aren't visited."""
        own = f"FROM photos WHERE owner = ?1 AND {DETECTED}"
        slot_end = "min(start - (start % ?4 + ?4) % ?4 + ?4 - 1, ?3)"
        in_slot = f"SELECT id {own} AND taken BETWEEN start AND {slot_end}"
        sql = f"""WITH RECURSIVE slots (start) AS (
                SELECT (SELECT min(taken) {own} AND taken BETWEEN ?2 AND ?3)
                UNION ALL
                SELECT (SELECT min(taken) {own} AND taken > {slot_end} AND taken <= ?3) FROM slots WHERE start NOT NULL
            )
            SELECT {_TRACK_ROW} FROM slots CROSS JOIN photos WHERE id IN (
                SELECT * FROM ({in_slot} ORDER BY taken, digest LIMIT ?5)
                UNION ALL SELECT * FROM ({in_slot} ORDER BY taken DESC, digest DESC LIMIT ?5)
            ) ORDER BY taken, digest"""
        return self.db.rows(sql, owner, first, last, slot_seconds, end_photos)

    def points(self, first: int, last: int) -> list[Point]:
        """All owners' photos."""
        clauses = f"{_BETWEEN} ORDER BY taken, digest"
        return _POINTS.select(self.db, clauses, first, last)

    def first_member(self, event: int) -> Point | None:
        """The earliest of the event's members: its photos that are on a track, without its guests."""
        return next(iter(_POINTS.select(self.db, f"{_MEMBERS} ORDER BY taken, digest LIMIT 1", event)), None)

    def last_member(self, event: int, owner: int, *, before: int = LATEST) -> Point | None:
        """The owner's latest member before a time."""
        clauses = f"INDEXED BY photos_by_event {_MEMBERS} AND owner = ? AND taken < ? ORDER BY taken DESC, digest DESC"
        return next(iter(_POINTS.select(self.db, f"{clauses} LIMIT 1", event, owner, before)), None)

    def part_openers(self, event: int) -> list[Point]:
        """The members that follow a gap that is strong enough to end a part, in time order."""
        clauses = f"INDEXED BY part_openers {_MEMBERS} AND strength > -200 ORDER BY taken, digest"
        return _POINTS.select(self.db, clauses, event)

    def events_of(self, photos: Iterable[int]) -> set[int | None]:
        """The events that these photos are in."""
        return {event for (event,) in self.db.among("SELECT DISTINCT event FROM photos WHERE id IN ({})", photos)}

    def chosen_events(self, *, limit: int) -> list[int]:
        """The events that the user shaped or brought as folders, the last made first."""
        sql = f"SELECT DISTINCT event FROM photos INDEXED BY chosen WHERE {_CHOSEN} ORDER BY event DESC LIMIT ?"
        return self.db.column(sql, limit)

    def any_chosen_event(self, events: Iterable[int]) -> bool:
        """Whether any of these is among the `chosen_events`."""
        sql = f"""SELECT id FROM events WHERE id IN ({{}})
            AND EXISTS (SELECT 1 FROM photos INDEXED BY chosen WHERE event = events.id AND {_CHOSEN})"""
        return bool(self.db.among(sql, events))

    def any_chosen_photo(self, photos: Iterable[int]) -> bool:
        """Whether any of these makes its event one of the `chosen_events`."""
        return bool(self.db.among(f"SELECT 1 FROM photos WHERE id IN ({{}}) AND {_CHOSEN} LIMIT 1", photos))

    def count(self, first: int, last: int, *, limit: int) -> int:
        """How many photos lie between two times, counting no further than `limit`."""
        sql = f"SELECT count(*) FROM (SELECT 1 FROM photos {_BETWEEN} LIMIT ?)"
        return int(self.db.value(sql, first, last, limit))
