"""Making pins: the one way in which commands, the light table and hand edits shape events."""

from collections.abc import Iterable, Sequence

from photoevents.filing.folder_roles import Role, role_of, whole_of
from photoevents.service.catalog.catalog import Catalog
from photoevents.spans import PAUSE_SECONDS, spans
from photoevents_store import Store
from photoevents_store.files import File
from photoevents_store.photos import Kept, Photo, Pin


def anchor(catalog: Catalog, events: Iterable[int | None]) -> None:
    """Hold these events together as they are now."""
    for event in set(filter(None, events)):
        catalog.events.review([event])
        loose = [photo for photo in catalog.store.photos.of_event(event) if photo.pin not in (Pin.ANCHOR, Pin.GUEST)]
        catalog.photos.pin(loose, Pin.ANCHOR)


def put(catalog: Catalog, photos: Sequence[Photo], event: int, pin: Pin) -> None:
    """Pin photos in an event. What is left of their old events stays as it is, rather than follow them."""
    catalog.photos.assign(photos, event)
    catalog.photos.pin([photo for photo in photos if photo.taken is not None], pin)
    catalog.photos.pin([photo for photo in photos if photo.taken is None], Pin.GUEST)
    if pin == Pin.ANCHOR:
        anchor(catalog, {photo.event for photo in photos} - {event})


def join(catalog: Catalog, photos: Sequence[Photo], event: int) -> None:
    """Move photos to an event. They extend it if they adjoin it; else they are guests."""
    if photos := [photo for photo in photos if photo.event != event]:
        anchor(catalog, [event])
        put(catalog, photos, event, Pin.ANCHOR if _adjoin(catalog.store, photos, event) else Pin.GUEST)


def _adjoin(store: Store, photos: Sequence[Photo], event: int) -> bool:
    """Whether they are close to it in time, and either nothing lies between or they were whole events."""
    own = store.outline.times(event)
    times = own + [photo.taken for photo in photos if photo.taken is not None]
    if not own or len(spans(times, join_within=PAUSE_SECONDS)) > len(spans(own, join_within=PAUSE_SECONDS)):
        return False
    if store.timeline.count(min(times), max(times), limit=len(times) + 1) <= len(times):
        return True
    return sum(left.count for left in store.events.get({photo.event for photo in photos})) == len(photos)


def gather_indexed(catalog: Catalog, photos: Iterable[Photo]) -> None:
    """Those that only lie where they were indexed go to their event's folder, with their companions."""
    indexed = [photo for photo in photos if photo.kept == Kept.INDEXED]
    catalog.photos.gather(indexed)
    gather_companions(catalog, indexed)


def gather_companions(catalog: Catalog, photos: Sequence[Photo]) -> None:
    """A raw file in a RAW folder follows its photo out of an event. An export in a portfolio doesn't."""
    store = catalog.store
    apart = [file for file in store.files.of_photos(photo.id for photo in photos) if file.kept and file.folder]
    paths = store.folders.paths(file.folder for file in apart)
    events = store.events.get({photo.event for photo in photos} if apart else ())
    left = set(store.folders.paths(event.folder for event in events).values())

    def follows(file: File) -> bool:
        path = paths[file.folder]
        return whole_of(path) in left or (file.kept == Kept.INDEXED and role_of(path) in (Role.CALENDAR, Role.PART))

    catalog.files.keep([file.id for file in apart if follows(file)], Kept.NO)
