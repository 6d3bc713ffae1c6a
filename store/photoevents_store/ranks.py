"""Where a photo stands among its event's photos."""

from photoevents_store.connection import Table
from photoevents_store.photos import Photo


class Ranks(Table):
    def of(self, photo: Photo) -> int:
        """How many photos `Photos.of_event` lists before this one. Undated photos sort first there."""
        sql = """SELECT count(*) FROM photos WHERE event IS ?1 AND present = 1
            AND (taken < ?2 OR (taken IS NULL AND ?2 IS NOT NULL) OR (taken IS ?2 AND id < ?3))"""
        return int(self.db.value(sql, photo.event, photo.taken, photo.id))
