"""Finds the table in a CSV file as people save it: its separator, its header and its rows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from photoevents.errors import BadInput

MOST_BYTES = 256 * 2**20
MOST_ROWS = 5_000_000
MOST_COLUMNS = 1000
MOST_TITLE_LINES = 100
_SEPARATORS = ",;\t|"
_SYNONYMS = {"latitude": "lat", "longitude": "lon", "long": "lon", "lng": "lon", "keywords": "tags"}
_UNIT_OR_MARKS = re.compile(r"\(.*\)|\[.*\]|[\W_]")


class BadCell(ValueError):
    """A cell that can't be read. The message goes on from the cell's value, as in "is not a number"."""

    def __init__(self, value: str, problem: str) -> None:
        super().__init__(problem)
        self.value = value


@dataclass(frozen=True)
class Table:
    """A CSV file, kept as its bytes: a million parsed rows would take ten times the memory."""

    path: Path
    content: bytes
    separator: str
    padded: bool  # with a space after each separator
    header_line: int  # from 1
    header: list[str]

    def column(self, name: str) -> int | None:
        """Where the column with this plain name is, however the header spells it."""
        found = [i for i, cell in enumerate(self.header) if _plain_name(cell) == name]
        if len(found) > 1:
            raise self.error(self.header_line, f"{len(found)} columns are named `{name}`. Keep one of them.")
        return found[0] if found else None

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that holds anything, as wide as the header, with the number of its last line."""
        lines = islice(_lines(self.content), self.header_line, None)
        # Strict, because an unclosed quote would otherwise swallow the rows after it.
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True)
        width, line = len(self.header), self.header_line
        try:
            for row in reader:
                line = self.header_line + reader.line_num
                if "".join(row).strip() and row != self.header:
                    yield line, row if len(row) == width else self._fitted(line, row)
        except csv.Error as error:
            raise self.error(line + 1, f"this is not valid CSV ({error}). Check its quotes.") from error

    def error(self, line: int, problem: str) -> BadInput:
        return BadInput(f"Cannot read {self.path}, line {line}: {problem}")

    def _fitted(self, line: int, row: list[str]) -> list[str]:
        width = len(self.header)
        if "".join(row[width:]).strip():
            raise self.error(
                line,
                f"it has {len(row)} cells, but the header has {width}. "
                f"Put quotes around cells that hold {self.separator!r}.",
            )
        return row[:width] + [""] * (width - len(row))


def open_table(path: Path, key: str) -> Table:
    """Read the file, whose header is the first line with a column named `key`."""
    content = _read(path)
    for number, line in enumerate(islice(_lines(content), MOST_TITLE_LINES + 1), 1):
        splits = [(separator, _split(line, separator)) for separator in _SEPARATORS]
        separator, header = max(splits, key=lambda split: (_holds(split[1], key), len(split[1])))
        if _holds(header, key):
            return Table(path, content, separator, f"{separator} " in line, number, header)
    raise BadInput(
        f"Cannot read {path}: found no header with a `{key}` column. "
        f"Give the column of capture times that name, and save the file as CSV in UTF-8."
    )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
    if len(content) > MOST_BYTES:
        raise BadInput(f"Cannot read {path}: it is larger than {MOST_BYTES >> 20} MiB. Split it by year.")
    return content


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig", errors="surrogateescape", newline="")


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line that could be a header; none for any other."""
    if len(line) > csv.field_size_limit() or line.count(separator) >= MOST_COLUMNS or "\0" in line:
        return []
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _holds(header: list[str], key: str) -> bool:
    return any(_plain_name(cell) == key for cell in header)


def _plain_name(cell: str) -> str:
    """`Latitude (deg)` is `lat`."""
    name = _UNIT_OR_MARKS.sub("", cell[:100]).casefold()
    return _SYNONYMS.get(name, name)
