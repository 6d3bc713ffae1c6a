"""What can be asked of a library. The socket's bodies and the commands' arguments both become these."""

import re
from datetime import datetime
from typing import Annotated, Literal
lazy from calendar import monthrange

from msgspec import Meta, Struct, field

from photoevents.errors import BadInput
from photoevents.settings import Granularity, Mode, Owner, PathText
from photoevents.times import DAY, HOUR, MINUTE, to_seconds
from photoevents_store.timeline import EARLIEST, LATEST

Id = Annotated[int, Meta(ge=1, le=2**63 - 1)]
Limit = Annotated[int, Meta(ge=1, le=10_000)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Ticket = Annotated[str, Meta(min_length=1, max_length=64)]  # a word that a client makes up, to stop its import by
PhotoName = Id | PathText  # an id, or the path of one of its files

_UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
_DURATION = re.compile(r"([+-]?)((?:\d{1,12}(?:\.\d+)?[ywdhms])+|\d{1,6}:\d\d(?::\d\d)?)")


class Request(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """The base of all requests, and the request of a route that takes no arguments."""


class Range(Request, frozen=True, kw_only=True):
    """Years, months, days or times. Both ends are included, whole."""

    since: str | None = field(default=None, name="from")
    until: str | None = field(default=None, name="to")

    @property
    def is_whole(self) -> bool:
        return not (self.since or self.until)

    def seconds(self) -> tuple[int, int]:
        """The first and the last second of the range."""
        first = parse_period(self.since)[0] if self.since else EARLIEST
        last = parse_period(self.until)[1] if self.until else LATEST
        if first > last:
            raise BadInput(f"The range ends ({self.until}) before it starts ({self.since}).")
        return first, last


class ListEvents(Range, frozen=True, kw_only=True):
    limit: Limit = 100
    folder: PathText | None = None
    after: Annotated[str, Meta(pattern=r"^(-?\d{1,13}_\d{1,18})?$")] = ""  # the last page's `next`
    q: Annotated[str, Meta(max_length=500)] = ""  # words to search for


class ListPhotos(Request, frozen=True, kw_only=True):
    limit: Limit = 100
    after: Count = 0


class ShowEvent(ListPhotos, frozen=True, kw_only=True):
    id: Id


class ListChanges(Request, frozen=True, kw_only=True):
    since: Count = 0
    limit: Limit = 100


class ShowPhoto(Request, frozen=True, kw_only=True):
    id: Id


class ShowFile(ShowPhoto, frozen=True, kw_only=True):
    version: str = ""  # the checksum of one of the photo's files


class ShowThumbnail(ShowFile, frozen=True, kw_only=True):
    size: Literal["small", "large"] = "small"
    checksum: str = ""  # not read: it gives an edited photo a new address, past the browser's cache


class ShowYear(Request, frozen=True, kw_only=True):
    year: Annotated[int, Meta(ge=1, le=9999)]


class ShowStrip(Range, frozen=True, kw_only=True):
    bins: Annotated[int, Meta(ge=1, le=2000)] = 365


class Import(Request, frozen=True, kw_only=True):
    sources: Annotated[list[PathText], Meta(min_length=1)]
    mode: Mode | None = None
    owner: Owner | None = None
    name: Annotated[str, Meta(max_length=200)] | None = None
    again: bool = False
    incomplete: bool = False
    dry_run: bool = False
    ignore: list[str] | None = None  # in place of the setting
    arrival: bool = False  # plain `undo` passes over it
    ticket: Ticket | None = None


class StopImport(Request, frozen=True, kw_only=True):
    ticket: Ticket


class Rename(Request, frozen=True, kw_only=True):
    id: Id
    name: Annotated[str, Meta(max_length=200)]


class Split(Request, frozen=True, kw_only=True):
    id: Id
    photo: PhotoName | None = None
    at: str | None = None
    parts: bool = False


class Merge(Request, frozen=True, kw_only=True):
    events: Annotated[list[Id], Meta(min_length=2)]


class Move(Request, frozen=True, kw_only=True):
    photos: Annotated[list[PhotoName], Meta(min_length=1)]
    event: Id


class Shift(Range, frozen=True, kw_only=True):
    camera: str | None = None
    by: str | None = None
    photo: PhotoName | None = None
    taken: str | None = None


class Release(Request, frozen=True, kw_only=True):
    id: Id


class Refile(Range, frozen=True, kw_only=True):
    folders: tuple[PathText, ...] = ()
    dry_run: bool = False


class Regroup(Range, frozen=True, kw_only=True):
    granularity: Granularity


class ApplyRegroup(Regroup, frozen=True, kw_only=True):
    dry_run: bool = False


class Undo(Request, frozen=True, kw_only=True):
    arrival: bool = False
    action: Id | None = None  # refuse unless this is what would be taken back


class Learn(Request, frozen=True, kw_only=True):
    tree: PathText | None = None
    forget: bool = False


def parse_period(text: str) -> tuple[int, int]:
    """The first and the last second of `2026`, `2026-08`, `2026-08-14`, or of a time."""
    text = text.strip()
    try:
        if match := re.fullmatch(r"(\d{4})(?:-(\d\d))?", text):
            year, first_month, last_month = int(match[1]), int(match[2] or 1), int(match[2] or 12)
            last_day = datetime(year, last_month, monthrange(year, last_month)[1])
            return to_seconds(datetime(year, first_month, 1)), to_seconds(last_day) + DAY - 1
        seconds = to_seconds(datetime.fromisoformat(text))
    except ValueError:
        raise BadInput(f"{text!r} isn't a date. Write it as 2026-08-14 or 2026-08-14T09:30:00.") from None
    return seconds, seconds + (DAY - 1 if len(text) <= len("2026-08-14") else 0)


def parse_duration(text: str) -> tuple[int, int]:
    """The (calendar years, seconds) of `+1h30m`, `-2d`, `9y` or `-01:00`."""
    if not (match := _DURATION.fullmatch(text.replace(" ", "").lower())):
        raise BadInput(f"{text!r} isn't an offset. Write it as +1h30m, -2d, +9y120d or -01:00.")
    sign = -1 if match[1] == "-" else 1
    if ":" in match[2]:
        on_the_clock = zip(map(int, match[2].split(":")), (HOUR, MINUTE, 1), strict=False)
        return 0, sign * sum(number * unit for number, unit in on_the_clock)
    parts = [(float(number), unit) for number, unit in re.findall(r"([\d.]+)([a-z])", match[2])]
    years = sum(number for number, unit in parts if unit == "y")
    if years % 1:
        raise BadInput(f"{text!r} has part of a year. Give that part in days.")
    return sign * int(years), sign * round(sum(number * _UNITS.get(unit, 0) for number, unit in parts))
