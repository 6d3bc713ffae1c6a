"""Which files aren't in the folder where they belong."""

from collections.abc import Iterable
from typing import NamedTuple

from photoevents_store.connection import Table

_MISPLACED = """SELECT files.id, photo, files.folder, files.name, original_name,
        coalesce(kept_in, events.folder, ?) AS target, suffix, photos.digest
    FROM photos CROSS JOIN files ON photo = photos.id LEFT JOIN events ON events.id = event
    WHERE state = 0 AND NOT files.kept AND files.folder != target AND """


class Misplaced(NamedTuple):
    """A file that isn't in the folder where it belongs."""

    id: int
    photo: int
    folder: int
    name: str
    original_name: str
    target: int
    suffix: str
    photo_digest: bytes


class Placement(Table):
    def misplaced(self, *, events: Iterable[int], photos: Iterable[int], undated: int) -> list[Misplaced]:
        """Among the files of those events, and of those photos that have no event."""
        rows = self.db.among(_MISPLACED + "event IN ({})", events, undated)
        rows += self.db.among(_MISPLACED + "+event IS NULL AND photos.id IN ({})", photos, undated)
        return list(map(Misplaced._make, rows))
