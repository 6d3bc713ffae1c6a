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


_MEMBERS = "photos.event = ?1 AND photos.present = 1"
_ALBUMS = f"""SELECT name FROM albums WHERE id IN (
    SELECT album FROM photos CROSS JOIN album_photos ON photo = photos.id WHERE {_MEMBERS})"""
_FILE_NAMES = f"""SELECT CAST(group_concat(
        CASE name WHEN original_name THEN name ELSE name || '/' || original_name END, '/') AS BLOB)
    FROM photos CROSS JOIN files ON photo = photos.id WHERE {_MEMBERS} AND state = 0"""
_CAMERAS = f"SELECT DISTINCT camera FROM photos WHERE {_MEMBERS} AND camera IS NOT NULL"
_DAYS = f"SELECT DISTINCT date(taken, 'unixepoch') FROM photos WHERE {_MEMBERS} AND taken IS NOT NULL"


class Search(Table):
    def outdated(self) -> list[int]:
        """The events whose words must be made again, including those that have gone."""
        return self.db.column("SELECT event FROM outdated_words")

    def labels(self, event: int) -> Labels:
        """Of the event's present photos."""
        return Labels(
            albums=self.db.column(_ALBUMS, event),
            cameras=self.db.column(_CAMERAS, event),
            days=self.db.column(_DAYS, event),
            file_names=self.db.value(_FILE_NAMES, event) or b"",
        )

    def forget(self, events: Sequence[int]) -> None:
        """Drop the words of these events, which then no longer count as outdated."""
        for table in ("event_words", "file_words", "outdated_words"):
            self.db.among(f"DELETE FROM {table} WHERE rowid IN ({{}})", events)

    def add(self, event: Event, *, words: str, days: Iterable[str], file_words: str) -> None:
        """`file_words` has only letters, digits and spaces."""
        row = (event.id, event.start, event.finish, words, f" {' '.join(days)} ")
        self.db.run("INSERT INTO event_words VALUES (?, ?, ?, ?, ?)", *row)
        self.db.run("INSERT INTO file_words (rowid, words) VALUES (?, ?)", event.id, file_words)

    def matching(
        self, terms: Sequence[Term], first: int, last: int, *, after: tuple[int, int], limit: int
    ) -> list[int]:
        """The events that match every term and touch a range of times, oldest first, after a (start, id)."""
        conditions, values = [], []
        for term in terms:
            ways = [("instr(words, ?)", term.text), *(("instr(days, ?)", day) for day in term.days)]
            if term.file_words:
                phrase = f'"{term.file_words}"{"*" if term.is_prefix else ""}'
                ways.append(("+event IN (SELECT rowid FROM file_words WHERE file_words MATCH ?)", phrase))
            conditions.append(f"({' OR '.join(condition for condition, _ in ways)})")
            values += [value for _, value in ways]
        sql = f"""SELECT event FROM event_words WHERE {" AND ".join(conditions)}
            AND finish >= ? AND start <= ? AND (start, event) > (?, ?) ORDER BY start, event LIMIT ?"""
        return self.db.column(sql, *values, first, last, *after, limit)
