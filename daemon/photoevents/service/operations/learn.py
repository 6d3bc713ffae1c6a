"""`learn`: fitting the default method to the user's own events, where that shows a gain."""

from pathlib import Path

import msgspec
import numpy as np

from photoevents.analysis.timeline_sources import as_example, read_records
from photoevents.detect.labels import UNLABELLED
from photoevents.detect.timeline import Ints, Timeline
from photoevents.detect.tuning import tune
from photoevents.errors import BadInput
from photoevents.service.events.detector import learned_auto
from photoevents.service.events.members import timeline_of
from photoevents.service.library import Library
from photoevents.service.operations.upkeep import rescale
from photoevents.service.replies import Reply
from photoevents.service.requests import Learn
from photoevents_store import Store
from photoevents_store.photos import Pin
from photoevents_store.timeline import EARLIEST, LATEST


def learn(library: Library, request: Learn) -> Reply:
    store = library.store
    if request.forget:
        store.meta.set("learned", None)
        rescale(library)
        return {"applied": True, "summary": "Detection is back to its defaults."}
    if library.settings.method != "auto":
        raise BadInput("`learn` tunes the method auto, and the settings choose another.")
    timeline, labels = as_example(read_records(Path(request.tree))) if request.tree else _own_events(store)
    tuned = tune(timeline, labels, base=learned_auto(store))
    if tuned.gain:
        store.meta.set("learned", msgspec.json.encode(tuned.method).decode())
        rescale(library)
    scores = {"events": tuned.events, "f_before": tuned.base_f, "f_after": tuned.tuned_f}
    return {"applied": tuned.gain, "summary": tuned.summary, **scores}


def _own_events(store: Store) -> tuple[Timeline, Ints]:
    """The whole timeline, labelled only where the user has named or corrected an event."""
    points = [point for point in store.timeline.points(EARLIEST, LATEST) if point.pin != Pin.GUEST]
    chosen = {point.event for point in points if point.pin == Pin.ANCHOR}
    labels = [point.event if point.event in chosen else UNLABELLED for point in points]
    return timeline_of(points), np.array(labels, dtype=np.int64)
