"""Reading the boundary tree: the events at every scale, and a preview of coarser or finer ones."""

import numpy as np

from photoevents.detect.strength import cuts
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
    detector, profile, names = detector_of(store, view.settings), stored_profile(store), store.photos.owners()
    tracks = {owner: read_track(store, owner, first, last) for owner in store.timeline.owners()}
    scales: list[Reply] = []
    parents: dict[int, np.ndarray] = {}
    for level, scale_seconds in enumerate(detector.scales_seconds):
        events: list[Reply] = []
        granularity = detector.granularity_of(level, profile) if profile else 0
        for owner, track in tracks.items():
            seconds = track.timeline.seconds.astype(np.int64)
            is_start = cuts(track.strengths, granularity) | (np.arange(len(seconds)) == 0)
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


def preview(view: View, request: Regroup) -> Reply:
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
