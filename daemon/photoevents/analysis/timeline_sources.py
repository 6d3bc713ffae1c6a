"""Reads a timeline from a CSV file, a folder of photos or a tree of event folders."""

import os
from pathlib import Path

import numpy as np

from photoevents.analysis.timeline_csv import read_csv
from photoevents.analysis.timeline_records import Records
from photoevents.detect.labels import Example
from photoevents.errors import BadInput
lazy from photoevents.analysis.timeline_photos import read_photos


def read_records(path: Path, *, date_order: str | None = None, pictures: bool = False) -> Records:
    """With `pictures`, a folder's photos get their features too."""
    records = read_photos(path, pictures=pictures) if os.path.isdir(path) else read_csv(path, date_order=date_order)
    if undated := int(np.isnan(records.photos.seconds).sum()):
        records.notes.append(f"{path}: {undated:,} of {len(records.photos):,} photos have no time, and so no event.")
    return records


def as_example(records: Records) -> Example:
    """The timeline with the events that a person gave it."""
    if records.labels is None:
        raise BadInput(
            f"{records.source} has no labelled photos. "
            "Give a CSV with a filled `event` column, or a folder that holds one folder for each event."
        )
    return Example(records.timeline, records.labels)
