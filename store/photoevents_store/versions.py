"""The queries by which a photo's versions are found: files of one name, and pictures that may be copies."""

from collections.abc import Iterable, Mapping
from itertools import starmap
from typing import NamedTuple

from msgspec import Struct

from photoevents_store.connection import Table, as_blob
from photoevents_store.photos import ANY_OWNER

_STILL = "files.state = 0 AND files.kind IN (0, 1)"  # a picture or a raw file
_DESCRIBED = "files.time_source = 'metadata'"  # it holds its capture time
# It leads its photo and holds no capture time. Genre 1 is a screenshot.
_BARE = """files.state = 0 AND files.kind = 0 AND files.time_source != 'metadata' AND files.digest = photos.digest
    AND photos.time_source != 'metadata' AND photos.genre != 1"""
_PICTURE = """files.id, files.photo, files.kind, ifnull(width, 0), ifnull(height, 0), size,
    files.camera, files.milliseconds, companion_key"""
_MOST_IN_A_SECOND = 120  # more than a burst and its copies; beyond that, the camera's clock stands still
_DAY_OF = "coalesce(photos.taken, files.mtime_ns / 1000000000)"


class Namesake(NamedTuple):
    """As much of a dated file as it takes to rule it out as a companion."""

    seconds: int
    photo: int
    companion_key: str
    clock: int
    offset_seconds: int | None
    duration_seconds: int | None
    original_name: str
    width: int | None
    height: int | None
    edited: int


class Picture(Struct, frozen=True, gc=False):
    """A still that may be a copy of another, or its original. A width or height that isn't known is 0."""

    id: int
    photo: int
    kind: int
    width: int
    height: int
    size: int
    camera: str | None
    milliseconds: int | None
    companion_key: str
    seconds: int

    @property
    def pixels(self) -> int:
        """0 if they aren't known."""
        return self.width * self.height

    @property
    def shape(self) -> float:
        """The short side as a share of the long one."""
        return min(self.width, self.height) / max(self.width, self.height, 1)


class Versions(Table):
    def namesakes(self, keys: Iterable[str], first: int, last: int) -> list[Namesake]:
        """The photos' present files of these companion keys, dated between two times."""
        sql = f"""SELECT {", ".join(Namesake._fields)} FROM files INDEXED BY files_by_key
            WHERE seconds BETWEEN ? AND ? AND state = 0 AND photo IS NOT NULL AND companion_key IN ({{}})"""
        return list(map(Namesake._make, self.db.among(sql, map(as_blob, keys), first, last)))

    def sharing_a_second(self, first_file: int) -> list[Picture]:
        """The pictures of each second in which one of the files from this id on meets another photo."""
        among = f"FROM files INDEXED BY pictures_by_time WHERE {_DESCRIBED} AND {_STILL} AND photo IS NOT NULL"
        sql = f"""SELECT {_PICTURE}, seconds {among} AND seconds IN (
            SELECT seconds {among} AND seconds IN (SELECT seconds FROM files WHERE id >= ?)
            GROUP BY seconds HAVING min(photo) != max(photo) AND count(*) <= {_MOST_IN_A_SECOND})"""
        return self._pictures(sql, first_file)

    def bare(self, first: int, last: int) -> list[Picture]:
        """The pictures that may have lost their capture time, dated or else modified between two times."""
        sql = f"""SELECT {_PICTURE}, taken FROM photos INDEXED BY bare_by_time CROSS JOIN files ON photo = photos.id
                WHERE taken BETWEEN ?1 AND ?2 AND {_BARE}
            UNION ALL SELECT {_PICTURE}, {_DAY_OF} FROM files INDEXED BY undated_by_mtime
                CROSS JOIN photos ON photo = photos.id
                WHERE mtime_ns BETWEEN ?1 * 1e9 AND (?2 + 1) * 1e9 AND files.seconds IS NULL AND taken IS NULL
                AND {_BARE}"""
        return self._pictures(sql, first, last)

    def new_bare(self, first_file: int) -> list[Picture]:
        """As `bare`, those from this id on."""
        sql = f"""SELECT {_PICTURE}, {_DAY_OF} FROM files NOT INDEXED CROSS JOIN photos ON photo = photos.id
            WHERE files.id >= ? AND {_BARE}"""
        return self._pictures(sql, first_file)

    def new_days(self, first_file: int) -> list[int]:
        """As their first seconds, the days of the pictures with a capture time from this id on."""
        sql = f"""SELECT DISTINCT taken / 86400 * 86400 FROM files NOT INDEXED CROSS JOIN photos ON photo = photos.id
            WHERE files.id >= ? AND {_STILL} AND {_DESCRIBED} AND taken IS NOT NULL ORDER BY 1"""
        return self.db.column(sql, first_file)

    def described(self, first: int, last: int, *, first_file: int = 0) -> list[Picture]:
        """The pictures with a capture time, from this id on, of the photos between two times. Copies are left out."""
        sql = f"""SELECT {_PICTURE}, taken FROM photos CROSS JOIN files ON photo = photos.id
            WHERE {ANY_OWNER} AND taken BETWEEN ? AND ? AND files.id >= ? AND {_STILL} AND {_DESCRIBED}
            AND NOT is_copy"""
        return self._pictures(sql, first, last, first_file)

    def bare_namesakes(self, first_file: int) -> list[Picture]:
        """As `bare`, those that share a companion key with one of the files from this id on."""
        sql = f"""SELECT {_PICTURE}, 0 FROM files INDEXED BY bare_by_key CROSS JOIN photos ON photo = photos.id
            WHERE {_BARE} AND companion_key IN (SELECT companion_key FROM files WHERE id >= ?)"""
        return self._pictures(sql, first_file)

    def described_namesakes(self, keys: Iterable[str]) -> list[Picture]:
        """As `described`, those of these companion keys."""
        sql = f"""SELECT {_PICTURE}, 0 FROM files INDEXED BY files_by_key
            WHERE {_STILL} AND {_DESCRIBED} AND NOT is_copy AND photo IS NOT NULL AND companion_key IN ({{}})"""
        return list(starmap(Picture, self.db.among(sql, map(as_blob, keys))))

    def edited(self, files: Iterable[int]) -> set[int]:
        """Those of the files that the user has changed in the library."""
        return {file for (file,) in self.db.among("SELECT file FROM earlier_digests WHERE file IN ({})", files)}

    def looks(self, files: Iterable[int]) -> dict[int, bytes]:
        """Of those files that have been decoded."""
        return dict(self.db.among("SELECT file, look FROM looks WHERE file IN ({})", files))

    def save_looks(self, looks: Mapping[int, bytes]) -> None:
        """By file."""
        self.db.run_each("INSERT OR REPLACE INTO looks VALUES (?, ?)", looks.items())

    def _pictures(self, sql: str, *values: int) -> list[Picture]:
        return list(starmap(Picture, self.db.run(sql, *values)))
