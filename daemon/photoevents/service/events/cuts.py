"""Keeping the stored boundary tree and cuts up to date: in windows as photos come, and whole at rescale."""

import msgspec
import numpy as np

from photoevents.detect.incremental import Incremental, Profile
from photoevents.detect.timeline import Bools, Levels
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events import scale
from photoevents.service.events.detector import Track, context, detector_of, read_track, stored_profile
from photoevents.settings import Settings
from photoevents.spans import merged, spans
from photoevents.times import MINUTE
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST


def update_cuts(catalog: Catalog, settings: Settings, *, reselect: bool) -> bool:
    """Returns whether another scale has been selected. A grown timeline causes a reselection too."""
    store, changed_times = catalog.store, catalog.changes.times
    detector, profile = detector_of(store, settings), stored_profile(store)
    outdated = profile is None or scale.is_outdated(store, settings)
    if profile is None or outdated or reselect or scale.has_grown(store):
        return _reselect(catalog, settings, profile, keep_tree=not outdated and not changed_times)
    store.meta.set("stale", 1)
    for owner, times in changed_times.items():
        windows = [
            _affected(store, detector, owner, *span) for span in spans(times, join_within=4 * detector.reach_seconds)
        ]
        for first, last in merged(windows):
            _recut(catalog, detector, profile, owner, first, last)
    return False


def _affected(store: Store, detector: Incremental, owner: int, first: int, last: int) -> tuple[int, int]:
    """The times of the photos on both sides of every gap whose context reaches into `first` to `last`."""
    timeline, photos, seconds = store.timeline, detector.reach_photos + 1, detector.reach_seconds
    return (
        timeline.before(owner, timeline.before(owner, first, photos) - seconds),
        timeline.after(owner, timeline.after(owner, last, photos) + seconds),
    )


def _recut(catalog: Catalog, detector: Incremental, profile: Profile, owner: int, first: int, last: int) -> None:
    track = read_track(catalog.store, owner, *context(catalog.store, detector, owner, first, last))
    seconds = track.timeline.seconds
    if len(seconds):
        levels = detector.levels(seconds)
        within = (np.append(EARLIEST, seconds[:-1]) >= first) & (seconds <= last)
        _write(catalog, track, levels, detector.cut(track.timeline, levels, profile, owner), within)


def _reselect(catalog: Catalog, settings: Settings, old: Profile | None, *, keep_tree: bool) -> bool:
    store, detector = catalog.store, detector_of(catalog.store, settings)
    tracks = {owner: read_track(store, owner) for owner in store.timeline.owners()}
    levels = {
        owner: track.levels[1:] if keep_tree else detector.levels(track.timeline.seconds)
        for owner, track in tracks.items()
    }
    profile = detector.select({owner: track.timeline for owner, track in tracks.items()}, levels)
    for owner, track in tracks.items():
        _write(catalog, track, levels[owner], detector.cut(track.timeline, levels[owner], profile, owner))
    if old is not None and old.homes != profile.homes:
        catalog.events.review(store.events.following())  # home isn't named
    scale_minutes = detector.scales_seconds[profile.level] / MINUTE
    rescaled: bool = store.meta.get("scale_minutes", scale_minutes) != scale_minutes
    store.meta.set("scale_minutes", scale_minutes)
    store.meta.set("profile", msgspec.json.encode(profile).decode())
    store.meta.set("recipe", scale.recipe(store, settings))
    store.meta.set("photos_at_selection", store.meta.get("photos"))
    store.meta.set("stale", 0)
    return rescaled


def _write(catalog: Catalog, track: Track, levels: Levels, cuts: Bools, within: Bools | bool = True) -> None:
    """Store the gaps that changed. A timeline's first photo counts as a cut at the coarsest level."""
    new_levels, new_cuts = np.append(np.int8(0), levels), np.append(np.int8(1), cuts)
    recut = (new_cuts != track.cuts) & within
    changed = recut | ((new_levels != track.levels) & within)
    columns = (new_levels[changed].tolist(), new_cuts[changed].tolist(), track.ids[changed].tolist())
    catalog.photos.set_gaps(zip(*columns, strict=True), track.timeline.seconds[recut].astype(np.int64).tolist())
