"""Photos: a file and its companions, counted once, with the user's decisions about them."""

from collections.abc import Iterable
from enum import IntEnum

from msgspec import Struct

from photoevents_store.connection import Table
from photoevents_store.rows import PathName, Rows

DEFAULT_OWNER = "me"


class Pin(IntEnum):
    """Why a photo stays in its event, whatever detection says."""

    NONE = 0
    SETTLED = 1  # the event has been quiet; new photos around it join it
    ANCHOR = 2  # the user shaped the event; new photos around it join it
    GUEST = 3  # the user moved it here from another time; its neighbours in time don't follow it
    FOLDER = 4  # it came in a folder that holds one occasion; as ANCHOR, but that folder may withdraw it

    @property
    def draws_neighbours(self) -> bool:
        return self not in (Pin.NONE, Pin.GUEST)


class Kept(IntEnum):
    """Why a photo or a file lies somewhere other than its event's folder."""

    NO = 0
    INDEXED = 1  # it lay there when it was indexed; `refile` moves it
    BY_HAND = 2
    IN_PART = 3  # we put it in the subfolder of its part of the event


class Photo(Struct, frozen=True, gc=False):
    id: int
    owner: int
    digest: bytes = b""  # its lead file's; breaks ties in time
    present: bool = False
    seconds: int | None = None  # this and the next nine are what its files say
    clock: int = 0
    recorded_offset_seconds: int | None = None
    time_source: str = ""
    lat: float | None = None
    lon: float | None = None
    camera: str | None = None
    milliseconds: int | None = None
    genre: int = 0  # any other than 0, such as a screenshot, plays no part in detection
    trashed: bool = False  # nor does one from the trash of an export
    taken: int | None = None  # its place on the timeline; none when undated or no longer present
    offset_seconds: int | None = None
    inferred: bool = False  # `taken` depends on the photos around it
    shift_seconds: int = 0
    offered_shift_seconds: int = 0  # a change of zone that the photos around it suggest, but don't prove
    clock_is_right: bool = False  # the user vouches for its time
    old_rules: bool = False  # release 0.1.0 gave it its time, which only new evidence or `refile` changes
    event: int | None = None
    pin: Pin = Pin.NONE
    kept: Kept = Kept.NO
    kept_in: int | None = None  # set exactly when `kept` is
    suffix: str = ""  # what its files' names were given after a clash
    undated_in: PathName | None = None  # its source's subfolders, which it keeps for as long as it has no date

    @property
    def time(self) -> int:
        """`taken`, of a photo that is known to be on the timeline."""
        assert self.taken is not None
        return self.taken


PHOTOS = Rows("photos", Photo)
ANY_OWNER = "owner IN (SELECT id FROM owners)"  # lets a range of times use the timeline's index
DETECTED = "genre = 0 AND trashed = 0"  # the photos that make up the tracks
DRAWING = "pin IN (1, 2, 4)"  # as `Pin.draws_neighbours`, and spelled as the index `anchors` has it
_IN_EVENT = "event IS ?1 AND present = 1 AND (?1 IS NOT NULL OR (taken IS NULL AND trashed = 0))"


class Photos(Table):
    def next_id(self) -> int:
        return self.db.next_id("photos")

    def owner_id(self, name: str) -> int:
        """The owner's id, which is made if need be."""
        found = self.db.value("SELECT id FROM owners WHERE name = ?", name)
        return int(found or self.db.insert("INSERT INTO owners (name) VALUES (?)", name))

    def owners(self) -> dict[int, str]:
        return dict(self.db.run("SELECT id, name FROM owners ORDER BY name"))

    def get(self, ids: Iterable[int | None]) -> list[Photo]:
        return PHOTOS.among(self.db, "id IN ({})", ids)

    def of_event(self, event: int | None, *, offset: int = 0, limit: int = -1) -> list[Photo]:
        """In time order. No event stands for the undated photos."""
        clauses = f"WHERE {_IN_EVENT} ORDER BY taken, id LIMIT ?2 OFFSET ?3"
        return PHOTOS.select(self.db, clauses, event, limit, offset)

    def without_event(self) -> list[Photo]:
        """The undated photos, the screenshots and those from a trash."""
        return PHOTOS.select(self.db, "WHERE event IS NULL AND present = 1")

    def unassigned_between(self, first: int, last: int) -> list[Photo]:
        """The photos on the tracks that have no event yet."""
        clauses = f"WHERE event IS NULL AND present = 1 AND taken BETWEEN ? AND ? AND {DETECTED}"
        return PHOTOS.select(self.db, clauses, first, last)

    def has_genre(self, genre: int) -> bool:
        return bool(self.db.value("SELECT 1 FROM photos WHERE genre != 0 AND genre = ? LIMIT 1", genre))

    def of_genre(self, genre: int, first: int, last: int) -> list[Photo]:
        """Between two times. The genre is any but 0."""
        clauses = "WHERE genre != 0 AND genre = ? AND trashed = 0 AND taken BETWEEN ? AND ? ORDER BY taken, digest"
        return PHOTOS.select(self.db, clauses, genre, first, last)

    def kept_in(self, folder: int | None) -> list[Photo]:
        return PHOTOS.select(self.db, "WHERE kept_in = ? AND present = 1", folder)

    def index_of(self, photo: Photo) -> int:
        """How many photos `of_event` lists before this one. Undated photos sort first there."""
        sql = f"""SELECT count(*) FROM photos WHERE {_IN_EVENT}
            AND (taken < ?2 OR (taken IS NULL AND ?2 IS NOT NULL) OR (taken IS ?2 AND id < ?3))"""
        return int(self.db.value(sql, photo.event, photo.taken, photo.id))

    def undated_count(self) -> int:
        return int(self.db.value(f"SELECT count(*) FROM photos WHERE {_IN_EVENT}", None))

    def between(self, first: int, last: int) -> list[Photo]:
        return PHOTOS.select(self.db, f"WHERE {ANY_OWNER} AND taken BETWEEN ? AND ? ORDER BY taken, id", first, last)

    def owned_after(self, ids: Iterable[int], owner_name: str) -> list[Photo]:
        """Those of the photos whose owner's name sorts after this one."""
        later = [owner for owner, name in self.owners().items() if name > owner_name]
        return [photo for photo in self.get(ids) if photo.owner in later] if later else []

    def cameras(self) -> list[str]:
        return self.db.column("SELECT DISTINCT camera FROM photos WHERE camera IS NOT NULL AND present ORDER BY 1")
