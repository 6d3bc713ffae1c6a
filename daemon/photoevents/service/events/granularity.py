"""The events that a range of time would have if detection were finer or coarser."""

from collections.abc import Sequence

from msgspec.structs import replace

from photoevents.detect.strength import cuts
from photoevents.errors import BadInput
from photoevents.service.events.detector import strengths_of
from photoevents.service.events.members import groups_of
from photoevents.service.requests import Regroup
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.photos import Pin
from photoevents_store.timeline import Point

MOST_PHOTOS = 200_000


def refuse_large(store: Store, first: int, last: int) -> None:
    if store.timeline.count(first, last, limit=MOST_PHOTOS + 1) > MOST_PHOTOS:
        raise BadInput(f"That range holds over {MOST_PHOTOS:,} photos. Narrow it with `from` and `to`.")


def regrouped(store: Store, settings: Settings, request: Regroup) -> Sequence[list[Point]]:
    """How detection would group the photos of the events in a range, made finer or coarser. Guests stay put."""
    events = store.outline.touching(*request.seconds())
    if not events:
        return []
    first, last = events[0].start, max(event.finish for event in events)
    refuse_large(store, first, last)
    wanted, everyone = {event.id for event in events}, store.timeline.points(first, last)
    is_cut = cuts(strengths_of(everyone), settings.granularity + request.granularity).tolist()
    points: list[Point] = []
    # A cut before a photo that is left out passes to its owner's next photo.
    passed_cut: set[int] = set()
    for point, cut in zip(everyone, is_cut, strict=True):
        if cut:
            passed_cut.add(point.owner)
        if point.event in wanted and point.pin != Pin.GUEST:
            points.append(replace(point, cut=point.owner in passed_cut))
            passed_cut.discard(point.owner)
    return groups_of(points)
