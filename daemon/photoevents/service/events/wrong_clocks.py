"""Flagging cameras whose clocks were reset to a factory date, set in the future, or left on another zone's time.

A flag lasts until the photos' times are corrected, or the user says that the clock is right.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec.structs import replace

from photoevents.media.facts import TimeSource
from photoevents.service.catalog.changes import Changes
from photoevents.service.replies import Reply
from photoevents.times import DAY, HOUR, MINUTE, format_time, to_datetime, to_seconds
from photoevents_store import Store
from photoevents_store.clocks import Clocks, OfferedDay
from photoevents_store.photos import Photo
from photoevents_store.timeline import LATEST

_FUTURE = "future"
_PAUSE_SECONDS = 14 * DAY  # a longer pause ends the run of photos that a flag covers
_SHELF_SECONDS = 60 * DAY  # a factory date lies at least this long before anyone owns the camera; a guess
_LAST_IMPLAUSIBLE_YEAR = 2000  # hardly anyone's own camera was digital by that New Year


def wrong_clocks(store: Store) -> list[Reply]:
    """The flags that stand."""
    stored = [flag for flags in json.loads(store.meta.get("wrong_clocks", "{}")).values() for flag in flags]
    return [{"by": None} | flag for flag in stored] + [_offer(store, run) for run in _offered_runs(store)]


def flagged_period(flag: Reply) -> tuple[int, int]:
    """The times of a flag's first and last photo."""
    return to_seconds(datetime.fromisoformat(flag["from"])), to_seconds(datetime.fromisoformat(flag["to"]))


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
    # The days go by, and what was flagged as in the future is no less wrong for that.
    standing = {flag["camera"]: flagged_period(flag) for flag in flags.get(_FUTURE, ())}
    earliest = min([tomorrow, *(first for first, _ in standing.values())])
    if times and max(times) >= earliest:
        flags[_FUTURE] = list(_in_the_future(store.photos.between(earliest, LATEST), tomorrow, standing))
    text = json.dumps({key: found for key, found in flags.items() if found})
    if text != stored:
        store.meta.set("wrong_clocks", text)


def _in_the_future(photos: list[Photo], tomorrow: int, standing: dict[str | None, tuple[int, int]]) -> Iterator[Reply]:
    cameras = defaultdict(list)
    for photo in photos:
        first, last = standing.get(photo.camera, (tomorrow, tomorrow))
        is_ahead = photo.time > tomorrow or (first <= photo.time <= last and not photo.shift_seconds)
        is_by_clock = photo.shift_seconds or photo.time_source == TimeSource.METADATA
        if is_ahead and is_by_clock and not photo.clock_is_right:
            cameras[photo.camera].append(photo)
    return (_flag(suspects, "is set in the future") for suspects in cameras.values())


def _offered_runs(store: Store) -> list[OfferedDay]:
    """Each camera's days with the same offer, joined where they follow one another."""
    runs: list[OfferedDay] = []
    for day in Clocks(store.db).offered_days():
        run = runs[-1] if runs else None
        if (
            run
            and (run.camera, run.shift_seconds) == (day.camera, day.shift_seconds)
            and day.first - run.last <= 2 * DAY
        ):
            runs[-1] = replace(run, last=day.last, photos=run.photos + day.photos)
        else:
            runs.append(day)
    return runs


def _offer(store: Store, run: OfferedDay) -> Reply:
    first = next(photo for photo in store.photos.between(run.first, run.first) if photo.camera == run.camera)
    hours, minutes = divmod(abs(run.shift_seconds) // MINUTE, 60)
    by = f"{'-' if run.shift_seconds < 0 else '+'}{hours}h{f'{minutes}m' if minutes else ''}"
    flag = _flag([first], "may have been left on the time of another zone")
    return flag | {"count": run.photos, "to": format_time(run.last), "by": by}


def _by_camera(photos: Iterable[Photo]) -> dict[str | None, list[Photo]]:
    """The photos dated by a camera's own clock, which the user has neither corrected nor vouched for."""
    cameras = defaultdict(list)
    for photo in photos:
        if photo.time_source == TimeSource.METADATA and not photo.shift_seconds and not photo.clock_is_right:
            cameras[photo.camera].append(photo)
    return cameras


def _resets(store: Store, year: int, today: int) -> Iterator[Reply]:
    new_year = to_seconds(datetime(year, 1, 1))
    if new_year > today - _SHELF_SECONDS:
        return
    clocks = Clocks(store.db)
    firsts = clocks.between(new_year - _PAUSE_SECONDS, new_year + 31 * DAY).values()
    at_midnight = clocks.between(new_year - 12 * HOUR, new_year + 12 * HOUR).values()
    # No reset clock has a position, or shows the old year.
    party = any(photo.lat is not None or photo.time < new_year for photo in at_midnight)
    for camera, (first, *_) in _by_camera(sorted(firsts, key=lambda photo: (photo.time, photo.id))).items():
        since_midnight = first.time - new_year
        if camera is not None and since_midnight >= 0 and _was_reset(store, first, year, since_midnight, party):
            yield _flag(_run_from(store, first), "seems to have been reset")


def _was_reset(store: Store, first: Photo, year: int, since_midnight: int, party: bool) -> bool:
    if year <= _LAST_IMPLAUSIBLE_YEAR and since_midnight < 7 * DAY:
        return True
    if first.lat is not None:  # a device that knows where it is knows the time
        return False
    if (previous := _previous_shot(store, first)) is not None:
        return previous > first.time + 60 * DAY
    # Clocks restart at midnight or at noon, and people soon take a picture.
    return since_midnight < DAY and since_midnight % (12 * HOUR) < HOUR and not party


def _previous_shot(store: Store, photo: Photo) -> int | None:
    """When the camera took the file numbered just before this one. None if its counter has come round again."""
    key, taken = store.files.of_photos([photo.id])[0].companion_key, photo.time
    if not (number := re.search(r"\d{4}$", key)):
        return None

    def times_of(file_key: str) -> list[int]:
        others = store.photos.get(store.files.photos_with_key(file_key, taken - 365 * DAY, LATEST))
        return [other.time for other in others if other.camera == photo.camera]

    previous = min(times_of(f"{key[:-4]}{int(number[0]) - 1:04}"), default=None)
    is_reused = previous is not None and previous > taken and any(time >= previous for time in times_of(key))
    return None if is_reused else previous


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
