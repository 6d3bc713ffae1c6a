"""Whether some photos are enough for an event. A burst counts as one, and a chat download not at all."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from photoevents.media.facts import Clock, TimeSource
from photoevents.times import MINUTE
from photoevents_store import Store
from photoevents_store.events import Event, NamedBy
from photoevents_store.photos import Photo, Pin

_MOST_FRAMES_PER_SECOND = 40  # more under one plain second are scans that were all given one time; a guess


def belongs_in_snapshots(store: Store, event: Event, min_photos: int) -> bool:
    """Whether the event is too small for a folder of its own. One that a person or their folder named never is."""
    if event.name is not None and event.named_by != NamedBy.CALENDAR:
        return False
    return not has_shots(store, event.id, min_photos)


def has_shots(store: Store, event: int, wanted: int) -> bool:
    """The first few photos settle it for nearly every event, whatever its size."""
    first = store.photos.of_event(event, limit=wanted + 1)
    if count_shots(first) >= wanted:
        return True
    return len(first) > wanted and count_shots(store.photos.of_event(event)) >= wanted


def count_shots(photos: Iterable[Photo]) -> int:
    """A burst is one camera's frames, each under a second after the last, for at most a minute."""
    shots, by_camera = 0, defaultdict(list)
    for photo in photos:
        if photo.taken is not None and photo.clock != Clock.DAY and photo.time_source == TimeSource.METADATA:
            by_camera[photo.owner, photo.camera].append(photo)
        else:
            shots += not photo.genre or photo.pin > Pin.SETTLED
    for frames in by_camera.values():
        for run in _runs(sorted(frames, key=lambda photo: (photo.time, photo.milliseconds or 0))):
            shots += 1 if run[-1].time - run[0].time <= MINUTE else len(run)
    return shots


def _runs(frames: list[Photo]) -> Iterator[list[Photo]]:
    per_second = Counter(frame.time for frame in frames)
    run = frames[:1]
    for frame in frames[1:]:
        if not _follows_at_once(run[-1], frame, per_second):
            yield run
            run = []
        run.append(frame)
    yield run


def _follows_at_once(one: Photo, following: Photo, per_second: Counter[int]) -> bool:
    seconds = following.time - one.time
    if one.milliseconds is not None and following.milliseconds is not None:
        return 1000 * seconds + following.milliseconds - one.milliseconds < 1000
    # In whole seconds, frames one second apart are a burst only if either second has several.
    return seconds <= 1 and 1 < max(per_second[one.time], per_second[following.time]) <= _MOST_FRAMES_PER_SECOND
