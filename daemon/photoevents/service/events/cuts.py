"""Keeping the stored boundary tree and cuts up to date: in windows as photos come, and whole at rescale."""

from bisect import bisect_left
from collections.abc import Set

import msgspec
import numpy as np

from photoevents.detect.incremental import Incremental, Profile
from photoevents.detect.strength import PART_STRENGTH, STRONGEST, WEAKEST, cuts
from photoevents.detect.timeline import Bools, Floats, Levels
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events import scale
from photoevents.service.events.detector import (
    Track,
    context,
    detector_of,
    read_thinned_track,
    read_track,
    stored_profile,
)
from photoevents.service.events.learned import FOLLOWED, LEARNED
from photoevents.settings import Settings
from photoevents.spans import merged, spans
from photoevents.times import HOUR, MINUTE
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST

type Ranges = list[tuple[int, int]]


def update_cuts(catalog: Catalog, settings: Settings, *, reselect: bool) -> bool:
    """Returns whether another scale has been selected. A tree that other settings made is made anew in any case."""
    store, changed_times = catalog.store, catalog.changes.times
    detector, profile = detector_of(store, settings), stored_profile(store)
    outdated = profile is None or scale.is_outdated(store, settings)
    if profile is None or outdated or reselect:
        return _reselect(catalog, settings, profile, keep_tree=not outdated and not changed_times)
    store.meta.set("stale", 1)
    for owner, times in changed_times.items():
        changed = spans(times, join_within=6 * HOUR)
        stretches = merged(changed, join_within=4 * detector.reach_seconds)
        for first, last in merged(_affected(store, detector, owner, *stretch) for stretch in stretches):
            inside = changed[bisect_left(changed, (first,)) : bisect_left(changed, (last + 1,))]
            _recut(catalog, detector, profile, owner, (first, last), inside)
    return False


def _affected(store: Store, detector: Incremental, owner: int, first: int, last: int) -> tuple[int, int]:
    """The times of the photos on both sides of every gap whose context reaches into `first` to `last`."""
    timeline, photos, seconds = store.timeline, detector.reach_photos + 1, detector.reach_seconds
    return (
        timeline.before(owner, timeline.before(owner, first, photos) - seconds),
        timeline.after(owner, timeline.after(owner, last, photos) + seconds),
    )


def _recut(
    catalog: Catalog, detector: Incremental, profile: Profile, owner: int, window: tuple[int, int], changed: Ranges
) -> None:
    """Recompute novelty only beside the changes, and strengths throughout the window."""
    store, photos, (first, last) = catalog.store, detector.reach_photos + 1, window
    beside = _widened(store, owner, changed, photos)
    whole = _widened(store, owner, beside, photos)
    track = read_thinned_track(store, owner, *context(store, detector, owner, first, last), whole=whole)
    seconds = track.timeline.seconds
    if len(seconds):
        levels = np.where(_gaps_within(seconds, beside)[1:], detector.levels(seconds), track.levels[1:])
        _write(catalog, detector, profile, owner, track, levels, _gaps_within(seconds, [window]))


def _widened(store: Store, owner: int, ranges: Ranges, photos: int) -> Ranges:
    timeline = store.timeline
    return merged([(timeline.before(owner, a, photos), timeline.after(owner, b, photos)) for a, b in ranges])


def _gaps_within(seconds: Floats, ranges: Ranges) -> Bools:
    """For each photo, whether it and the one before it lie in one of the ranges, which are in order."""
    firsts, lasts = np.array(ranges).T
    which = np.searchsorted(firsts, np.append(EARLIEST, seconds[:-1]), side="right") - 1
    return np.asarray((which >= 0) & (seconds <= lasts[which]))


def _reselect(catalog: Catalog, settings: Settings, old: Profile | None, *, keep_tree: bool) -> bool:
    store = catalog.store
    store.meta.set(FOLLOWED, store.meta.get(LEARNED))
    detector = detector_of(store, settings)
    tracks = {owner: read_track(store, owner) for owner in store.timeline.owners()}
    levels = {
        owner: track.levels[1:] if keep_tree else detector.levels(track.timeline.seconds)
        for owner, track in tracks.items()
    }
    profile = detector.select({owner: track.timeline for owner, track in tracks.items()}, levels)
    for owner, track in tracks.items():
        _write(catalog, detector, profile, owner, track, levels[owner])
    if old is not None and not profile.has_homes_of(old):
        catalog.events.review(store.events.following())  # home isn't named
    scale_minutes = detector.scales_seconds[profile.level] / MINUTE
    rescaled: bool = store.meta.get("scale_minutes", scale_minutes) != scale_minutes
    store.meta.set("scale_minutes", scale_minutes)
    store.meta.set("profile", msgspec.json.encode(profile).decode())
    store.meta.set("recipe", scale.recipe(settings))
    store.meta.set("photos_at_selection", store.meta.get("photos"))
    store.meta.set("stale", 0)
    return rescaled


def _write(
    catalog: Catalog,
    detector: Incremental,
    profile: Profile,
    owner: int,
    track: Track,
    levels: Levels,
    within: Bools | bool = True,
) -> None:
    """Store the gaps that changed. A track's first photo counts as the strongest cut, at the coarsest level."""
    seconds, gaps = track.timeline.seconds, detector.gaps(track.timeline, levels, profile, owner)
    levels, reasons = np.append(np.int8(0), levels), np.append(np.int8(0), gaps.reason)
    strengths = np.append(np.int16(STRONGEST), gaps.strength)
    is_cut = cuts(strengths, detector.granularity).astype(np.int8)
    recut, new_reason = is_cut != track.cuts, reasons != track.reasons
    changed = within & (recut | new_reason | (levels != track.levels) | (strengths != track.strengths))
    columns = (values[changed].tolist() for values in (levels, strengths, is_cut, reasons, track.ids))
    catalog.photos.set_gaps(zip(*columns, strict=True), seconds[within & recut].astype(np.int64).tolist())

    # An event's record tells its parts, and why it and they begin. New photos' events are touched anyway.
    new_part = (strengths > PART_STRENGTH) != (track.strengths > PART_STRENGTH)
    new_length = _follows_a_change(seconds, catalog.changes.times.get(owner, set()))
    never_told = track.strengths < WEAKEST
    retold = within & (track.cuts >= 0) & (never_told | recut | new_part | new_reason | new_length)
    catalog.events.review(catalog.store.timeline.events_of(track.ids[retold].tolist()))


def _follows_a_change(seconds: Floats, changed_times: Set[int]) -> Bools:
    """Which photos come first after a time where a photo has come or gone."""
    follows = np.zeros(len(seconds) + 1, dtype=np.bool_)
    follows[np.searchsorted(seconds, list(changed_times), side="right")] = True
    return follows[:-1]
