"""Photos as a file or a folder lists them, and the timeline that they make."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from photoevents.detect.labels import UNLABELLED
from photoevents.detect.ordering import time_order
from photoevents.detect.timeline import Ints, Timeline

_WORDS = re.compile(r"[^\s,;|]+")


@dataclass(frozen=True)
class Records:
    """One row for each photo, in the order of its source."""

    source: str
    photos: Timeline  # not yet sorted; a photo without a time has NaN seconds
    events: Ints | None  # as a person grouped them, if the source says
    header: list[str]
    rows: Callable[[], Iterator[list[str]]]
    event_column: int | None = None
    notes: list[str] = field(default_factory=list)  # what was left out, for the user

    @cached_property
    def order(self) -> Ints:
        """The rows that have a time, in the order of the timeline."""
        return time_order(self.photos, last_key=self.events)

    @cached_property
    def timeline(self) -> Timeline:
        return self.photos.take(self.order)

    @cached_property
    def labels(self) -> Ints | None:
        """The person's events in the order of the timeline, or None if no photo has one."""
        if self.events is None or (self.events[self.order] == UNLABELLED).all():
            return None
        return self.events[self.order]


def number_names(names: Sequence[str]) -> Ints:
    """Number the names in the alphabet's order, whatever their case. An empty name is `UNLABELLED`."""
    plain = {name: name.strip().casefold() for name in set(names)}
    numbers = {name: n for n, name in enumerate(sorted(set(plain.values()) - {""}))}
    return np.array([numbers.get(plain[name], UNLABELLED) for name in names], dtype=np.int64)


def split_tags(cells: Sequence[str]) -> list[frozenset[str]]:
    """The words of each cell. Equal cells share one set."""
    sets = {cell: frozenset(_WORDS.findall(cell.casefold())) for cell in set(cells)}
    return [sets[cell] for cell in cells]
