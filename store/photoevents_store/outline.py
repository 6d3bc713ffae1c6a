"""Events by their own dates, which leave out the guests that the user brought in from other times."""

from photoevents_store.connection import Table
from photoevents_store.events import Event, Events
from photoevents_store.photos import Pin

_OWN = f"""SELECT taken FROM photos
    WHERE event = events.id AND present = 1 AND taken IS NOT NULL AND pin != {Pin.GUEST:d} ORDER BY taken"""
_START, _FINISH = f"ifnull(({_OWN} LIMIT 1), start)", f"ifnull(({_OWN} DESC LIMIT 1), finish)"


class Outline(Table):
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
