"""The parts of an event, its days and stops, as `Event.parts` holds them."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple


class Part(NamedTuple):
    """One stretch of an event's time. An event has no parts, or at least two that hold all its dated photos."""

    start: int
    finish: int
    count: int  # type: ignore[assignment]
    index: int  # type: ignore[assignment]  # of its first photo, as `Photos.of_event` lists the event's
    place: str | None
    reason: str | None  # why it begins; the first part's is the event's, and is left out here


def encode_parts(parts: Sequence[Part]) -> str:
    """The value for `Event.parts`."""
    return json.dumps(parts, ensure_ascii=False, separators=(",", ":"))


def decode_parts(text: str) -> list[Part]:
    """The parts in `Event.parts`, in time order."""
    return [Part(*fields) for fields in json.loads(text)]


def part_at(parts: Sequence[Part], taken: int) -> Part:
    """The part that holds a photo of the event. One from before the first part belongs to the first."""
    return parts[max(bisect_right(parts, taken, key=lambda part: part.start) - 1, 0)]
