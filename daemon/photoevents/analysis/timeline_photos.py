"""Reads a timeline from a folder of photos. The folders within it are taken as a person's events."""

import os
import re
from pathlib import Path

import numpy as np

from photoevents.analysis.inspection import Inspected, inspect
from photoevents.analysis.timeline_records import Records, number_names, split_tags
from photoevents.detect.timeline import Timeline
from photoevents.errors import BadInput
from photoevents.text import escaped
from photoevents.times import format_time
lazy from photoevents.analysis.feature_cache import cache_path, cached_features

_HEADER = ["path", "taken", "lat", "lon", "camera", "tags"]
_SNAPSHOTS = re.compile(r"(?:[\d-]+ )?Snapshots")
_FORMULA_STARTS = ("=", "+", "-", "@")
_MOST_NOTES = 10


def read_photos(folder: Path, *, pictures: bool = False) -> Records:
    """Companions count as one photo. With `pictures`, each photo gets its features."""
    found = list(inspect([str(folder)]))
    notes = [f"Left out {file.path}: {file.error}" for file in found if file.error]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"Left out {len(notes) - _MOST_NOTES:,} more files."]
    photos = sorted((file for file in found if file.is_lead and not file.error), key=lambda file: file.path)
    if not photos:
        raise BadInput(" ".join([f"Found no photos in {folder}.", *notes[:1]]))
    seconds, lat, lon = np.array(
        [(photo.taken_seconds, photo.facts.lat, photo.facts.lon) for photo in photos], dtype=np.float64
    ).T
    tags = split_tags([" ".join(photo.tags) for photo in photos])
    features = cached_features([photo.path for photo in photos], cache_path()) if pictures else None
    timeline = Timeline(seconds, lat, lon, tags=tags, features=features)
    events = number_names([_event_folder(photo.path, folder) for photo in photos])
    return Records(str(folder), timeline, events, _HEADER, rows=lambda: map(_row, photos), notes=notes)


def _event_folder(path: str, root: Path) -> str:
    """Empty for a photo that lies loose at the top, or among a library's snapshots."""
    folder = os.path.dirname(os.path.relpath(path, root))
    return "" if _SNAPSHOTS.fullmatch(os.path.basename(folder)) else folder


def _row(photo: Inspected) -> list[str]:
    return [
        _as_text(photo.path),
        format_time(photo.taken_seconds) or "",
        *("" if degrees is None else f"{degrees:.6f}" for degrees in (photo.facts.lat, photo.facts.lon)),
        _as_text(photo.facts.camera or ""),
        _as_text("; ".join(photo.tags)),
    ]


def _as_text(value: str) -> str:
    """A cell that a spreadsheet won't run as a formula, with no control codes for a terminal to obey."""
    shown = escaped(value)
    return f"'{shown}" if shown.lstrip().startswith(_FORMULA_STARTS) else shown
