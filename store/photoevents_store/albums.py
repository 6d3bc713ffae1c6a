"""Albums: the folders that people named, in a source or in an export, and the photos that each holds."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from photoevents_store.connection import Table
from photoevents_store.photos import PHOTOS, Photo, Pin
from photoevents_store.rows import Rows

_MEMBERS = "JOIN album_photos ON photo = photos.id WHERE album = ? AND present = 1"
_SCREENSHOT = 1


class Album(NamedTuple):
    id: int
    source: str  # the folder's path; for an export's album, that after "export:"
    name: str
    released: bool = False  # the user has taken its pins off, and it makes no new ones
    start: int | None = None  # this and `finish` are set only while it holds one occasion
    finish: int | None = None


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

    def add_photos(self, album: int, photos: Collection[int]) -> set[int]:
        """Returns those that weren't in it yet."""
        known = self.db.among("SELECT photo FROM album_photos WHERE album = ? AND photo IN ({})", photos, album)
        added = set(photos).difference(photo for (photo,) in known)
        self.db.run_each("INSERT INTO album_photos VALUES (?, ?)", ((album, photo) for photo in sorted(added)))
        return added

    def holding(self, photos: Iterable[int]) -> list[Album]:
        """The albums that any of these photos is in."""
        if not self.db.value("SELECT 1 FROM albums LIMIT 1"):
            return []
        rows = self.db.among("SELECT DISTINCT album FROM album_photos WHERE photo IN ({})", photos)
        return self.get({album for (album,) in rows})

    def photos_of(self, album: int) -> list[Photo]:
        return PHOTOS.select(self.db, f"{_MEMBERS} ORDER BY taken, photos.id", album)

    def times_of(self, album: int) -> Iterator[int]:
        """Those of the photos that `counts_in_album`, in no order, and read only as far as they are asked for."""
        sql = f"SELECT taken FROM photos {_MEMBERS} AND taken IS NOT NULL AND NOT trashed AND genre != {_SCREENSHOT}"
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
