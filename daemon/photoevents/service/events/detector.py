"""The detector that a library files with, and its stored timeline as arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from photoevents.detect.auto import Auto
from photoevents.detect.crowds import END_PHOTOS, SLOT_SECONDS
from photoevents.detect.incremental import Incremental, Profile
from photoevents.detect.similarity import Similarity
from photoevents.detect.strength import STRONGEST, WEAKEST
from photoevents.detect.timeline import Ints, Levels, Reasons, Strengths, Timeline
from photoevents.service.events.learned import FOLLOWED, read_learned
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST, LATEST, Point, TrackRow

_GAP_TYPES = [("level", "i1"), ("strength", "i2"), ("cut", "i1"), ("reason", "i1")]
_ROW = np.dtype([("id", "i8"), ("taken", "f8"), ("lat", "f8"), ("lon", "f8"), *_GAP_TYPES])


class Track(NamedTuple):
    """One owner's photos, each with what is stored of the gap before it. A level or a cut of -1 is unknown."""

    ids: Ints
    timeline: Timeline
    levels: Levels
    strengths: Strengths
    cuts: Levels
    reasons: Reasons


def detector_of(store: Store, settings: Settings) -> Incremental:
    """The method of the settings, with the taste that the stored tree follows."""
    if settings.method == "similarity":
        return Similarity(granularity=settings.granularity)
    return Auto(granularity=settings.granularity, taste=read_learned(store, FOLLOWED).taste)


def strengths_of(points: Sequence[Point]) -> Strengths:
    """A library from before there were strengths goes by its cuts, until its next operation computes them."""
    known = ((STRONGEST if p.cut else WEAKEST) if p.strength is None else p.strength for p in points)
    return np.fromiter(known, dtype=np.int16, count=len(points))


def stored_profile(store: Store) -> Profile | None:
    try:
        return msgspec.json.decode(store.meta.get("profile", "null"), type=Profile | None)
    except msgspec.ValidationError:  # another version's, which the next reselection replaces
        return None


def read_track(store: Store, owner: int, first: int = EARLIEST, last: int = LATEST) -> Track:
    """All of an owner's photos between two times."""
    return _track(np.fromiter(store.timeline.track(owner, first, last), dtype=_ROW))


def read_thinned_track(store: Store, owner: int, first: int, last: int, *, whole: Sequence[tuple[int, int]]) -> Track:
    """The photos that strengths depend on, and all of those in the `whole` ranges, which don't overlap."""
    pieces, start = [], first
    for whole_first, whole_last in whole:
        pieces += [_thinned(store, owner, start, whole_first - 1), store.timeline.track(owner, whole_first, whole_last)]
        start = whole_last + 1
    return _track(np.fromiter(chain(*pieces, _thinned(store, owner, start, last)), dtype=_ROW))


def _thinned(store: Store, owner: int, first: int, last: int) -> Iterable[TrackRow]:
    return store.timeline.thinned_track(owner, first, last, slot_seconds=SLOT_SECONDS, end_photos=END_PHOTOS)


def _track(rows: NDArray[np.void]) -> Track:
    seconds, lat, lon = (np.ascontiguousarray(rows[column]) for column in ("taken", "lat", "lon"))
    return Track(
        ids=rows["id"].copy(),
        timeline=Timeline(seconds, lat, lon),
        levels=rows["level"].copy(),
        strengths=rows["strength"].copy(),
        cuts=rows["cut"].copy(),
        reasons=rows["reason"].copy(),
    )


def context(store: Store, detector: Incremental, owner: int, first: int, last: int) -> tuple[int, int]:
    """The times of all photos that the gaps between `first` and `last` depend on."""
    photos, seconds = detector.reach_photos + 1, detector.reach_seconds
    return (
        store.timeline.before(owner, first - seconds, photos),
        store.timeline.after(owner, last + seconds, photos),
    )
