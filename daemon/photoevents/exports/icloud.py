"""The CSV files in Apple's export of iCloud Photos: `Photo Details.csv`, and one list of names for each album.

Folders' names are translated in part, so a CSV is known by its header.
"""

import csv
import io
import re
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from photoevents.times import to_seconds

_PART = re.compile(r"(icloud\b\D*|\D*\bicloud\b\D*)\d+\D+\d+(\.zip)?", re.IGNORECASE)  # "iCloud Photos Part 1 of 3"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = (
    r"(?:\w+,? )?(?P<month>[a-z]{3})[a-z]* (?P<day>\d\d?), ?(?P<year>\d{4}),? "
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>am|pm)? ?(?:gmt|utc)"
)
_NAME, _TAKEN, _DELETED, _ALBUM = "imgname", "originalcreationdate", "deleted", "images"
_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 10


class Detail(NamedTuple):
    """What the export says of one file."""

    utc_seconds: int | None
    is_deleted: bool


class Sheet(NamedTuple):
    """What one CSV says. All is empty unless it is one of the export's."""

    details: dict[str, Detail]  # by the name of a file in its own folder
    album: list[str]  # the names of files in any part
    problems: list[str]


def is_part(name: str) -> bool:
    """Whether a zip or a folder is named as the parts of an export are."""
    return bool(_PART.fullmatch(name))


def is_trash(name: str) -> bool:
    """Whether a folder of an export holds what was deleted."""
    return name.lower() == "recently deleted"


def read_sheet(content: bytes) -> Sheet:
    """Apple's own lists, of memories, favourites and hidden photos, have other headers and so are no albums."""
    sheet = Sheet({}, [], [])
    text = content.decode("utf-8-sig", errors="replace")
    beginning = text[:1000].replace("\0", "").lower()
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=_TAKEN in beginning)
        try:
            for row in islice(rows, _MOST_TITLE_LINES):
                header = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
                if _NAME in header and _TAKEN in header:
                    for row in rows:
                        _add_detail(sheet, dict(zip(header, map(str.strip, row), strict=False)), rows.line_num)
                    return sheet
                if header[:1] == [_ALBUM] or "".join(header) == _ALBUM:
                    sheet.album.extend(name for row in rows if (name := _listed_name(row, header, separator)))
                    return sheet
        except csv.Error as error:
            if sheet.details or sheet.album:
                sheet.problems.append(f"line {rows.line_num} is not valid CSV ({error})")
                return sheet
    if _TAKEN in beginning:
        sheet.problems.append("its header can't be read. Use the file as Apple made it, or save it as UTF-8")
    return sheet


def _listed_name(row: list[str], header: list[str], separator: str) -> str:
    """In a list of one column, a name with a comma needn't be quoted."""
    return separator.join(row[:1] if all(header[:2]) and len(header) > 1 else row).strip(f" {separator}")


def _add_detail(sheet: Sheet, row: dict[str, str], line: int) -> None:
    name, taken = row.get(_NAME), row.get(_TAKEN, "")
    if not name or name.lower() == _NAME:
        return
    utc_seconds = _utc_seconds(taken)
    if taken and utc_seconds is None:
        sheet.problems.append(f'line {line} has "{taken}", which is no date like "Sunday March 14,2021 2:30 PM GMT"')
    sheet.details[name] = Detail(utc_seconds, row.get(_DELETED, "").lower() in ("yes", "true"))


def _utc_seconds(text: str) -> int | None:
    """Not `strptime`, which reads the names of months in the user's language."""
    match = re.fullmatch(_DATE, " ".join(text.lower().split()))
    if not match:
        return None
    year, day, hour, minute, second = (int(match[part] or 0) for part in ("year", "day", "hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"] == "pm" else 0)
    try:
        return to_seconds(datetime(year, _MONTHS.index(match["month"]) + 1, day, hour, minute, second))
    except ValueError:
        return None
