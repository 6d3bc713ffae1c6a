"""Reads a column of latitudes or longitudes, with a decimal point or comma, or in degrees and minutes."""

import math
import re

import numpy as np

from photoevents.analysis.csv_layout import BadCell
from photoevents.detect.timeline import Floats

_DASHES = {"-", "--", "\N{EN DASH}", "\N{EM DASH}"}
_BLANKS = {"", "?", "na", "n/a", "#n/a", "nan", "nat", "none", "null", "\\n", *_DASHES}
_SPELLINGS = str.maketrans(
    {
        ",": ".",
        "\N{FULLWIDTH FULL STOP}": ".",
        "\N{FULLWIDTH HYPHEN-MINUS}": "-",
        "\N{MINUS SIGN}": "-",
        "\N{EN DASH}": "-",
    }
)
_NUMBER = r"\d{1,3}(?:\.\d*)?"
_ANGLE = re.compile(
    rf"(?P<before>[nsew+-])? ?(?P<degrees>{_NUMBER}) ?(?:(?:°|deg) ?"
    rf"(?:(?P<minutes>{_NUMBER}) ?['\N{{PRIME}}] ?(?:(?P<seconds>{_NUMBER}) ?[\"\N{{DOUBLE PRIME}}] ?)?)?)?"
    r"(?P<after>[nsew])?"
)


def is_blank(cell: str) -> bool:
    """Whether the cell is one of the ways in which programs write "unknown"."""
    return cell.strip().casefold() in _BLANKS


def read_degrees(cells: list[str], limit: int) -> Floats:
    """Degrees from `-limit` to `limit`, NaN where unknown."""
    try:
        degrees = np.array([float(cell.replace(",", ".")) if cell else math.nan for cell in cells])
    except ValueError:
        degrees = np.array([_degrees(cell) for cell in cells])
    if (outside := np.abs(degrees) > limit).any():
        raise BadCell(cells[outside.argmax()], f"is not between -{limit} and {limit} degrees.")
    return degrees


def _degrees(cell: str) -> float:
    if is_blank(cell):
        return math.nan
    text = cell.translate(_SPELLINGS).strip().removeprefix("'")
    try:
        return float(text)
    except ValueError:
        angle = _ANGLE.fullmatch(text.casefold())
    if not angle or (angle["before"] and angle["after"]):
        raise BadCell(cell, "is not a number of degrees. Write it as in -9.14, or leave it empty.")
    size = float(angle["degrees"]) + float(angle["minutes"] or 0) / 60 + float(angle["seconds"] or 0) / 3600
    return -size if (angle["before"] or angle["after"]) in ("-", "s", "w") else size
