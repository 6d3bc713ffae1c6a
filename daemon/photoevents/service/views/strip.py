"""Reading a range of time in equal bins: how many photos, how much novelty, and where events start."""

import numpy as np

from photoevents.detect.novelty import HALF_WIDTH, novelty
from photoevents.detect.timeline import Floats, Ints
from photoevents.errors import BadInput
from photoevents.service.events.granularity import refuse_large
from photoevents.service.replies import Reply
from photoevents.service.requests import ShowStrip
from photoevents.service.views.state import View
from photoevents.times import MINUTE, format_time
from photoevents_store import Store


def strip(view: View, request: ShowStrip) -> Reply:
    """A bin's novelty is the highest of the gaps before its photos, at the library's scale."""
    if not (request.since and request.until):
        raise BadInput("Say which range the strip shows, with `from` and `to`.")
    store, (first, last), bins = view.store, request.seconds(), request.bins
    refuse_large(store, first, last)

    def bin_of(seconds: Floats) -> Ints:
        return ((seconds - first) * bins // (last + 1 - first)).astype(np.int64)

    density, highest = np.zeros(bins, dtype=np.int64), np.zeros(bins)
    for owner in store.timeline.owners():
        seconds, scores = _scored(store, owner, first, last)
        density += np.bincount(bin_of(seconds), minlength=bins)
        np.maximum.at(highest, bin_of(seconds), scores)
    events = store.outline.touching(first, last)
    starts = np.array([event.start for event in events if event.start >= first], dtype=float)
    return {
        "from": format_time(first),
        "to": format_time(last),
        "density": density.tolist(),
        "novelty": highest.round(3).tolist(),
        "boundaries": np.bincount(bin_of(starts), minlength=bins).tolist(),
    }


def _scored(store: Store, owner: int, first: int, last: int) -> tuple[Floats, Floats]:
    """The times of an owner's photos in a range, and the novelty of the gap before each."""
    # With the photos just outside, the values at the range's ends are those that detection saw.
    wider = store.timeline.before(owner, first, HALF_WIDTH), store.timeline.after(owner, last, HALF_WIDTH)
    seconds = np.fromiter((row[1] for row in store.timeline.track(owner, *wider)), dtype=np.float64)
    scores = np.zeros(len(seconds))
    if scale_minutes := store.meta.get("scale_minutes"):
        scores[1:] = novelty(seconds, scale_minutes * MINUTE)
    inside = (seconds >= first) & (seconds <= last)
    return seconds[inside], scores[inside]
