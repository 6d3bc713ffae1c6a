"""Events by their own photos, which leave out the guests that the user brought in from other times.

An event's folder gets its dates and its place from these. One that has only guests goes by them.
"""

from typing import NamedTuple

from msgspec.structs import replace

from photoevents_store.connection import Table
from photoevents_store.events import Event, Events
from photoevents_store.photos import Pin

_IS_OWN = f"present = 1 AND pin != {Pin.GUEST:d}"
_ALL = "FROM photos WHERE event = ?1 AND present = 1"
_SAMPLE = "ORDER BY digest LIMIT 256"
_TIMES = f"SELECT taken FROM photos WHERE event = {{}} AND {_IS_OWN} AND taken IS NOT NULL ORDER BY taken"
_START = f"ifnull(({_TIMES.format('events.id')} LIMIT 1), start)"
_FINISH = f"ifnull(({_TIMES.format('events.id')} DESC LIMIT 1), finish)"
_MOST_SAMPLED = 1000


class Sampled(NamedTuple):
    """What an event's name and folder need to know of one photo."""

    taken: int
    owner: int
    offset_seconds: int | None


class Outline(Table):
    def times(self, event: int) -> list[int]:
        return self.db.column(_TIMES.format("?"), event)

    def sample(self, event: int) -> list[Sampled]:
        """Its own photos in time order. Of a large event, every nth that came, and the first and last in time.

        Photos come in runs, a card at a time, so each card gets its fair share. Only the chosen rows are read.
        """
        step = self.db.value(f"SELECT count(*) {_ALL}", event) // _MOST_SAMPLED + 1
        sql = f"""SELECT taken, owner, offset_seconds FROM photos WHERE event = ? AND (id % ? = 0 OR taken IN (?, ?))
            AND {_IS_OWN} AND taken IS NOT NULL ORDER BY taken"""
        return list(map(Sampled._make, self.db.rows(sql, event, step, *self.span(event))))

    def extent(self, event: int) -> tuple[int, int | None, int | None]:
        """The number of all its photos, guests included, and their first and last time. It reads only an index."""
        sql = f"SELECT (SELECT count(*) {_ALL}), (SELECT min(taken) {_ALL}), (SELECT max(taken) {_ALL})"
        ((count, start, finish),) = self.db.rows(sql, event)
        return count, start, finish

    def count_between(self, event: int, first: int, last: int) -> int:
        """How many of all its photos lie between two times."""
        return int(self.db.value(f"SELECT count(*) {_ALL} AND taken BETWEEN ?2 AND ?3", event, first, last))

    def has_unpinned(self, event: int) -> bool:
        """Whether detection still decides on any of its photos."""
        return bool(self.db.value(f"SELECT 1 {_ALL} AND pin = 0 ORDER BY taken DESC LIMIT 1", event))

    def is_all_kept(self, event: int) -> bool:
        """Whether all its photos lie somewhere other than its folder."""
        return not self.db.value(f"SELECT 1 {_ALL} AND kept_in IS NULL LIMIT 1", event)

    def span(self, event: int) -> tuple[int, int]:
        """The first and the last of `times`."""
        ((start, finish),) = self.db.rows(f"SELECT {_START}, {_FINISH} FROM events WHERE id = ?", event)
        return start, finish

    def positions(self, event: int) -> list[tuple[float, float]]:
        """A sample of them. Taking the lowest digests is as good as a draw, and gives the same in any library."""
        sql = f"""SELECT lat, lon FROM photos INDEXED BY placed WHERE event = ?1 AND present = 1 AND lat IS NOT NULL
            AND ({_IS_OWN} OR NOT EXISTS (SELECT 1 FROM photos WHERE event = ?1 AND {_IS_OWN})) {_SAMPLE}"""
        return self.db.rows(sql, event)

    def positions_between(self, event: int, first: int, last: int) -> list[tuple[float, float]]:
        """As `positions`, for a part of the event."""
        sql = f"""SELECT lat, lon FROM photos INDEXED BY photos_by_event
            WHERE event = ? AND {_IS_OWN} AND lat IS NOT NULL AND taken BETWEEN ? AND ? {_SAMPLE}"""
        return self.db.rows(sql, event, first, last)

    def years(self) -> list[tuple[int, int, int]]:
        """Each (year, events, photos), by the year in which an event's own photos start."""
        sql = f"""SELECT CAST(strftime('%Y', {_START}, 'unixepoch') AS INTEGER), count(*), sum(count)
            FROM events GROUP BY 1 ORDER BY 1"""
        return self.db.rows(sql)

    def touching(self, first: int, last: int) -> list[Event]:
        """The events whose own dates touch a range, with those as `start` and `finish`, oldest first."""
        events = {event.id: event for event in Events(self.db).page(first, last)}
        spans = self.db.among(f"SELECT {_START}, id, {_FINISH} FROM events WHERE id IN ({{}})", events)
        return [
            replace(events[event], start=start, finish=finish)
            for start, event, finish in sorted(spans)
            if start <= last and finish >= first
        ]
