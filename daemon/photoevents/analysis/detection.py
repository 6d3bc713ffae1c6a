"""Runs one method over a timeline, and gives its rows back with their events."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from photoevents.analysis.timeline_records import Records
from photoevents.detect.auto import Auto
from photoevents.detect.incremental import Analysis, Incremental
from photoevents.detect.labels import UNLABELLED, Example
from photoevents.detect.methods import METHODS, Detector, make_detector, names_with
from photoevents.detect.timeline import Ints
from photoevents.errors import BadInput


def rows_with_events(
    records: Records, method: str, *, granularity: float = 0.0, examples: Sequence[Example] = (), parts: bool = False
) -> Iterator[list[str]]:
    """The header, then each row in its order. Events and parts count from 1 in time order, and replace old ones."""
    check_pictures(records, method)
    if parts and not METHODS[method].has_tree:
        raise BadInput(f"The method {method} finds no parts. These do: {names_with('has_tree')}.")
    timeline = records.timeline
    detector = _trained(method, granularity, examples, records.notes)
    if parts:
        with_tree = cast(Incremental, detector)
        events, part_labels = Analysis.of(timeline, with_tree).events_and_parts(with_tree)
        found = {"event": events, "part": part_labels}
    else:
        found = {"event": detector.detect(timeline)}
    if METHODS[method].needs_owners and (timeline.owner is None or len(np.unique(timeline.owner)) < 2):
        records.notes.append(f"{method} is made for many owners. It merges nearly all of one person's photos.")
    return _rows(records, found)


def check_pictures(records: Records, method: str) -> None:
    """Refuse a method that compares pictures where there are none."""
    if METHODS[method].needs_pictures and records.photos.features is None:
        raise BadInput(f"The method {method} compares pictures, and {records.source} has none. Give it a folder.")


def _trained(method: str, granularity: float, examples: Sequence[Example], notes: list[str]) -> Detector:
    """`auto` may find nothing to learn, so it says what it found."""
    untrained = make_detector(method, granularity=granularity)
    if not examples:
        return untrained
    if not isinstance(untrained, Auto):
        return make_detector(method, granularity=granularity, examples=examples)
    lesson = untrained.lesson(examples)
    notes.append(lesson.summary)
    return replace(untrained, taste=lesson.taste)


def _rows(records: Records, found: dict[str, Ints]) -> Iterator[list[str]]:
    header = list(records.header)
    old_columns = {name.strip().casefold(): column for column, name in enumerate(header)}
    columns = []
    for name, labels in found.items():
        column = records.event_column if name == "event" else old_columns.get(name)
        column = len(header) if column is None else column
        header[column : column + 1] = [name]
        by_row = np.full(len(records.photos), UNLABELLED)
        by_row[records.order] = labels
        columns.append((column, by_row.tolist()))
    yield header
    for index, row in enumerate(records.rows()):
        for column, numbers in columns:
            row[column : column + 1] = ["" if numbers[index] == UNLABELLED else str(numbers[index] + 1)]
        yield row
