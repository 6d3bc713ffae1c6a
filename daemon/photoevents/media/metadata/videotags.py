"""The named texts of a video. QuickTime defines them, and converters carry them into other containers."""

import re

from photoevents.media.facts import Clock
from photoevents.media.findings import Findings, Trust
from photoevents.media.stamps import parse_stamp

_ISO_6709 = re.compile(r"([-+])(\d{1,6})(\.\d+)?([-+])(\d{1,7})(\.\d+)?", re.ASCII)
_MAKES = ("com.apple.quicktime.make", "com.android.manufacturer", "©mak", "manu", "make")
_MODELS = ("com.apple.quicktime.model", "com.android.model", "©mod", "©mdl", "modl", "model")
_PLACES = ("com.apple.quicktime.location.iso6709", "©xyz", "location")
_DATES = ("©day", "date_recorded", "date", "creation_time")


def read_tags(texts: dict[str, str], found: Findings) -> None:
    """`texts` is keyed by names in lower case."""
    found.add_stamp(Trust.ORIGINAL, parse_stamp(texts.get("com.apple.quicktime.creationdate", "")))
    for name in _DATES:
        _read_date(texts.get(name, ""), found)
    for name in _PLACES:
        if match := _ISO_6709.match(texts.get(name, "")[:100]):
            lat, lon = _degrees(match[1], match[2], match[3], 2), _degrees(match[4], match[5], match[6], 3)
            found.add_position(lat, lon)
    for name in _MAKES:
        found.add_camera(make=texts.get(name, ""))
    for name in _MODELS:
        found.add_camera(model=texts.get(name, ""))


def _read_date(text: str, found: Findings) -> None:
    stamp = parse_stamp(text)
    if stamp and stamp.offset_seconds == 0:
        stamp = stamp._replace(clock=Clock.UTC, offset_seconds=None)
    found.add_stamp(Trust.TEXT, stamp)


def _degrees(sign: str, whole: str, fraction: str | None, degree_digits: int) -> float:
    """ISO 6709 tells degrees, degrees with minutes, and those with seconds apart by their length."""
    parts = [whole[:degree_digits], *re.findall("..", whole[degree_digits:])]
    if len(whole) <= degree_digits + 1:
        parts = [whole]
    parts[-1] += fraction or ""
    degrees: float = sum(float(part) / 60**place for place, part in enumerate(parts))
    return -degrees if sign == "-" else degrees
