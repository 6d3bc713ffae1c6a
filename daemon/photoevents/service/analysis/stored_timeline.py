"""A library's whole timeline with its events, for `plot` and `learn`."""

from contextlib import closing

import numpy as np

from photoevents.detect.incremental import Incremental, Profile
from photoevents.detect.timeline import Ints, Timeline
from photoevents.service.faults import pausing
from photoevents.service.location import locate
from photoevents.service.mirror.detector import detector_of, stored_profile
from photoevents.service.mirror.grouping import timeline_of
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST, LATEST


def read_library(settings: Settings) -> tuple[Timeline, Ints, Incremental, Profile | None]:
    """The timeline, each photo's event, the detector that files them, and its profile if there are photos."""
    with (
        pausing(),
        closing(Store(locate(settings.library).database)) as store,
        store.transaction(write=False),
    ):
        points = store.timeline.points(EARLIEST, LATEST)
        events = np.array([point.event for point in points], dtype=np.int64)
        return timeline_of(points), events, detector_of(store, settings), stored_profile(store)
