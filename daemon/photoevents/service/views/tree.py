"""Reading the boundary tree: the events at every scale, and a preview of coarser or finer ones."""

import numpy as np

from photoevents.detect.strength import cuts
from photoevents.detect.timeline import Ints
from photoevents.service.events.detector import detector_of, read_track, stored_profile
from photoevents.service.events.granularity import refuse_large, regrouped
from photoevents.service.replies import Reply
from photoevents.service.requests import Range, Regroup
from photoevents.service.views.state import View
from photoevents.times import MINUTE, format_time


def tree(view: View, request: Range) -> Reply:
    """Each scale's events, coarsest first. An event's `parent` is its place in the scale before."""
    store, (first, last) = view.store, request.seconds()
    refuse_large(store, first, last)
    detector, profile, owners = detector_of(store, view.settings), stored_profile(store), store.photos.owners()
    tracks = {owner: read_track(store, owner, first, last) for owner in store.timeline.owners()}
    scales: list[Reply] = []
    places: dict[int, Ints] = {}  # by owner, the place of each photo's event in the scale before
    for level, scale_seconds in enumerate(detector.scales_seconds):
        events: list[Reply] = []
        granularity = detector.granularity_of(level, profile) if profile else 0
        for owner, track in tracks.items():
            seconds = track.timeline.seconds.astype(np.int64)
            is_start = cuts(track.strengths, granularity) | (np.arange(len(seconds)) == 0)
            above = places.get(owner)
            places[owner] = np.cumsum(is_start) - 1 + len(events)
            events += _events_of_track(seconds, np.flatnonzero(is_start), owners[owner], above)
        scales.append(
            {
                "scale_minutes": scale_seconds / MINUTE,
                "confidence": profile.confidence[level] if profile and level < len(profile.confidence) else None,
                "selected": profile is not None and profile.level == level,
                "events": events,
            }
        )
    return {"scale_minutes": store.meta.get("scale_minutes"), "scales": scales}


def _events_of_track(seconds: Ints, starts: Ints, owner: str, above: Ints | None) -> list[Reply]:
    """`starts` are the indices of their first photos, and `above` has each photo's parent."""
    ends = np.append(starts[1:], len(seconds))[: len(starts)]
    parents = [None] * len(starts) if above is None else above[starts].tolist()
    columns = seconds[starts].tolist(), seconds[ends - 1].tolist(), (ends - starts).tolist(), parents
    return [
        {"start": format_time(first), "end": format_time(last), "count": count, "owner": owner, "parent": parent}
        for first, last, count, parent in zip(*columns, strict=True)
    ]


def preview(view: View, request: Regroup) -> Reply:
    """The events that `regroup` would make of the range. Nothing is changed."""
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
