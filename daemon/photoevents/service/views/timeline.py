"""A library's whole timeline with its events, for `plot`."""

from contextlib import closing

import numpy as np

from photoevents.analysis.plot_view import Detection
from photoevents.errors import BadInput
from photoevents.service.events.detector import detector_of, stored_profile
from photoevents.service.events.members import timeline_of
from photoevents.service.faults import pausing
from photoevents.service.location import locate
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST, LATEST


def read_library(settings: Settings) -> Detection:
    """The events as they are filed, with the user's corrections."""
    with (
        pausing(),
        closing(Store(locate(settings.library).database)) as store,
        store.transaction(write=False),
    ):
        profile = stored_profile(store)
        if profile is None:
            raise BadInput(f"There is nothing to plot: {settings.library} has no dated photos yet.")
        points = store.timeline.points(EARLIEST, LATEST)
        events = np.array([point.event for point in points], dtype=np.int64)
        return Detection(timeline_of(points), events, detector_of(store, settings), profile)
