"""Making pins: the one way in which commands, the light table and hand edits shape events."""

from collections.abc import Iterable, Sequence

from photoevents.service.batch import Batch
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
    """Move photos to an event. They extend it if they adjoin it or were a whole event; else they are guests."""
    store = batch.store
    photos = [photo for photo in photos if photo.event != event]
    if not photos:
        return
    anchor(batch, [event])
    (target,) = store.events.get([event])
    times = [target.start, target.finish, *(photo.taken for photo in photos if photo.taken is not None)]
    together = target.count + len(photos)
    adjoining = store.timeline.count(min(times), max(times), limit=together + 1) <= together
    sources = store.events.get({photo.event for photo in photos})
    whole = sum(source.count for source in sources) == len(photos)
    put(batch, photos, event, Pin.ANCHOR if adjoining or whole else Pin.GUEST)


def gather(batch: Batch, photos: Sequence[Photo]) -> None:
    """Let photos that lay elsewhere go to their event's folder."""
    batch.store.photos.update([photo.id for photo in photos if photo.kept], kept=Kept.NO, kept_in=None)
    batch.note(photos)
