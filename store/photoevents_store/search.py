"""The words by which events are found. The caller decides how words are spelled, and these queries only compare."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from photoevents_store.connection import Table
from photoevents_store.events import Event


class Labels(NamedTuple):
    """What an event's photos are called, and when they were taken."""

    albums: list[str]
    cameras: list[str]
    days: list[str]  # as 2026-08-14
    file_names: bytes  # as they are and as they came, with slashes between them


class Term(NamedTuple):
    """One thing to look for. An event matches if it does so in any of these ways."""

    text: str  # anywhere in its words
    days: tuple[str, ...] = ()  # one of these anywhere in its days, such as " 2026-08-" or "-12-24 "
    file_words: str = ""  # these whole words, in a row, among those of its files' names
    is_prefix: bool = False  # the last of `file_words` may go on


_MEMBERS = "photos.event = ?1 AND photos.present = 1 AND +photos.id >= ?2"
_NEW_MEMBERS = "+photos.event = ?1 AND photos.present = 1 AND photos.id >= ?2"  # the same, found by their ids
_ALBUMS = """SELECT name FROM albums WHERE id IN (
    SELECT album FROM photos CROSS JOIN album_photos ON photo = photos.id WHERE {0})"""
_FILE_NAMES = """SELECT CAST(group_concat(
        CASE name WHEN original_name THEN name ELSE name || '/' || original_name END, '/') AS BLOB)
    FROM photos CROSS JOIN files ON photo = photos.id WHERE {0} AND state = 0"""
_CAMERAS = "SELECT DISTINCT camera FROM photos WHERE {0} AND camera IS NOT NULL"
_DAYS = "SELECT DISTINCT date(taken, 'unixepoch') FROM photos WHERE {0} AND taken IS NOT NULL"


class Search(Table):
    def outdated(self) -> dict[int, bool]:
        """The events whose words must be made again, with whether that is so for all that they have."""
        return dict(self.db.run("SELECT event, max(is_whole) FROM outdated_words GROUP BY event"))

    def labels(self, event: int, *, from_photo: int = 0) -> Labels:
        """Of the event's present photos, from that id on."""
        members = _NEW_MEMBERS if from_photo else _MEMBERS
        albums, cameras, days, (file_names,) = (
            self.db.column(sql.format(members), event, from_photo) for sql in (_ALBUMS, _CAMERAS, _DAYS, _FILE_NAMES)
        )
        return Labels(albums=albums, cameras=cameras, days=days, file_names=file_names or b"")

    def words_and_days(self, event: int) -> tuple[str, list[str]]:
        """As they were last added."""
        ((words, days),) = self.db.rows("SELECT words, days FROM event_words WHERE event = ?", event)
        return words, days.split()

    def forget(self, events: Sequence[int]) -> None:
        """Drop the words of these events."""
        self.db.among("DELETE FROM event_words WHERE event IN ({})", events)
        sql = "DELETE FROM file_words WHERE rowid >= ?1 << 32 AND rowid < (?1 + 1) << 32"
        self.db.run_each(sql, ((event,) for event in events))

    def mark_up_to_date(self) -> None:
        self.db.run("DELETE FROM outdated_words")

    def add(self, event: Event, *, words: str, days: Iterable[str], file_words: str, from_photo: int = 0) -> None:
        """`file_words` has only letters, digits and spaces, and is of the photos from that id on."""
        row = (event.id, event.start, event.finish, words, f" {' '.join(days)} ")
        self.db.run("INSERT OR REPLACE INTO event_words VALUES (?, ?, ?, ?, ?)", *row)
        self.db.run("INSERT INTO file_words (rowid, words) VALUES (?, ?)", event.id << 32 | from_photo, file_words)

    def matching(
        self, terms: Sequence[Term], first: int, last: int, *, after: tuple[int, int], limit: int
    ) -> list[int]:
        """The events that match every term and touch a range of times, oldest first, after a (start, id)."""
        conditions, values = [], []
        for term in terms:
            ways = [("instr(words, ?)", term.text), *(("instr(days, ?)", day) for day in term.days)]
            if term.file_words:
                phrase = f'"{term.file_words}"{"*" if term.is_prefix else ""}'
                ways.append(("+event IN (SELECT rowid >> 32 FROM file_words WHERE file_words MATCH ?)", phrase))
            conditions.append(f"({' OR '.join(condition for condition, _ in ways)})")
            values += [value for _, value in ways]
        sql = f"""SELECT event FROM event_words WHERE {" AND ".join(conditions)}
            AND finish >= ? AND start <= ? AND (start, event) > (?, ?) ORDER BY start, event LIMIT ?"""
        return self.db.column(sql, *values, first, last, *after, limit)
