"""The queries behind times that depend on other photos, and behind doubts about a camera's clock."""

from typing import NamedTuple

from photoevents_store.connection import Table
from photoevents_store.photos import ANY_OWNER, DETECTED, PHOTOS, Photo

_BETWEEN = f"{ANY_OWNER} AND taken BETWEEN ? AND ?"
_RECORDED = f"{_BETWEEN} AND recorded_offset_seconds IS NOT NULL AND shift_seconds = 0"


class OfferedDay(NamedTuple):
    """One day's photos of a camera that may have been on another zone's time."""

    camera: str | None
    shift_seconds: int
    first: int
    last: int
    photos: int


class Clocks(Table):
    def inferred(self, first: int, last: int) -> list[Photo]:
        """The photos between two times whose own times depend on others."""
        return PHOTOS.select(self.db, "WHERE inferred = 1 AND taken BETWEEN ? AND ?", first, last)

    def offsets_differ(self, first: int, last: int) -> bool:
        """Whether the unshifted photos between two times recorded more than one offset."""
        sql = f"SELECT min(recorded_offset_seconds) < max(recorded_offset_seconds) FROM photos WHERE {_RECORDED}"
        return bool(self.db.value(sql, first, last))

    def with_offsets(self, first: int, last: int) -> list[Photo]:
        """The unshifted photos between two times that recorded an offset."""
        return PHOTOS.select(self.db, f"WHERE {_RECORDED}", first, last)

    def ends_of_days(self, first: int, last: int) -> list[Photo]:
        """Of `with_offsets`, each day's first and last photo, from before the upgrade and from after it."""
        sql = f"SELECT id, {{}}(taken) FROM photos WHERE {_RECORDED} GROUP BY taken / 86400, old_rules"
        ids = {photo for end in ("min", "max") for photo in self.db.column(sql.format(end), first, last)}
        return PHOTOS.among(self.db, "id IN ({})", ids)

    def times_of_day(self, first: int, last: int, *, except_clock: int) -> list[tuple[int, int]]:
        """The (taken, owner) of the photos that detection sees, in time order."""
        sql = f"SELECT taken, owner FROM photos WHERE {_BETWEEN} AND clock != ? AND {DETECTED} ORDER BY taken"
        return self.db.rows(sql, first, last, except_clock)

    def offered_days(self) -> list[OfferedDay]:
        """By camera and shift, and then in time order."""
        sql = """SELECT camera, offered_shift_seconds, min(taken), max(taken), count(*) FROM photos
            WHERE offered_shift_seconds != 0 GROUP BY 1, 2, taken / 86400 ORDER BY 1, 2, 3"""
        return list(map(OfferedDay._make, self.db.run(sql)))

    def timed_by_old_rules(self, first: int, last: int, *, with_undated: bool) -> list[int]:
        """The ids of the photos whose files were last read by release 0.1.0."""
        sql = "SELECT id FROM photos WHERE old_rules AND present AND coalesce(taken BETWEEN ? AND ?, ?)"
        return self.db.column(sql, first, last, with_undated)
