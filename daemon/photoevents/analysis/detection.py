"""Runs one method over a timeline, and gives its rows back with their events."""

from collections.abc import Iterator, Sequence

import numpy as np

from photoevents.analysis.timeline_records import Records
from photoevents.detect.labels import UNLABELLED, Example
from photoevents.detect.methods import METHODS, make_detector
from photoevents.errors import BadInput


def rows_with_events(
    records: Records, method: str, *, granularity: float = 0.0, examples: Sequence[Example] = ()
) -> Iterator[list[str]]:
    """The header, then each row in its order. Events count from 1 in time order, and replace any old ones."""
    check_pictures(records, method)
    timeline = records.timeline
    labels = np.full(len(records.photos), UNLABELLED)
    labels[records.order] = make_detector(method, granularity=granularity, examples=examples).detect(timeline)
    if METHODS[method].needs_owners and (timeline.owner is None or len(np.unique(timeline.owner)) < 2):
        records.notes.append(f"{method} is made for many owners. It merges nearly all of one person's photos.")
    return _rows(records, labels.tolist())


def check_pictures(records: Records, method: str) -> None:
    if METHODS[method].needs_pictures and records.photos.features is None:
        raise BadInput(f"The method {method} compares pictures, and {records.source} has none. Give it a folder.")


def _rows(records: Records, labels: list[int]) -> Iterator[list[str]]:
    column = len(records.header) if records.event_column is None else records.event_column
    yield [*records.header[:column], "event", *records.header[column + 1 :]]
    for row, label in zip(records.rows(), labels, strict=True):
        row[column : column + 1] = ["" if label == UNLABELLED else str(label + 1)]
        yield row
