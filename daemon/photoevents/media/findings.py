"""What the parsers have found in one file so far. It outlives a parser that gives up halfway."""

from enum import IntEnum, auto
from functools import lru_cache

from photoevents.media.byte_reader import ByteReader, Extent
from photoevents.media.facts import Clock, Kind
from photoevents.media.stamps import Stamp, most_exact
from photoevents.times import MINUTE

MAX_TEXT_LENGTH = 80
MAX_TAGS = 200
MAX_BLOCKS = 16
MAX_SIDE = 2**20  # pixels

CUT_OFF = "it ends before its content does"
ZERO_TAIL = "its end is unwritten space"


def missing_end(reader: ByteReader) -> str:
    """The problem of a file that is known to lack its end."""
    return CUT_OFF if any(reader.tail(16)) else ZERO_TAIL


class Trust(IntEnum):
    """The places in a file that state when it was taken, most trusted first."""

    ORIGINAL = auto()  # EXIF's DateTimeOriginal, or its like in a video
    DIGITIZED = auto()
    XMP_ORIGINAL = auto()
    XMP_CREATED = auto()
    XMP_DIGITIZED = auto()
    IPTC_CREATED = auto()
    IPTC_DIGITIZED = auto()
    TEXT = auto()  # a free-form date, such as PNG's "Creation Time"
    CONTAINER = auto()  # when the file was written, which for a camera's own file is when it was taken


class Findings:
    """Of each thing, the first usable value stands."""

    def __init__(self, kind: Kind, *, wants_tags: bool = False) -> None:
        self.kind = kind
        self.wants_tags = wants_tags  # keywords, which are costly to parse and which no import uses
        self.stamps: dict[Trust, Stamp] = {}
        self.is_dated = False  # the most trusted time is known, so no other needs to be looked for
        self.modified: Stamp | None = None  # when a program last saved the file, by the file's own account
        self.satellite_time: Stamp | None = None  # of the last fix, which may be long before the photo
        self.milliseconds: int | None = None
        self.duration_seconds: int | None = None
        self.dimensions: tuple[int, int] | None = None
        self.software = ""
        self.is_screenshot = False
        self.trashed = False
        self.position: tuple[float, float] | None = None
        self.make = ""
        self.model = ""
        self.tags: dict[str, None] = {}
        self.picture_extents: list[Extent] | None = None
        self.problem: str | None = None
        self.end_checked = True
        self._blocks = 0

    def admit_block(self) -> bool:
        """Whether to decode one more block of metadata. Real files have a handful."""
        self._blocks += 1
        return self._blocks <= MAX_BLOCKS

    def add_stamp(self, trust: Trust, stamp: Stamp | None) -> None:
        if stamp and trust not in self.stamps:
            self.stamps[trust] = stamp
            if trust is Trust.ORIGINAL:
                self.is_dated = stamp.clock is not Clock.DAY

    def add_position(self, lat: float, lon: float) -> None:
        """0,0 is what a receiver without a fix writes."""
        if self.position is None and (lat or lon) and -90 <= lat <= 90 and -180 <= lon <= 180:
            self.position = lat, lon

    def add_dimensions(self, width: int, height: int) -> None:
        """The largest stand, since a file may describe its thumbnails and tiles too."""
        known_width, known_height = self.dimensions or (0, 0)
        if width * height > known_width * known_height and max(width, height) <= MAX_SIDE:
            self.dimensions = width, height

    def add_comment(self, text: str) -> None:
        """Apple's devices mark their screenshots so, in every language."""
        self.is_screenshot |= text.strip().removeprefix("ASCII").removeprefix("UNICODE") == "Screenshot"

    def add_camera(self, make: str = "", model: str = "") -> None:
        self.make = self.make or _clean(make)
        self.model = self.model or _clean(model)

    def add_tag(self, text: str) -> None:
        if self.wants_tags and len(self.tags) < MAX_TAGS and (tag := _clean(text)):
            self.tags[tag] = None

    def stamp(self) -> Stamp | None:
        return most_exact([self.stamps[trust] for trust in sorted(self.stamps)])

    def is_written(self) -> bool:
        """Whether its time is only that of writing a file, which any program that saves one may renew."""
        stamp = self.stamp()
        trust = next((trust for trust in sorted(self.stamps) if self.stamps[trust] is stamp), None)
        return trust in (Trust.XMP_DIGITIZED, Trust.TEXT, Trust.CONTAINER)

    def earlier_seconds(self) -> tuple[int, ...]:
        """A camera writes its time twice, and many who correct it change only the first."""
        original, digitized = self.stamps.get(Trust.ORIGINAL), self.stamps.get(Trust.DIGITIZED)
        is_corrected = original and digitized and abs(original.seconds - digitized.seconds) > MINUTE
        return (digitized.seconds,) if digitized and is_corrected else ()

    def camera(self) -> str | None:
        """Make and model, without a make that the model repeats, as in "NIKON CORPORATION NIKON D70"."""
        return _camera_name(self.make, self.model)


@lru_cache(maxsize=64)
def _camera_name(make: str, model: str) -> str | None:
    if model.lower().startswith(make.partition(" ")[0].lower()):
        return model or None
    return f"{make} {model}".rstrip()


@lru_cache(maxsize=64)
def _clean(text: str) -> str:
    text = text[: 4 * MAX_TEXT_LENGTH].partition("\0")[0]
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(text.split())[:MAX_TEXT_LENGTH].rstrip()
