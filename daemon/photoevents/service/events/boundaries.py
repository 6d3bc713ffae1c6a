"""Why an event begins where it does, and its parts, from the stored strengths of its photos' gaps.

Only the photos at the strong gaps are read, so a crowded event costs little more than a small one.
"""

from collections.abc import Callable
from itertools import pairwise

lazy import numpy as np

from photoevents.detect.reasons import in_words
from photoevents_store import Store
from photoevents_store.parts import Part
from photoevents_store.photos import Pin
from photoevents_store.timeline import EARLIEST, LATEST, Point
lazy from photoevents.detect.parts import opens_part
lazy from photoevents.service.events.detector import strengths_of
lazy from photoevents.service.events.members import timeline_of

# Where detection wouldn't cut, and the event begins all the same.
_BY_PIN = {Pin.ANCHOR: "you split it here", Pin.FOLDER: "it came in a folder of its own"}


def reason_of(store: Store, event: int) -> str | None:
    """Why the event begins, in plain words. None if none of its own photos is on a track."""
    if (first := store.timeline.first_member(event)) is None:
        return None
    return _BY_PIN[first.pin] if not first.cut and first.pin in _BY_PIN else _reason_before(store, first)


def parts_of(store: Store, event: int, place_between: Callable[[int, int], str | None]) -> list[Part]:
    """The event's days and stops, or none if it has only one. Photos that are on no track follow by their times."""
    first = store.timeline.first_member(event)
    openers = [point for point in store.timeline.part_openers(event) if point != first]
    if first is None or not openers:
        return []
    ends = _ends_of_parts(_outermost_photos(store, event, [first, *openers]))
    edges = [EARLIEST, *(opener.taken for opener, _ in ends[1:]), LATEST]
    counts = [store.outline.count_between(event, start, stop - 1) for start, stop in pairwise(edges)]
    index = store.outline.extent(event)[0] - sum(counts)  # undated photos are listed first
    parts: list[Part] = []
    for (opener, closer), count in zip(ends, counts, strict=True):
        place, reason = place_between(opener.taken, closer.taken), _reason_before(store, opener) if parts else None
        parts.append(
            Part(start=opener.taken, finish=closer.taken, count=count, index=index, place=place, reason=reason)
        )
        index += count
    return parts if len(parts) > 1 else []


def _outermost_photos(store: Store, event: int, openers: list[Point]) -> list[Point]:
    """The first and the last photo of each owner's runs between strong gaps, which are all that parts depend on."""
    timeline, owners = store.timeline, {opener.owner for opener in openers}
    closers = [timeline.last_member(event, opener.owner, before=opener.taken) for opener in openers[1:]]
    closers += [timeline.last_member(event, owner) for owner in owners]
    # The sort is stable, so an opener stays before a closer of the same second.
    return sorted(dict.fromkeys([*openers, *filter(None, closers)]), key=lambda point: point.taken)


def _ends_of_parts(points: list[Point]) -> list[tuple[Point, Point]]:
    opens = opens_part(timeline_of(points), np.zeros(len(points), dtype=np.int64), strengths_of(points))
    return [(points[start], points[stop - 1]) for start, stop in pairwise([*np.flatnonzero(opens), len(points)])]


def _reason_before(store: Store, photo: Point) -> str:
    previous = store.timeline.before(photo.owner, photo.taken)
    return "the first photo" if previous == EARLIEST else in_words(photo.reason, photo.taken - previous)
