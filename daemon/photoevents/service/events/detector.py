"""The detector that a library files with, and its stored timeline as arrays."""

import dataclasses
from typing import NamedTuple

import msgspec
import numpy as np

from photoevents.detect.auto import Auto
from photoevents.detect.incremental import Incremental, Profile
from photoevents.detect.similarity import Similarity
from photoevents.detect.timeline import Ints, Levels, Timeline
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST, LATEST

_ROW = np.dtype([("id", "i8"), ("taken", "f8"), ("lat", "f8"), ("lon", "f8"), ("level", "i1"), ("cut", "i1")])


class Track(NamedTuple):
    """One owner's photos. Each has the stored level and cut of the gap before it, or -1."""

    ids: Ints
    timeline: Timeline
    levels: Levels
    cuts: Levels


def learned_auto(store: Store) -> Auto:
    return msgspec.json.decode(store.meta.get("learned", "{}"), type=Auto)


def detector_of(store: Store, settings: Settings, *, finer: float = 0) -> Incremental:
    if settings.method == "similarity":
        return Similarity(granularity=settings.granularity + finer)
    auto = learned_auto(store)
    return dataclasses.replace(auto, granularity=auto.granularity + settings.granularity + finer)


def stored_profile(store: Store) -> Profile | None:
    try:
        return msgspec.json.decode(store.meta.get("profile", "null"), type=Profile | None)
    except msgspec.ValidationError:  # another version's, which the next reselection replaces
        return None


def read_track(store: Store, owner: int, first: int = EARLIEST, last: int = LATEST) -> Track:
    rows = np.fromiter(store.timeline.track(owner, first, last), dtype=_ROW)
    seconds, lat, lon = (np.ascontiguousarray(rows[column]) for column in ("taken", "lat", "lon"))
    return Track(rows["id"].copy(), Timeline(seconds, lat, lon), rows["level"].copy(), rows["cut"].copy())


def context(store: Store, detector: Incremental, owner: int, first: int, last: int) -> tuple[int, int]:
    """The times of all photos that the gaps between `first` and `last` depend on."""
    photos, seconds = detector.reach_photos + 1, detector.reach_seconds
    return (
        store.timeline.before(owner, first - seconds, photos),
        store.timeline.after(owner, last + seconds, photos),
    )
