"""Making pins: the one way in which commands, the light table and hand edits shape events."""

from collections.abc import Iterable, Sequence

from photoevents.filing.folder_roles import Role, role_of, whole_of
from photoevents.service.batch import PAUSE_SECONDS, Batch, spans
from photoevents_store.files import File
from photoevents_store.photos import Kept, Photo, Pin


def anchor(batch: Batch, events: Iterable[int | None]) -> None:
    """Hold these events together as they are now."""
    ids = {event for event in events if event is not None}
    batch.touch(ids)
    for event in ids:
        loose = [photo.id for photo in batch.store.photos.of_event(event) if photo.pin < Pin.ANCHOR]
        batch.store.photos.update(loose, pin=Pin.ANCHOR)


def put(batch: Batch, photos: Sequence[Photo], event: int, pin: Pin) -> None:
    """Pin photos in an event. What is left of their old events stays as it is, rather than follow them."""
    batch.assign(((photo.id, photo.event) for photo in photos), event)
    batch.store.photos.update([photo.id for photo in photos if photo.taken is not None], pin=pin)
    batch.store.photos.update([photo.id for photo in photos if photo.taken is None], pin=Pin.GUEST)
    if pin == Pin.ANCHOR:
        anchor(batch, {photo.event for photo in photos} - {event})


def join(batch: Batch, photos: Sequence[Photo], event: int) -> None:
    """Move photos to an event. They extend it if they adjoin it; else they are guests."""
    if photos := [photo for photo in photos if photo.event != event]:
        anchor(batch, [event])
        put(batch, photos, event, Pin.ANCHOR if _adjoin(batch, photos, event) else Pin.GUEST)


def _adjoin(batch: Batch, photos: Sequence[Photo], event: int) -> bool:
    """Whether they are close to it in time, and either nothing lies between or they were whole events."""
    store = batch.store
    own = own_times(store.photos.of_event(event))
    times = own + [photo.taken for photo in photos if photo.taken is not None]
    if not own or len(spans(times, join_within=PAUSE_SECONDS)) > len(spans(own, join_within=PAUSE_SECONDS)):
        return False
    if store.timeline.count(min(times), max(times), limit=len(times) + 1) <= len(times):
        return True
    return sum(source.count for source in store.events.get({photo.event for photo in photos})) == len(photos)


def own_times(photos: Iterable[Photo]) -> list[int]:
    """The times of an event's photos, without its guests'."""
    return [photo.taken for photo in photos if photo.taken is not None and photo.pin != Pin.GUEST]


def gather(batch: Batch, photos: Sequence[Photo]) -> None:
    """Let photos that lay elsewhere go to their event's folder."""
    batch.store.photos.update([photo.id for photo in photos if photo.kept], kept=Kept.NO, kept_in=None)
    batch.note(photos)


def gather_found(batch: Batch, photos: Iterable[Photo]) -> None:
    """Those that only lie where they were indexed go to their event's folder, with their companions."""
    found = [photo for photo in photos if photo.kept == Kept.FOUND]
    gather(batch, found)
    gather_companions(batch, found)


def gather_companions(batch: Batch, photos: Sequence[Photo]) -> None:
    """A raw file in a RAW folder follows its photo out of an event. An export in a portfolio doesn't."""
    store = batch.store
    apart = [file for file in store.files.of_photos(photo.id for photo in photos) if file.kept and file.folder]
    paths = store.folders.paths(file.folder for file in apart)
    events = store.events.get({photo.event for photo in photos} if apart else ())
    left = set(store.folders.paths(event.folder for event in events).values())

    def follows(file: File) -> bool:
        path = paths[file.folder or 0]
        return whole_of(path) in left or (file.kept == Kept.FOUND and role_of(path) in (Role.CALENDAR, Role.PART))

    store.files.update([file.id for file in apart if follows(file)], kept=Kept.NO)
