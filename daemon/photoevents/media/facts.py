"""What one file says about itself. The enums' values are stored in the database, so they never change."""

from enum import IntEnum, StrEnum

from msgspec import Struct


class Kind(IntEnum):
    """What a file is, by its content."""

    IMAGE = 0
    RAW = 1
    VIDEO = 2
    SIDECAR = 3
    OTHER = 4
    SOUND = 5  # a voice memo, or a recorder's take


class Clock(IntEnum):
    """How to read `Facts.seconds`."""

    LOCAL = 0  # the wall clock of the device
    UTC = 1  # an instant whose local time isn't recorded
    DAY = 2  # midnight of a day whose time of day isn't recorded


class TimeSource(StrEnum):
    """Where a time came from, most trusted first."""

    METADATA = "metadata"
    SIDECAR = "sidecar"
    COMPANION = "companion"
    NAME = "name"
    FOLDER = "folder"
    MTIME = "mtime"
    NONE = "none"


class Genre(IntEnum):
    """How a picture came about. Only photos make events."""

    PHOTO = 0
    SCREENSHOT = 1  # or a recording of a screen
    CHAT = 2  # saved from a messenger


class Facts(Struct, frozen=True, gc=False):
    """A file's time, place and camera. A tuple, because millions cross between processes and the database."""

    kind: Kind
    seconds: int | None = None  # see photoevents.times
    clock: Clock = Clock.LOCAL
    offset_seconds: int | None = None  # as recorded with a LOCAL time, never inferred
    time_source: TimeSource = TimeSource.NONE
    lat: float | None = None
    lon: float | None = None
    camera: str | None = None
    written: bool = False  # the time only says when a file was written, as a video's header does
    milliseconds: int | None = None  # past `seconds`
    duration_seconds: int | None = None
    width: int | None = None  # in pixels, as stored: no rotation is applied
    height: int | None = None
    genre: Genre = Genre.PHOTO
    edited: bool = False  # an editor made it from another file
    trashed: bool = False  # it lay in the trash of the service that it was exported from
    earlier_seconds: tuple[int, ...] = ()  # times that it had before someone corrected its metadata


class Reading(Struct, frozen=True, gc=False):
    """A file's facts, and whether all of the file is there."""

    facts: Facts
    problem: str | None = None  # why the file isn't whole, as in "it ends before the picture does"
    end_checked: bool = True  # false where the format gives no way to tell a cut-off file
    tags: tuple[str, ...] = ()  # XMP or IPTC keywords, if they were asked for
    picture_extents: list[tuple[int, int]] | None = None  # for `PictureHasher`, where reading came upon them
