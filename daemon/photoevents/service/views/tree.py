"""Reading the boundary tree: the events at every scale, and a preview of coarser or finer ones."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from photoevents.errors import BadInput
from photoevents.service.mirror.detector import context, detector_of, read_track, stored_profile
from photoevents.service.mirror.grouping import groups_of
from photoevents.service.records import Record
from photoevents.service.requests import Range, Regroup
from photoevents.service.views.state import View
from photoevents.settings import Settings
from photoevents.times import MINUTE, format_time
from photoevents_store import Store
from photoevents_store.photos import Pin
from photoevents_store.timeline import Point

MOST_PHOTOS = 200_000


def tree(view: View, request: Range) -> Record:
    """Each scale's events, coarsest first. An event's `parent` is its place in the scale before."""
    store, (first, last) = view.store, request.seconds()
    refuse_large(store, first, last)
    detector, profile, names = detector_of(store, view.settings), stored_profile(store), store.photos.owners()
    tracks = {owner: read_track(store, owner, first, last) for owner in store.timeline.owners()}
    scales: list[Record] = []
    parents: dict[int, np.ndarray] = {}
    for level, scale_seconds in enumerate(detector.scales_seconds):
        events: list[Record] = []
        for owner, track in tracks.items():
            seconds = track.timeline.seconds.astype(np.int64)
            is_start = (track.levels <= level) | (np.arange(len(seconds)) == 0)
            starts = np.flatnonzero(is_start)
            above = parents[owner][starts].tolist() if level else [None] * len(starts)
            parents[owner] = np.cumsum(is_start) - 1 + len(events)
            ends = np.append(starts[1:], len(seconds))[: len(starts)]
            columns = seconds[starts].tolist(), seconds[ends - 1].tolist(), (ends - starts).tolist(), above
            events += [
                {
                    "start": format_time(a),
                    "end": format_time(b),
                    "count": n,
                    "owner": names[owner],
                    "parent": parent,
                }
                for a, b, n, parent in zip(*columns, strict=True)
            ]
        known = profile is not None and level < len(profile.confidence)
        scales.append(
            {
                "scale_minutes": scale_seconds / MINUTE,
                "confidence": profile.confidence[level] if profile and known else None,
                "selected": profile is not None and profile.level == level,
                "events": events,
            }
        )
    return {"scale_minutes": store.meta.get("scale_minutes"), "scales": scales}


def refuse_large(store: Store, first: int, last: int) -> None:
    if store.timeline.count(first, last, limit=MOST_PHOTOS + 1) > MOST_PHOTOS:
        raise BadInput(f"That range holds over {MOST_PHOTOS:,} photos. Narrow it with `from` and `to`.")


def preview(view: View, request: Regroup) -> Record:
    return {
        "events": [
            {
                "start": format_time(group[0].taken),
                "end": format_time(group[-1].taken),
                "count": len(group),
                "first_photo": min(group, key=lambda point: (point.taken, point.id)).id,
            }
            for group in regrouped(view.store, view.settings, request)
        ]
    }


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
            points.append(point._replace(cut=int(segment_of[point.id] != current[point.owner])))
            current[point.owner] = segment_of[point.id]
    return groups_of(points)
