"""The events that a range of time would have if detection were finer or coarser."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from photoevents.errors import BadInput
from photoevents.service.events.detector import context, detector_of, read_track, stored_profile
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
    profile = stored_profile(store)
    if not events or profile is None:
        return []
    first, last = events[0].start, max(event.finish for event in events)
    refuse_large(store, first, last)
    detector = detector_of(store, settings, finer=request.granularity)
    segment_of: dict[int, int] = {}
    for owner in store.timeline.owners():
        track = read_track(store, owner, *context(store, detector, owner, first, last))
        if len(track.ids):
            cuts = detector.cut(track.timeline, detector.levels(track.timeline.seconds), profile, owner)
            segment_of.update(zip(track.ids.tolist(), np.cumsum(np.append(1, cuts)).tolist(), strict=True))
    wanted, points = {event.id for event in events}, []
    current: defaultdict[int, int] = defaultdict(int)
    for point in store.timeline.points(first, last):
        if point.event in wanted and point.pin != Pin.GUEST:
            points.append(point._replace(cut=segment_of[point.id] != current[point.owner]))
            current[point.owner] = segment_of[point.id]
    return groups_of(points)
