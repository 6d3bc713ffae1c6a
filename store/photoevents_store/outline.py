"""Events by their own photos, which leave out the guests that the user brought in from other times.

An event's folder gets its dates and its place from these. One that has only guests goes by them.
"""

from photoevents_store.connection import Table
from photoevents_store.events import Event, Events
from photoevents_store.photos import Pin

_IS_OWN = f"present = 1 AND pin != {Pin.GUEST:d}"
_TIMES = f"SELECT taken FROM photos WHERE event = {{}} AND {_IS_OWN} AND taken IS NOT NULL ORDER BY taken"
_START = f"ifnull(({_TIMES.format('events.id')} LIMIT 1), start)"
_FINISH = f"ifnull(({_TIMES.format('events.id')} DESC LIMIT 1), finish)"


class Outline(Table):
    def times(self, event: int) -> list[int]:
        return self.db.column(_TIMES.format("?"), event)

    def all_times(self, event: int) -> list[int | None]:
        """Those of all its photos, guests and undated ones included, as `Photos.of_event` lists them."""
        return self.db.column("SELECT taken FROM photos WHERE event = ? AND present = 1 ORDER BY taken", event)

    def span(self, event: int) -> tuple[int, int]:
        """The first and the last of `times`."""
        ((start, finish),) = self.db.rows(f"SELECT {_START}, {_FINISH} FROM events WHERE id = ?", event)
        return start, finish

    def positions(self, event: int) -> list[tuple[float, float]]:
        sql = f"""SELECT lat, lon FROM photos WHERE event = ?1 AND present = 1 AND lat IS NOT NULL
            AND ({_IS_OWN} OR NOT EXISTS (SELECT 1 FROM photos WHERE event = ?1 AND {_IS_OWN})) ORDER BY taken"""
        return self.db.rows(sql, event)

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
            events[event]._replace(start=start, finish=finish)
            for start, event, finish in sorted(spans)
            if start <= last and finish >= first
        ]
