"""Albums: the folders that people named, in a source or in an export, and the photos that each holds."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing

from msgspec import Struct

from photoevents_store.connection import Table
from photoevents_store.photos import PHOTOS, Photo, Pin
from photoevents_store.rows import Rows

_MEMBERS = "JOIN album_photos ON photo = photos.id WHERE album = ? AND present = 1"
_SCREENSHOT = 1
_COUNTS = f"taken IS NOT NULL AND NOT trashed AND genre != {_SCREENSHOT}"
_CAPTURED = "genre = 0 AND time_source != 'mtime'"  # the time isn't that of a download or of a copy


class Album(Struct, frozen=True, gc=False):
    id: int
    source: str  # the folder's path; for an export's album, that after "export:"
    name: str
    released: bool = False  # the user has taken its pins off, and it makes no new ones
    start: int | None = None  # this and `finish` are set only while it holds one occasion
    finish: int | None = None
    renamed_to: int | None = None  # the album that its folder has become, and that gives the name while it exists


ALBUMS = Rows("albums", Album)


def counts_in_album(photo: Photo) -> bool:
    """Whether a photo has a say in its album's dates. Screenshots and trash are in no event."""
    return photo.taken is not None and not photo.trashed and photo.genre != _SCREENSHOT


class Albums(Table):
    def get(self, ids: Iterable[int]) -> list[Album]:
        return ALBUMS.among(self.db, "id IN ({})", ids)

    def find(self, source: str) -> Album | None:
        return next(iter(ALBUMS.select(self.db, "WHERE source = ?", source)), None)

    def create(self, source: str, name: str) -> Album:
        return Album(self.db.insert("INSERT INTO albums (source, name) VALUES (?, ?)", source, name), source, name)

    def save(self, album: Album, *fields: str) -> None:
        ALBUMS.save(self.db, [album], fields)

    def add_photos(self, album: int, photos: Collection[int], *, action: int | None = None) -> set[int]:
        """Returns those that weren't in it yet. `action` is the import that brings them."""
        known = self.db.among("SELECT photo FROM album_photos WHERE album = ? AND photo IN ({})", photos, album)
        added = set(photos).difference(photo for (photo,) in known)
        rows = ((album, photo, action) for photo in sorted(added))
        self.db.run_each("INSERT INTO album_photos (album, photo, action) VALUES (?, ?, ?)", rows)
        return added

    def take_back(self, action: int) -> list[tuple[int, int]]:
        """Remove the photos that the import put in albums, and return each (album, photo). Emptied albums go."""
        removed = self.db.rows("SELECT album, photo FROM album_photos WHERE action = ?", action)
        self.db.run("DELETE FROM album_photos WHERE action = ?", action)
        sql = "DELETE FROM albums WHERE id IN ({}) AND NOT EXISTS (SELECT 1 FROM album_photos WHERE album = albums.id)"
        self.db.among(sql, {album for album, _ in removed})
        return removed

    def set_redated_out(self, album: int, photos: Collection[int]) -> None:
        """These photos, and no others, have left the album's occasion by a corrected date."""
        self.db.run("UPDATE album_photos SET redated_out = 0 WHERE album = ? AND redated_out", album)
        self.db.among("UPDATE album_photos SET redated_out = 1 WHERE album = ? AND photo IN ({})", photos, album)

    def holding(self, photos: Iterable[int]) -> list[Album]:
        """The albums that any of these photos is in."""
        if not self.db.value("SELECT 1 FROM albums LIMIT 1"):
            return []
        rows = self.db.among("SELECT DISTINCT album FROM album_photos WHERE photo IN ({})", photos)
        return self.get({album for (album,) in rows})

    def photos_of(self, album: int) -> list[Photo]:
        return PHOTOS.select(self.db, f"{_MEMBERS} ORDER BY taken, photos.id", album)

    def is_mostly_captured(self, album: int) -> bool:
        """Whether most of its photos that count have a time of capture."""
        return bool(self.db.value(f"SELECT avg({_CAPTURED}) > 0.5 FROM photos {_MEMBERS} AND {_COUNTS}", album))

    def times_of(self, album: int, *, only_captured: bool = False) -> Iterator[int]:
        """Those of the photos that have a say in its occasion, in no order, and read only as far as asked for."""
        condition = f"{_COUNTS} AND {_CAPTURED}" if only_captured else _COUNTS
        sql = f"SELECT taken FROM photos {_MEMBERS} AND NOT redated_out AND {condition}"
        with closing(self.db.run(sql, album)) as rows:
            yield from (taken for (taken,) in rows)

    def event_named_by_import(self, action: int | None, name: str) -> int | None:
        """The event of this name that the import has pinned photos in."""
        sql = f"""SELECT events.id FROM files JOIN photos ON photos.id = photo JOIN events ON events.id = event
            WHERE action = ? AND events.name = ? AND pin = {Pin.ANCHOR:d} LIMIT 1"""
        event: int | None = self.db.value(sql, action, name)
        return event

    def occasions_touching(self, first: int, last: int, *, longest_seconds: int) -> list[Album]:
        condition = "WHERE start BETWEEN ?1 - ?3 AND ?2 AND finish >= ?1"
        return ALBUMS.select(self.db, condition, first, last, longest_seconds)
