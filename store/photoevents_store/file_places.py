"""Which files aren't in the folder where they belong, and which names are taken there."""

from collections.abc import Iterable
from itertools import starmap

from msgspec import Struct

from photoevents_store.connection import Table, as_blob

NO_EVENT = 0  # the target of a file whose photo has neither an event nor a folder that it is kept in

_MISPLACED = f"""SELECT files.id, photo, files.folder, files.name, original_name,
        coalesce(kept_in, events.folder, {NO_EVENT}) AS target, suffix, photos.digest
    FROM photos CROSS JOIN files ON photo = photos.id LEFT JOIN events ON events.id = event
    WHERE state = 0 AND NOT files.kept AND files.folder != target AND """


class Misplaced(Struct, frozen=True, gc=False):
    """A file that isn't in the folder where it belongs, or lacks the name that it should have."""

    id: int
    photo: int
    folder: int
    name: str
    original_name: str
    target: int
    suffix: str
    photo_digest: bytes


class FilePlaces(Table):
    def misplaced(self, *, events: Iterable[int], photos: Iterable[int]) -> list[Misplaced]:
        """Among the files of those events and of those photos. All that are bound for `NO_EVENT` are listed."""
        rows = self.db.among(_MISPLACED + "event IN ({})", events)
        rows += self.db.among(_MISPLACED + "photos.id IN ({})", photos)
        return list(starmap(Misplaced, dict.fromkeys(rows)))

    def joined_from(self, folder: int | None) -> set[int]:
        """The photos with a file in that folder, and another that lies elsewhere or came under the same name."""
        sql = """SELECT new.photo FROM files new CROSS JOIN files other ON other.photo = new.photo
            WHERE new.folder = ?1 AND new.state = 0 AND other.id != new.id AND other.state = 0
            AND (other.folder != ?1 OR lower(other.original_name) = lower(new.original_name))"""
        return set(self.db.column(sql, folder))

    def with_given_names(self, photos: Iterable[int]) -> set[int]:
        """Those of the photos that have a file which we named."""
        sql = "SELECT photo FROM files WHERE state = 0 AND given_name IS NOT NULL AND photo IN ({})"
        return {photo for (photo,) in self.db.among(sql, photos)}

    def any_in_parts(self, event: int | None = None) -> bool:
        """Whether a photo of the event, or without one any photo, is kept in the subfolder of a part."""
        sql = "SELECT 1 FROM photos INDEXED BY photos_in_parts WHERE kept = 3"
        return bool(self.db.value(f"{sql} AND event = ? LIMIT 1", event) if event else self.db.value(f"{sql} LIMIT 1"))

    def lying_in(self, photos: Iterable[int], folder: int | None) -> set[int]:
        """Those of the photos that have a file in the folder."""
        sql = "SELECT photo FROM files WHERE +folder = ? AND state = 0 AND photo IN ({})"
        return {photo for (photo,) in self.db.among(sql, photos, folder)}

    def some_names(self, folder: int, limit: int) -> list[str]:
        """Of the files in the folder."""
        return self.db.column("SELECT name FROM files WHERE folder = ? AND state = 0 LIMIT ?", folder, limit)

    def spellings(self, folder: int, name: str) -> list[str]:
        """The names in the folder that differ from this one at most in the case of ASCII letters."""
        sql = "SELECT name FROM files WHERE folder = ? AND lower(name) = lower(?) AND state = 0"
        return self.db.column(sql, folder, as_blob(name))
