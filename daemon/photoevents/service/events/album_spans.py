"""The stretch of time in which an album holds one occasion, and how arrivals and corrected dates change it."""

from msgspec.structs import replace

from photoevents.media.facts import TimeSource
from photoevents.service.catalog.catalog import Catalog
from photoevents.spans import spans
from photoevents.times import to_datetime
from photoevents.titles.folder_names import event_name
from photoevents.titles.occasions import LONGEST_PAUSE_SECONDS, LONGEST_SECONDS, occasion_span
from photoevents_store.albums import Album, Albums, counts_in_album
from photoevents_store.events import NamedBy
from photoevents_store.photos import Photo, Pin


def span_of(albums: Albums, album: Album, *, min_photos: int) -> tuple[int, int] | tuple[None, None]:
    """Its occasion's first and last time. A collage that was saved months later, or a download, doesn't undo one."""
    span = occasion_span(albums.times_of(album.id), min_photos=min_photos)
    if span[0] is None:
        captured = occasion_span(albums.times_of(album.id, only_captured=True), min_photos=min_photos)
        if captured[0] is not None and albums.is_mostly_captured(album.id):
            return captured
    return span


def let_redated_go(catalog: Catalog, albums: Albums, album: Album) -> None:
    """A corrected date is no later arrival: the photo leaves, and the name stays where most of them are."""
    photos = list(filter(counts_in_album, albums.photos_of(album.id)))
    runs = spans([photo.time for photo in photos], join_within=LONGEST_PAUSE_SECONDS)
    members = ({photo.id for photo in photos if first <= photo.time <= last} for first, last in runs)
    staying = max(members, key=len, default=set())
    leaving = {photo.id for photo in photos} - staying
    if leaving.isdisjoint(catalog.changes.new_photos):
        albums.set_redated_out(album.id, leaving if len(leaving) <= len(staying) else ())


def lengthen(catalog: Catalog, albums: Albums, album: Album, min_photos: int) -> bool:
    """Pin a few new photos without reading their occasion's thousands. False if they may do more than lengthen it."""
    store, changes = catalog.store, catalog.changes
    if album.start is None or album.finish is None or album.released:
        return False
    if len(changes.photos) >= min_photos or not changes.photos <= changes.new_photos:
        return False
    photos = store.photos.get(changes.photos)
    if not all(_is_plain_shot(photo) and albums.holding([photo.id]) for photo in photos):
        return False
    times = [album.start, album.finish, *(photo.time for photo in photos)]
    start, finish = min(times), max(times)
    if max(album.start - start, finish - album.finish) > LONGEST_PAUSE_SECONDS or finish - start > LONGEST_SECONDS:
        return False
    events = {point.event for point in store.timeline.points(album.start, album.start) if point.pin == Pin.FOLDER}
    if len(events) != 1 or albums.occasions_touching(start, finish, longest_seconds=LONGEST_SECONDS) != [album]:
        return False
    (event,) = store.events.get(events)
    if (event.name, event.named_by) != (name_of(album, start, finish), NamedBy.FOLDER):
        return False
    albums.save(replace(album, start=start, finish=finish), "start", "finish")
    catalog.photos.assign(photos, event.id)
    catalog.photos.pin(photos, Pin.FOLDER)
    return True


def _is_plain_shot(photo: Photo) -> bool:
    return counts_in_album(photo) and not (photo.pin or photo.genre or photo.time_source == TimeSource.MTIME)


def name_of(album: Album, first: int, last: int) -> str:
    """The name that it gives to an event of that time."""
    return event_name(album.name, first=to_datetime(first).date(), last=to_datetime(last).date())
