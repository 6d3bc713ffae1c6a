"""The queries behind times that depend on other photos, and behind doubts about a camera's clock."""

from itertools import starmap

from msgspec import Struct

from photoevents_store.connection import Table
from photoevents_store.photos import ANY_OWNER, DETECTED, PHOTOS, Photo

SAMPLE_SECONDS = 300  # photos that one clock dated within such a stretch are taken to be from one place

# A key stands for one week of one device in one setting. So the devices around a time, and the moments at which each
# was used, are found without reading all their photos. A stored index spells these, so they never change.
OWN_TIME = "(seconds + shift_seconds)"  # before any neighbour is considered
WEEK = "printf('%06d', {} / 604800 + 500000)"  # of a time, as text that sorts in order
CLOCK_KEY = f"""({WEEK.format(OWN_TIME)} || printf(' %d %d %d %d%d%d%d%d %s',
    owner, clock, coalesce(recorded_offset_seconds, 1),
    lat IS NULL, old_rules, clock_is_right, shift_seconds != 0, time_source = 'metadata', camera))"""
DATED = "present AND seconds IS NOT NULL"

_BETWEEN = f"{ANY_OWNER} AND taken BETWEEN ? AND ?"


class OfferedDay(Struct, frozen=True, gc=False):
    """One day's photos of a camera that may have been on another zone's time."""

    camera: str | None
    shift_seconds: int
    first: int
    last: int
    photos: int


class Clocks(Table):
    def between(self, first: int, last: int) -> dict[str, Photo]:
        """The key of each clock that dated photos between two of its own times, with the first of those photos."""
        following = f"SELECT {CLOCK_KEY} FROM photos WHERE {DATED} AND {CLOCK_KEY} > {{}} ORDER BY 1 LIMIT 1"
        sql = f"""WITH RECURSIVE keys (key) AS (
                SELECT ({following.format(WEEK.format("?1"))})
                UNION ALL SELECT ({following.format("key")}) FROM keys WHERE key < {WEEK.format("?2")} || '~'
            ) SELECT key, ({_first_from("id", "key", "?1")}) FROM keys WHERE key IS NOT NULL"""
        keys = {photo: key for key, photo in self.db.run(sql, first, last)}
        photos = PHOTOS.among(self.db, f"{OWN_TIME} <= ? AND id IN ({{}})", keys, last)
        return {keys[photo.id]: photo for photo in photos}

    def samples(self, key: str, first: int, last: int) -> list[Photo]:
        """The first photo of each `SAMPLE_SECONDS` in which a clock dated any, between two of its own times."""
        next_stretch = f"at - (at % {SAMPLE_SECONDS} + {SAMPLE_SECONDS}) % {SAMPLE_SECONDS} + {SAMPLE_SECONDS}"
        sql = f"""WITH RECURSIVE moments (at) AS (
                SELECT ({_first_from(OWN_TIME, "?1", "?2")})
                UNION ALL SELECT ({_first_from(OWN_TIME, "?1", next_stretch)}) FROM moments WHERE at <= ?3
            ) SELECT ({_first_from("id", "?1", "at")}) FROM moments WHERE at <= ?3"""
        return PHOTOS.among(self.db, "id IN ({})", self.db.column(sql, key, first - first % SAMPLE_SECONDS, last))

    def photos(self, key: str, first: int, last: int) -> list[Photo]:
        """All that a clock dated between two of its own times."""
        clauses = f"WHERE {DATED} AND {CLOCK_KEY} = ? AND {OWN_TIME} BETWEEN ? AND ?"
        return PHOTOS.select(self.db, clauses, key, first, last)

    def any_inferred(self, first: int, last: int, *, except_clock: int) -> bool:
        """Whether the time of any photo between two times depends on others."""
        sql = "SELECT 1 FROM photos WHERE inferred = 1 AND taken BETWEEN ? AND ? AND clock != ? LIMIT 1"
        return bool(self.db.value(sql, first, last, except_clock))

    def times_of_day(self, first: int, last: int, *, except_clock: int) -> list[tuple[int, int]]:
        """The (taken, owner) of the photos that detection sees, in time order."""
        sql = f"SELECT taken, owner FROM photos WHERE {_BETWEEN} AND clock != ? AND {DETECTED} ORDER BY taken"
        return self.db.rows(sql, first, last, except_clock)

    def offered_days(self) -> list[OfferedDay]:
        """By camera and shift, and then in time order."""
        sql = """SELECT camera, offered_shift_seconds, min(taken), max(taken), count(*) FROM photos
            WHERE offered_shift_seconds != 0 GROUP BY 1, 2, taken / 86400 ORDER BY 1, 2, 3"""
        return list(starmap(OfferedDay, self.db.run(sql)))

    def timed_by_old_rules(self, first: int, last: int, *, with_undated: bool) -> list[int]:
        """The ids of the photos whose files were last read by release 0.1.0."""
        sql = "SELECT id FROM photos WHERE old_rules AND present AND coalesce(taken BETWEEN ? AND ?, ?)"
        return self.db.column(sql, first, last, with_undated)


def _first_from(column: str, key: str, time: str) -> str:
    """SQL for a column of a clock's first photo from a time on."""
    return f"""SELECT {column} FROM photos WHERE {DATED} AND {CLOCK_KEY} = {key} AND {OWN_TIME} >= {time}
        ORDER BY {OWN_TIME} LIMIT 1"""
