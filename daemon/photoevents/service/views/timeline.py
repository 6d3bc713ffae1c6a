"""A library's whole timeline with its events, for `plot`."""

from contextlib import closing

import numpy as np

from photoevents.analysis.plot_view import Detection
from photoevents.errors import BadInput
from photoevents.service.events.detector import detector_of, stored_profile
from photoevents.service.events.members import timeline_of
from photoevents.service.faults import pausing
from photoevents.service.location import locate
from photoevents.service.lock import Lock
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST, LATEST


def read_library(settings: Settings) -> Detection:
    """The events as they are filed, with the user's corrections."""
    location = locate(settings.library)
    with closing(Lock(location)) as lock:
        if not lock.take():  # opening the database would upgrade it under an older daemon
            lock.check_daemon()
    with (
        pausing(),
        closing(Store(location.database)) as store,
        store.transaction(write=False),
    ):
        profile = stored_profile(store)
        if profile is None:
            raise BadInput(f"There is nothing to plot: {settings.library} has no dated photos yet.")
        points = store.timeline.points(EARLIEST, LATEST)
        events = np.array([point.event for point in points], dtype=np.int64)
        return Detection(timeline_of(points), events, detector_of(store, settings), profile)
