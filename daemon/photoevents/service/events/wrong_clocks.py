"""Flagging cameras whose clocks were reset to a factory date or set in the future."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from photoevents.media.facts import TimeSource
from photoevents.service.catalog.changes import Changes
from photoevents.service.replies import Reply
from photoevents.times import DAY, HOUR, format_time, to_datetime, to_seconds
from photoevents_store import Store
from photoevents_store.photos import Photo, Pin
from photoevents_store.timeline import LATEST

_FUTURE = "future"
_PAUSE_SECONDS = 14 * DAY  # a longer pause ends the run of photos that a flag covers
_SHELF_SECONDS = 60 * DAY  # a factory date lies at least this long before anyone owns the camera; a guess
_LAST_IMPLAUSIBLE_YEAR = 2000  # hardly anyone's own camera was digital by that New Year


def wrong_clocks(store: Store) -> list[Reply]:
    """The flags that stand."""
    return [flag for flags in json.loads(store.meta.get("wrong_clocks", "{}")).values() for flag in flags]


def flag_wrong_clocks(store: Store, changes: Changes, *, now: float) -> None:
    """Look again at the future, and at each year, in which something has changed."""
    tomorrow = int(now) + 2 * DAY
    times = changes.all_times() + [event.start for event in changes.events_before.values() if event]
    stored = store.meta.get("wrong_clocks", "{}")
    flags = json.loads(stored)
    days = {to_datetime(day * DAY) for day in {time // DAY for time in times}}
    years = {day.year for day in days if day.month == 1 or str(day.year) in flags}
    # Photos from December can show that a flagged camera was running all along.
    for year in years | {day.year + 1 for day in days if day.month == 12 and str(day.year + 1) in flags}:
        flags[str(year)] = list(_resets(store, year, tomorrow))
    if times and max(times) > tomorrow:
        suspects = _by_camera(store.photos.between(tomorrow, LATEST))
        flags[_FUTURE] = [_flag(photos, "is set in the future") for photos in suspects.values()]
    text = json.dumps({key: found for key, found in flags.items() if found})
    if text != stored:
        store.meta.set("wrong_clocks", text)


def _by_camera(photos: Iterable[Photo]) -> dict[str | None, list[Photo]]:
    """The photos dated by a camera's own clock, which the user has neither corrected nor vouched for."""
    cameras = defaultdict(list)
    for photo in photos:
        if photo.time_source == TimeSource.METADATA and not photo.shift_seconds and photo.pin <= Pin.SETTLED:
            cameras[photo.camera].append(photo)
    return cameras


def _resets(store: Store, year: int, today: int) -> Iterator[Reply]:
    new_year = to_seconds(datetime(year, 1, 1))
    if new_year > today - _SHELF_SECONDS:
        return
    nearby = store.photos.between(new_year - _PAUSE_SECONDS, new_year + 31 * DAY)
    at_midnight = [photo for photo in nearby if abs(photo.time - new_year) < 12 * HOUR]
    # No reset clock has a position, or shows the old year.
    party = any(photo.lat is not None or photo.time < new_year for photo in at_midnight)
    for camera, (first, *_) in _by_camera(nearby).items():
        since_midnight = first.time - new_year
        if camera is not None and since_midnight >= 0 and _was_reset(store, first, year, since_midnight, party):
            yield _flag(_run_from(store, first), "seems to have been reset")


def _was_reset(store: Store, first: Photo, year: int, since_midnight: int, party: bool) -> bool:
    if year <= _LAST_IMPLAUSIBLE_YEAR and since_midnight < 7 * DAY:
        return True
    if (previous := _previous_shot(store, first)) is not None:
        return previous > first.time + 60 * DAY
    # Clocks restart at midnight or at noon, and people soon take a picture.
    return since_midnight < DAY and since_midnight % (12 * HOUR) < HOUR and first.lat is None and not party


def _previous_shot(store: Store, photo: Photo) -> int | None:
    """When the camera took the file numbered just before this one."""
    key, taken = store.files.of_photos([photo.id])[0].companion_key, photo.time
    if not (number := re.search(r"\d{4}$", key)):
        return None
    previous = store.files.photos_with_key(f"{key[:-4]}{int(number[0]) - 1:04}", taken - 365 * DAY, LATEST)
    return min((other.time for other in store.photos.get(previous) if other.camera == photo.camera), default=None)


def _run_from(store: Store, first: Photo) -> list[Photo]:
    run = [first]
    for photo in _by_camera(store.photos.between(first.time, first.time + 365 * DAY))[first.camera][1:]:
        if photo.time - run[-1].time > _PAUSE_SECONDS:
            break
        run.append(photo)
    return run


def _flag(photos: list[Photo], problem: str) -> Reply:
    return {
        "camera": photos[0].camera,
        "problem": problem,
        "count": len(photos),
        "from": format_time(photos[0].taken),
        "to": format_time(photos[-1].taken),
        "photo": photos[0].id,
    }
