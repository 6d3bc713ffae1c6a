"""The names of folders and files from templates, and back.

A name that comes from a user or from metadata is always one harmless part of a path.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from typing import NamedTuple, Self

lazy from pathvalidate import FileNameSanitizer

from photoevents.errors import BadInput
from photoevents.filing.disk import ancestors, parent
from photoevents.filing.marker import UNDONE
from photoevents.filing.template_syntax import (
    DATES,
    check_file,
    check_folder,
    check_subfolder,
    folder_pattern,
    for_unnamed,
    has_words,
    without,
)
from photoevents.text import one_line
from photoevents.times import to_datetime

TRASHED = "Trashed"  # for the photos that an export had in its trash
_PART_BYTES = 200  # leaves room for a clash's number within every file system's 255
_WHOSE = ("owner", "country")
_EVENT_FIELDS = ("year", "month", "day", "dates", "name", *_WHOSE)


class Fit(NamedTuple):
    """What a folder says, read as the template for events."""

    name: str | None
    is_dated: bool  # it holds a day


class Whose(NamedTuple):
    """The values of `{owner}` and `{country}`. Each is empty where it isn't known."""

    owner: str = ""
    country: str = ""


_NOBODYS = Whose()


@dataclass(frozen=True)
class Templates:
    """The settings that name folders and files. Making one checks them."""

    event_folder: str
    snapshots_folder: str
    undated_folder: str
    screenshots_folder: str = "{year}/{year} Screenshots"
    part_folder: str = ""
    file_name: str = "{original}"

    @classmethod
    def of(cls, settings: object) -> Self:
        """From the settings of the same names."""
        return cls(*(getattr(settings, field.name) for field in fields(cls)))

    def __post_init__(self) -> None:
        check_folder("event_folder", self.event_folder, _EVENT_FIELDS)
        check_folder("snapshots_folder", self.snapshots_folder, ("year", "month", *_WHOSE))
        check_folder("screenshots_folder", self.screenshots_folder, ("year", "month", *_WHOSE))
        check_folder("undated_folder", self.undated_folder, _WHOSE)
        if "{" in self.undated_folder and not has_words(self.undated_folder):
            raise BadInput("The setting `undated_folder` needs a word of its own, as in Undated/{owner}.")
        if self.part_folder:
            check_subfolder("part_folder", self.part_folder, _EVENT_FIELDS)
        check_file("file_name", self.file_name, ("date", "time", "camera", "owner", "original"))

    def event(self, start: int, finish: int, name: str | None, whose: Whose = _NOBODYS) -> str:
        """An event's folder, before any number."""
        return _render_dated(self.event_folder, start, finish, name, whose)

    def part(self, start: int, finish: int, place: str | None, whose: Whose = _NOBODYS) -> str:
        """The name of a part's folder inside its event's, before any number."""
        return _render_dated(self.part_folder, start, finish, place, whose)

    def snapshots(self, start: int, whose: Whose = _NOBODYS) -> str:
        """The folder of an event that is too small for its own."""
        return _render(self.snapshots_folder, start, whose)

    def screenshots(self, taken: int, whose: Whose = _NOBODYS) -> str:
        """The folder of a screenshot that has a date."""
        return _render(self.screenshots_folder, taken, whose)

    def undated(self, subfolders: str | None = None, whose: Whose = _NOBODYS) -> str:
        """The folder of an undated photo that came from these subfolders of its source."""
        top = _render(self.undated_folder, 0, whose)
        return "/".join(filter(None, (top, *map(safe_part, (subfolders or "").split("/")))))

    def read_event(self, folder: str) -> Fit | None:
        """None unless the template for events could have given this folder."""
        return None if self.is_snapshots(folder) or self.is_screenshots(folder) else _read(self.event_folder, folder)

    def is_part(self, folder: str) -> bool:
        """Whether it may be that of a part, in a folder that the template for events could have given."""
        return self.is_part_name(os.path.basename(folder)) and self.read_event(parent(folder)) is not None

    def is_part_name(self, name: str) -> bool:
        """Whether the template for parts could have given this name."""
        return bool(self.part_folder) and _read(self.part_folder, name) is not None

    def is_snapshots(self, folder: str) -> bool:
        """Also where the user has moved it, if its own name tells."""
        return _is_given_by(self.snapshots_folder, folder)

    def is_screenshots(self, folder: str) -> bool:
        """As `is_snapshots`, which goes first if both templates give the folder."""
        is_distinct = has_words(self.screenshots_folder) and not self.is_snapshots(folder)
        return is_distinct and _is_given_by(self.screenshots_folder, folder)

    def is_undated(self, folder: str) -> bool:
        """Whether it is the folder of the undated photos, or one below it."""
        return self.below_undated(folder) is not None

    def below_undated(self, folder: str) -> str | None:
        """The subfolders that `undated` would need in order to give this folder; None if it lies elsewhere."""
        pattern = folder_pattern(self.undated_folder)
        top = next((path for path in (folder, *ancestors(folder)) if pattern.fullmatch(path)), None)
        if top is None or (top != folder and self.event_folder.startswith(f"{self.undated_folder}/")):
            return None
        return folder[len(top) + 1 :]

    def is_eventless(self, folder: str) -> bool:
        """Whether it is for photos without an event: undated ones, screenshots, or those from a trash."""
        return folder == TRASHED or self.is_undated(folder) or self.is_screenshots(folder)


def _is_given_by(template: str, folder: str) -> bool:
    leaf = os.path.basename(template)
    if has_words(leaf):
        return bool(folder_pattern(leaf).fullmatch(os.path.basename(folder)))
    return bool(folder_pattern(template).fullmatch(folder))


def _read(template: str, folder: str) -> Fit | None:
    folder, unnamed = unnumbered(folder), for_unnamed(template)
    if unnamed != template and folder_pattern(unnamed).fullmatch(folder):
        return Fit(None, True)
    if not (match := folder_pattern(template).fullmatch(folder)):
        return None
    name = next(filter(None, match.groups()), None)
    if name and re.fullmatch(DATES, name):
        return Fit(None, True)
    return Fit(name, "{dates}" in template or "{day}" in template)


def _render_dated(template: str, start: int, finish: int, name: str | None, whose: Whose) -> str:
    if not safe_part(name or ""):
        template, name = without(for_unnamed(template), "name"), ""
    path = _render(template, start, whose, dates=dates_label(start, finish), name=name or "")
    return f"{path}_" if path.lower() == TRASHED.lower() else path


def _render(template: str, start: int, whose: Whose, **values: str) -> str:
    year, month, day = to_datetime(start).date().isoformat().split("-")
    values |= {"year": year, "month": month, "day": day, **whose._asdict()}
    template = without(template, *(field for field in _WHOSE if not values[field]))
    parts = [safe_part(part.format_map(values)) for part in template.split("/")]
    if not parts[-1] and ("dates" in values or not any(parts)):
        parts[-1] = values.get("dates", "_")
    path = "/".join(filter(None, parts))
    top, slash, rest = path.partition("/")
    return f"{top}_{slash}{rest}" if top.lower() == UNDONE.lower() else path


@lru_cache(maxsize=1024)
def safe_part(text: str) -> str:
    """The text as one visible folder name that exFAT and SMB accept too."""
    text = re.sub(r"[/\\]", "-", one_line(text)).lstrip(". @#$~-,").rstrip(". -_,")
    return str(_sanitizer(_PART_BYTES)(text, "")).strip(". ") if text else ""


@cache
def _sanitizer(max_bytes: int) -> Callable[[str, str], object]:
    return FileNameSanitizer(max_len=max_bytes, fs_encoding="utf-8").sanitize


def portable_name(name: str) -> str:
    """A file's name as exFAT and SMB would accept it."""
    return str(_sanitizer(255)(name.encode(errors="replace").decode(), "_"))


def dates_label(start: int, finish: int) -> str:
    """As `2026-08-14`, `2026-08-14 to 08-21` or `2026-12-30 to 2027-01-02`."""
    first, last = to_datetime(start).date(), to_datetime(finish).date()
    if first == last:
        return first.isoformat()
    return f"{first} to {last.isoformat()[5:] if first.year == last.year else last}"


def numbered(folder: str, number: int) -> str:
    """The folder of the nth event that wants it."""
    return folder if number == 1 else f"{folder} ({number})"


def unnumbered(folder: str) -> str:
    return re.sub(r" \(\d+\)$", "", folder)
