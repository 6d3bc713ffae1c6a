"""What the parsers have found in one file so far. It outlives a parser that gives up halfway."""

from enum import IntEnum, auto

from photoevents.media.facts import Clock, Kind
from photoevents.media.stamps import Stamp, most_exact

MAX_TEXT_LENGTH = 80
MAX_TAGS = 200
MAX_BLOCKS = 16

CUT_OFF = "it ends before its content does"
ZERO_TAIL = "its end is unwritten space"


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

    def __init__(self, kind: Kind) -> None:
        self.kind = kind
        self.stamps: dict[Trust, Stamp] = {}
        self.modified: Stamp | None = None  # when a program last saved the file, by the file's own account
        self.position: tuple[float, float] | None = None
        self.make = ""
        self.model = ""
        self.tags: dict[str, None] = {}
        self.problem: str | None = None
        self.end_checked = True
        self._blocks = 0

    def admit_block(self) -> bool:
        """Whether to decode one more block of metadata. Real files have a handful."""
        self._blocks += 1
        return self._blocks <= MAX_BLOCKS

    def add_stamp(self, trust: Trust, stamp: Stamp | None) -> None:
        if stamp:
            self.stamps.setdefault(trust, stamp)

    def add_position(self, lat: float, lon: float) -> None:
        """0,0 is what a receiver without a fix writes."""
        if self.position is None and (lat or lon) and -90 <= lat <= 90 and -180 <= lon <= 180:
            self.position = lat, lon

    def add_camera(self, make: str = "", model: str = "") -> None:
        self.make = self.make or _clean(make)
        self.model = self.model or _clean(model)

    def add_tag(self, text: str) -> None:
        if len(self.tags) < MAX_TAGS and (tag := _clean(text)):
            self.tags[tag] = None

    def is_dated(self) -> bool:
        """Whether the most trusted time is known, so that no other needs to be looked for."""
        stamp = self.stamps.get(Trust.ORIGINAL)
        return stamp is not None and stamp.clock is not Clock.DAY

    def stamp(self) -> Stamp | None:
        return most_exact([self.stamps[trust] for trust in sorted(self.stamps)])

    def camera(self) -> str | None:
        """Make and model, without a make that the model repeats, as in "NIKON CORPORATION NIKON D70"."""
        if self.model.lower().startswith(self.make.partition(" ")[0].lower()):
            return self.model or None
        return f"{self.make} {self.model}".rstrip()


def _clean(text: str) -> str:
    text = text[: 4 * MAX_TEXT_LENGTH].partition("\0")[0]
    if not text.isprintable():
        text = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(text.split())[:MAX_TEXT_LENGTH].rstrip()
