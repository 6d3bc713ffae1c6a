"""Why an event begins where it does, and its parts, from the stored strengths of its photos' gaps."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise

from photoevents.detect.reasons import in_words
from photoevents.detect.strength import PART_STRENGTH
from photoevents_store import Store
from photoevents_store.parts import Part
from photoevents_store.photos import Pin
from photoevents_store.timeline import EARLIEST, Point

Position = tuple[float, float]
PlaceNamer = Callable[[Sequence[Position]], str | None]

# Where detection wouldn't cut, and the event begins all the same.
_BY_PIN = {Pin.ANCHOR: "you split it here", Pin.FOLDER: "it came in a folder of its own"}


def reason_of(store: Store, event: int) -> str | None:
    """Why the event begins, in plain words. None if none of its own photos is on a track."""
    for first in store.timeline.members(event, limit=1):
        return _BY_PIN[first.pin] if not first.cut and first.pin in _BY_PIN else _reason_before(store, first)
    return None


def parts_of(store: Store, event: int, name_place: PlaceNamer) -> list[Part]:
    """The event's days and stops, or none if it has only one. Photos that are on no track follow by their times."""
    if not store.timeline.has_inner_gap(event, over_strength=PART_STRENGTH):
        return []
    groups = _members_by_part(store.timeline.members(event))
    if len(groups) < 2:
        return []
    times = store.outline.all_times(event)
    dated = [time for time in times if time is not None]
    edges = [0, *(bisect_left(dated, group[0].taken) for group in groups[1:]), len(dated)]
    return [
        Part(
            start=group[0].taken,
            finish=group[-1].taken,
            count=stop - start,
            index=len(times) - len(dated) + start,  # undated photos are listed first
            place=name_place([(p.lat, p.lon) for p in group if p.lat is not None and p.lon is not None]),
            reason=_reason_before(store, group[0]) if start else None,
        )
        for group, (start, stop) in zip(groups, pairwise(edges), strict=True)
    ]


def _members_by_part(members: list[Point]) -> list[list[Point]]:
    import numpy as np  # slow to import, and most corrections touch no event with parts

    from photoevents.detect.parts import opens_part
    from photoevents.service.events.detector import strengths_of
    from photoevents.service.events.members import timeline_of

    opens = opens_part(timeline_of(members), np.zeros(len(members), dtype=np.int64), strengths_of(members))
    return [members[start:stop] for start, stop in pairwise([*np.flatnonzero(opens), len(members)])]


def _reason_before(store: Store, photo: Point) -> str:
    previous = store.timeline.before(photo.owner, photo.taken)
    return "the first photo" if previous == EARLIEST else in_words(photo.reason, photo.taken - previous)
