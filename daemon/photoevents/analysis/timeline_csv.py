"""Reads a timeline from a CSV file. A cell that can't be read is refused with its line, never skipped."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from photoevents.analysis.csv_layout import MOST_ROWS, BadCell, Table, open_table
from photoevents.analysis.csv_numbers import read_degrees
from photoevents.analysis.csv_times import read_times
from photoevents.analysis.timeline_records import Records, number_names, split_tags
from photoevents.detect.timeline import Floats, Timeline
from photoevents.errors import BadInput

_COLUMNS = ("taken", "lat", "lon", "owner", "tags", "uploaded", "event")


def read_csv(path: Path, *, date_order: str | None = None) -> Records:
    """Only the column `taken` is needed. `date_order` is "dmy", "mdy" or "ymd", for dates that could be either."""
    table = open_table(path, "taken")
    cells = _columns(table)
    if ("lat" in cells) != ("lon" in cells):
        raise table.error(table.header_line, "it has only one of the columns `lat` and `lon`. Add the other.")

    def numbers(name: str, read: Callable[[list[str]], Floats]) -> Floats:
        if name not in cells:
            return np.full(len(cells["taken"]), np.nan)
        try:
            return read(cells[name])
        except BadCell as error:
            raise _located(table, name, error) from error

    times = partial(read_times, date_order=date_order)
    seconds = numbers("taken", times)
    lat = numbers("lat", partial(read_degrees, limit=90))
    lon = numbers("lon", partial(read_degrees, limit=180))
    # Devices without a fix write 0,0.
    unknown = np.isnan(lat + lon) | ((lat == 0) & (lon == 0))
    lat[unknown] = lon[unknown] = np.nan
    photos = Timeline(
        seconds,
        lat,
        lon,
        owner=number_names(cells["owner"]) + 1 if "owner" in cells else None,
        uploaded=numbers("uploaded", times) if "uploaded" in cells else None,
        tags=split_tags(cells["tags"]) if "tags" in cells else None,
    )
    return Records(
        str(path),
        photos,
        number_names(cells["event"]) if "event" in cells else None,
        table.header,
        rows=lambda: (row for _, row in table.rows()),
        event_column=table.column("event"),
    )


def _columns(table: Table) -> dict[str, list[str]]:
    places = {name: place for name in _COLUMNS if (place := table.column(name)) is not None}
    columns: dict[str, list[str]] = {name: [] for name in places}
    appenders = [(place, columns[name].append) for name, place in places.items()]
    for count, (line, row) in enumerate(table.rows(), 1):
        if count > MOST_ROWS:
            raise table.error(line, f"it has more than {MOST_ROWS:,} rows. Split it by year.")
        for place, append in appenders:
            append(row[place])
    return columns


def _located(table: Table, name: str, error: BadCell) -> BadInput:
    place = table.column(name) or 0
    line = next(line for line, row in table.rows() if row[place] == error.value)
    return table.error(line, f"{name} {error.value[:60]!r} {error}")
