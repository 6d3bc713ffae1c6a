"""Folder names: from templates, and read back from folders that people named.

A name that comes from a user or from metadata is always one harmless part of a path.
"""

import re
from dataclasses import dataclass
from string import Formatter

from pathvalidate import sanitize_filename

from photoevents.errors import BadInput
from photoevents.times import to_datetime

UNDONE = "Undone"
_PART_BYTES = 200  # leaves room for a clash's number within every file system's 255
_DATES = re.compile(r"\d{4}-\d\d-\d\d( to (\d{4}-)?\d\d-\d\d)?(?![^ _.,-])[ _.,-]*")
_NUMBER = re.compile(r"(^| )\(\d+\)$")
_MONTH = (
    r"(jan(uary?)?|feb(ruary?)?|mar(ch)?|märz|apr(il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(ust)?"
    r"|sep(t|tember)?|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?)"
)
_CALENDAR = re.compile(rf"(\d{{4}}|\d{{1,2}}|{_MONTH}|[-_. ()])*", re.IGNORECASE)
_ONE_DAY = re.compile(r"\d{4}[-_. ]?\d\d[-_. ]?\d\d")
_CONTAINER = re.compile(r"dcim|\d{3}[a-z_]\w{4}|camera( roll| uploads)?|(.* )?snapshots", re.IGNORECASE)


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


def safe_part(text: str) -> str:
    """The text as one visible folder name that exFAT and SMB accept too."""
    text = re.sub(r"[/\\]", "-", "".join(c if c.isprintable() or c == "\u200d" else " " for c in text))
    text = " ".join(text.split()).lstrip(". @#$~").rstrip(". -_,")
    return str(sanitize_filename(text, max_len=_PART_BYTES, fs_encoding="utf-8")).strip(". ") if text else ""


def portable_name(name: str) -> str:
    """A file's name as exFAT and SMB would accept it."""
    return str(sanitize_filename(name.encode(errors="replace").decode(), "_", fs_encoding="utf-8"))


def dates_label(start: int, finish: int) -> str:
    """As `2026-08-14`, `2026-08-14 to 08-21` or `2026-12-30 to 2027-01-02`."""
    first, last = to_datetime(start).date(), to_datetime(finish).date()
    if first == last:
        return first.isoformat()
    return f"{first} to {last.isoformat()[5:] if first.year == last.year else last}"


def numbered(folder: str, number: int) -> str:
    """The folder of the nth event that wants it."""
    return folder if number == 1 else f"{folder} ({number})"


def name_in(folder: str) -> str | None:
    """The event's name in a folder's name: what follows the dates."""
    leaf = folder.rpartition("/")[2].encode(errors="replace").decode()
    if dates := _DATES.match(leaf):
        return _NUMBER.sub("", leaf[dates.end() :]) or None
    return leaf


def could_name_an_event(folder: str) -> bool:
    """False for the library's top, a year, a month, and the folders that cameras and we fill by the month."""
    leaf = folder.rpartition("/")[2]
    return bool(_ONE_DAY.match(leaf)) or not (_CALENDAR.fullmatch(leaf) or _CONTAINER.fullmatch(leaf))
