"""Keeping the stored boundary tree and cuts up to date: in windows as photos come, and whole at reselection."""

import msgspec
import numpy as np

from photoevents.detect.incremental import Incremental, Profile
from photoevents.detect.timeline import Bools, Levels
from photoevents.service.batch import Batch, merged, spans
from photoevents.service.mirror import selection
from photoevents.service.mirror.detector import Track, context, detector_of, read_track, stored_profile
from photoevents.times import MINUTE
from photoevents_store import Store
from photoevents_store.timeline import EARLIEST


def cut(batch: Batch) -> None:
    store, settings = batch.store, batch.library.settings
    detector, profile = detector_of(store, settings), stored_profile(store)
    outdated = profile is None or selection.is_outdated(store, settings)
    if profile is None or outdated or batch.reselect or selection.has_grown(store):
        _reselect(batch, detector, profile, keep_tree=not outdated and not batch.moments)
        return
    store.meta.set("stale", 1)
    for owner, times in batch.moments.items():
        windows = [
            _affected(store, detector, owner, *span) for span in spans(times, join_within=4 * detector.reach_seconds)
        ]
        for first, last in merged(windows):
            _recut(batch, detector, profile, owner, first, last)


def _affected(store: Store, detector: Incremental, owner: int, first: int, last: int) -> tuple[int, int]:
    """The times of the photos on both sides of every gap whose context reaches into `first` to `last`."""
    timeline, photos, seconds = store.timeline, detector.reach_photos + 1, detector.reach_seconds
    return (
        timeline.before(owner, timeline.before(owner, first, photos) - seconds),
        timeline.after(owner, timeline.after(owner, last, photos) + seconds),
    )


def _recut(batch: Batch, detector: Incremental, profile: Profile, owner: int, first: int, last: int) -> None:
    track = read_track(batch.store, owner, *context(batch.store, detector, owner, first, last))
    seconds = track.timeline.seconds
    if len(seconds):
        levels = detector.levels(seconds)
        within = (np.append(EARLIEST, seconds[:-1]) >= first) & (seconds <= last)
        _write(batch, track, levels, detector.cut(track.timeline, levels, profile, owner), within)


def _reselect(batch: Batch, detector: Incremental, old: Profile | None, *, keep_tree: bool) -> None:
    store = batch.store
    tracks = {owner: read_track(store, owner) for owner in store.timeline.owners()}
    levels = {
        owner: track.levels[1:] if keep_tree else detector.levels(track.timeline.seconds)
        for owner, track in tracks.items()
    }
    profile = detector.select({owner: track.timeline for owner, track in tracks.items()}, levels)
    for owner, track in tracks.items():
        _write(batch, track, levels[owner], detector.cut(track.timeline, levels[owner], profile, owner))
    if old is not None and old.homes != profile.homes:
        batch.touch(store.events.following())  # home isn't named
    scale_minutes = detector.scales_seconds[profile.level] / MINUTE
    batch.rescaled = store.meta.get("scale_minutes", scale_minutes) != scale_minutes
    store.meta.set("scale_minutes", scale_minutes)
    store.meta.set("profile", msgspec.json.encode(profile).decode())
    store.meta.set("recipe", selection.recipe(store, batch.library.settings))
    store.meta.set("photos_at_selection", store.meta.get("photos"))
    store.meta.set("stale", 0)


def _write(batch: Batch, track: Track, levels: Levels, cuts: Bools, within: Bools | bool = True) -> None:
    """Store the gaps that changed. A timeline's first photo counts as a cut at the coarsest level."""
    new_levels, new_cuts = np.append(np.int8(0), levels), np.append(np.int8(1), cuts)
    recut = (new_cuts != track.cuts) & within
    changed = recut | ((new_levels != track.levels) & within)
    columns = (new_levels[changed].tolist(), new_cuts[changed].tolist(), track.ids[changed].tolist())
    batch.store.timeline.set_gaps(zip(*columns, strict=True))
    batch.to_regroup.update(track.timeline.seconds[recut].astype(np.int64).tolist())
