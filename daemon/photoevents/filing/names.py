"""Folder names from templates, and back.

A name that comes from a user or from metadata is always one harmless part of a path.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple

from photoevents.errors import BadInput
from photoevents.filing.marker import UNDONE
from photoevents.text import one_line
from photoevents.times import to_datetime

_PART_BYTES = 200  # leaves room for a clash's number within every file system's 255
_DATES = r"\d{4}-\d\d-\d\d(?: to (?:\d{4}-)?\d\d-\d\d)?"
_FIELDS = {"year": r"\d{4}", "month": r"\d\d", "day": r"\d\d", "dates": _DATES, "name": "([^/]*?)"}


class Fit(NamedTuple):
    """What a folder says, read as the template for events."""

    name: str | None
    is_dated: bool  # it holds a day


@dataclass(frozen=True)
class Templates:
    """The three folder settings. Making one checks them."""

    event_folder: str
    snapshots_folder: str
    undated_folder: str

    def __post_init__(self) -> None:
        _check("event_folder", self.event_folder, ("year", "month", "day", "dates", "name"))
        _check("snapshots_folder", self.snapshots_folder, ("year", "month"))
        _check("undated_folder", self.undated_folder, ())

    def event(self, start: int, finish: int, name: str | None) -> str:
        return _render(self.event_folder, start, dates=dates_label(start, finish), name=name or "")

    def snapshots(self, start: int) -> str:
        return _render(self.snapshots_folder, start)

    def undated(self) -> str:
        return _render(self.undated_folder, 0)

    def read_event(self, folder: str) -> Fit | None:
        """None unless the template for events could have given this folder."""
        match = _pattern(self.event_folder).fullmatch(unnumbered(folder))
        if not match or self.is_snapshots(folder):
            return None
        name = next(filter(None, match.groups()), None)
        if name and re.fullmatch(_DATES, name):  # the dates stand in for a missing name
            return Fit(None, True)
        return Fit(name, "{dates}" in self.event_folder or "{day}" in self.event_folder)

    def is_snapshots(self, folder: str) -> bool:
        """Also where the user has moved it, if its own name tells."""
        leaf = os.path.basename(self.snapshots_folder)
        if re.search(r"[^\W\d]", leaf.format(year="", month="")):
            return bool(_pattern(leaf).fullmatch(os.path.basename(folder)))
        return bool(_pattern(self.snapshots_folder).fullmatch(folder))


@cache
def _pattern(template: str) -> re.Pattern[str]:
    *above, leaf = template.split("/")
    pattern = "".join(f"(?:{_part_pattern(part)}/){'?' * (part == '{name}')}" for part in above)
    return re.compile(pattern + _part_pattern(leaf))


def _part_pattern(part: str) -> str:
    """Punctuation is optional, because `safe_part` drops some, and all that is left beside an empty name."""
    return "".join(
        "".join(re.escape(c) + "?" * (not c.isalnum()) for c in literal) + _FIELDS.get(field or "", "")
        for literal, field, _, _ in Formatter().parse(part)
    )


def _check(setting: str, template: str, allowed: tuple[str, ...]) -> None:
    try:
        fields = [field for field in Formatter().parse(template) if field[1] is not None]
    except ValueError as error:
        raise BadInput(f"The setting `{setting}` is wrong: {error}.") from None
    for _, field, spec, conversion in fields:
        if field not in allowed or spec or conversion:
            offer = ", ".join(f"{{{name}}}" for name in allowed) or "no fields"
            raise BadInput(f"The setting `{setting}` can't use {{{field}}} like that. It may use {offer}.")
    if "\\" in template:
        raise BadInput(f"The setting `{setting}` has a backslash. Separate folders with /.")
    parts = template.split("/")
    if any(not part.strip() or part.strip().startswith(".") for part in parts) or parts[0] == UNDONE:
        raise BadInput(f"The setting `{setting}` must be a visible folder inside the library, not {template!r}.")


def _render(template: str, start: int, **fields: str) -> str:
    year, month, day = to_datetime(start).date().isoformat().split("-")
    parts = [safe_part(part.format(year=year, month=month, day=day, **fields)) for part in template.split("/")]
    parts[-1] = parts[-1] or fields.get("dates", "_")
    path = "/".join(filter(None, parts))
    return f"{path}_" if path.lower() == UNDONE.lower() else path


@lru_cache(maxsize=1024)
def safe_part(text: str) -> str:
    """The text as one visible folder name that exFAT and SMB accept too."""
    text = re.sub(r"[/\\]", "-", one_line(text)).lstrip(". @#$~-,").rstrip(". -_,")
    return str(_sanitizer(_PART_BYTES)(text, "")).strip(". ") if text else ""


@cache
def _sanitizer(max_bytes: int) -> Callable[[str, str], object]:
    from pathvalidate import FileNameSanitizer  # most commands name no folder, and needn't pay for the import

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
