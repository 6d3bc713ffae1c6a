"""Albums that hold one occasion make pinned events of their names, and withdraw them when they no longer do.

What is pinned depends only on the albums and their photos' times, and so not on the order in which they came.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.album_spans import lengthen, let_redated_go, span_of
from photoevents.service.events.rival_albums import Occasion, occasions_in
from photoevents.times import HOUR
from photoevents_store import Store
from photoevents_store.albums import Albums
from photoevents_store.events import Event, Hold, NamedBy
from photoevents_store.photos import Photo, Pin
from photoevents_store.timeline import Point

_PERSONS = (Pin.ANCHOR, Pin.GUEST)
_NEAR_SECONDS = 3 * HOUR  # a guess: photos this close to an album's are of its occasion


def pin_occasions(catalog: Catalog, *, min_photos: int) -> None:
    """Judge the albums of the photos that have changed, and redo the pins of the time around them."""
    store, albums = catalog.store, Albums(catalog.store.db)
    if not (touched := albums.holding(catalog.changes.photos)):
        return
    if len(touched) == 1 and lengthen(catalog, albums, touched[0], min_photos):
        return
    # Deleting photos from an event doesn't take its name away.
    with_news = {
        album.id for album in albums.holding(p.id for p in store.photos.get(catalog.changes.photos) if p.present)
    }
    redated = {album.id for album in albums.holding(catalog.changes.redated)}
    stretches = []
    formerly_pinned: set[int] = set()
    for album in touched:
        was_occasion = album.start is not None
        if was_occasion and album.id not in with_news:
            continue
        if album.id in redated and was_occasion:
            let_redated_go(catalog, albums, album)
        start, finish = span_of(albums, album, min_photos=1 if was_occasion else min_photos)
        if (start, finish) != (album.start, album.finish):
            albums.save(replace(album, start=start, finish=finish), "start", "finish")
        stretches += [(album.start, album.finish), (start, finish)]
        if was_occasion:
            formerly_pinned.update(photo.id for photo in albums.photos_of(album.id) if photo.pin == Pin.FOLDER)
    known = [(start, finish) for start, finish in stretches if start is not None and finish is not None]
    occasions = occasions_in(albums, known, min_photos=min_photos)
    former_events = {photo.event for photo in store.photos.get(formerly_pinned)}
    _withdraw(catalog, formerly_pinned.difference(*(occasion.photos for occasion in occasions)))
    taken: set[int] = set()
    for occasion in occasions:
        _pin(catalog, occasion, taken, min_photos)
    _withdraw_names(catalog, former_events - taken)


def take_back_albums(catalog: Catalog, action: int, *, min_photos: int) -> None:
    """For `undo`: the names that an import gave go, also from photos that were there before it."""
    store, albums = catalog.store, Albums(catalog.store.db)
    removed = albums.take_back(action)
    leaving = store.photos.get({photo for _, photo in removed})
    catalog.photos.review(leaving)
    for event in {photo.event for photo in leaving if photo.pin == Pin.FOLDER}:  # another album may name it now
        catalog.photos.review(store.photos.of_event(event))
    for album in albums.get({album for album, _ in removed}):
        remaining = albums.photos_of(album.id)
        catalog.photos.review(remaining)
        if len(remaining) < min_photos:
            albums.save(replace(album, start=None, finish=None), "start", "finish")
            leaving += remaining
    _withdraw(catalog, {photo.id for photo in leaving if photo.pin == Pin.FOLDER})


def _withdraw(catalog: Catalog, photo_ids: set[int]) -> None:
    """Give the photos back to detection, with the rest of each event that has lost its last such pin."""
    photos = catalog.store.photos.get(photo_ids)
    _unpin(catalog, photos)
    _withdraw_names(catalog, {photo.event for photo in photos})


def _withdraw_names(catalog: Catalog, event_ids: set[int | None]) -> None:
    """From those of the events that a folder named, and that have no pin left."""
    store = catalog.store
    for event in store.events.get(event_ids):
        members = store.photos.of_event(event.id)
        if event.named_by != NamedBy.FOLDER or any(photo.pin not in (Pin.NONE, Pin.SETTLED) for photo in members):
            continue
        catalog.events.name(event.id, None)
        if event.hold == Hold.SETTLED and store.events.has_indexed_files(event.id):  # they move only on request
            catalog.photos.pin(members, Pin.SETTLED)
        else:
            _unpin(catalog, members)
            catalog.events.hold([event.id], Hold.FOLLOWS)


def _unpin(catalog: Catalog, photos: list[Photo]) -> None:
    catalog.photos.pin(photos, Pin.NONE)
    catalog.photos.regroup(photos)
    catalog.photos.assign([photo for photo in photos if photo.taken is None], None)


def _pin(catalog: Catalog, occasion: Occasion, taken: set[int], min_photos: int) -> None:
    """Make the occasion one event. `taken` has the events of other occasions, and gains this one's."""
    store = catalog.store
    photos = store.photos.get(occasion.photos)
    free = [photo for photo in photos if photo.pin not in _PERSONS]
    if 2 * len(free) <= len(photos):
        _join_persons_event(catalog, photos)
        return
    event = _inherited_event(store, free, taken) or store.events.get([catalog.events.create()])[0]
    taken.add(event.id)
    joining = [photo for photo in free if (photo.event, photo.pin) != (event.id, Pin.FOLDER)]
    # The paths of files that were indexed in their event's folder change only when the user asks.
    settled = {photo.event for photo in joining if photo.event and photo.pin == Pin.SETTLED}
    lying = set(filter(store.events.has_indexed_files, settled))
    joining = [photo for photo in joining if photo.event == event.id or photo.event not in lying]
    if len(joining) >= min_photos:
        _unsettle_around(catalog, joining)
    catalog.photos.assign(joining, event.id)
    catalog.photos.pin(joining, Pin.FOLDER)
    catalog.photos.regroup(joining)
    if (event.name, event.named_by) != (occasion.name, NamedBy.FOLDER):
        catalog.events.name(event.id, occasion.name, NamedBy.FOLDER)
        if event.hold == Hold.SETTLED and (event.is_small or event.id not in lying):
            catalog.events.request_folder(event.id)


def _join_persons_event(catalog: Catalog, photos: list[Photo]) -> None:
    """The user has reshaped or renamed this occasion, so its late photos go to their event that is nearest in time."""
    anchors = [photo for photo in photos if photo.pin == Pin.ANCHOR]
    for photo in photos:
        if anchors and photo.pin == Pin.NONE:
            _, event = min((abs(anchor.time - photo.time), anchor.event) for anchor in anchors)
            catalog.photos.assign([photo], event)
            catalog.photos.pin([photo], Pin.ANCHOR)


def _inherited_event(store: Store, photos: list[Photo], taken: set[int]) -> Event | None:
    """The event that has most of the photos keeps its id, unless it is mainly something else."""
    ids = {photo.id for photo in photos}
    shares = Counter(photo.event for photo in photos if photo.event and photo.event not in taken)
    for event in sorted(store.events.get(shares), key=lambda event: (-shares[event.id], event.id)):
        members = store.photos.of_event(event.id)
        pins = {photo.pin for photo in members if photo.id not in ids}
        is_anothers = not pins.isdisjoint((*_PERSONS, Pin.FOLDER))
        is_ours = any(photo.pin == Pin.FOLDER for photo in members)
        if not is_anothers and (is_ours or 2 * shares[event.id] >= len(members)):
            return event
    return None


def _unsettle_around(catalog: Catalog, photos: list[Photo]) -> None:
    """A new occasion is new evidence, so the settled photos of its time may join it, as if all had come at once."""
    store, times = catalog.store, [photo.time for photo in photos]
    for event in store.events.touching(min(times) - _NEAR_SECONDS, max(times) + _NEAR_SECONDS):
        if event.hold == Hold.SETTLED and not store.events.has_indexed_files(event.id):
            _unpin(catalog, [photo for photo in store.photos.of_event(event.id) if photo.pin == Pin.SETTLED])


def beyond_occasions(free: Sequence[Point], anchors: Sequence[Point]) -> set[int]:
    """Of one detected group's free photos, those that don't join its pinned ones.

    An album of one afternoon mustn't give its name to the week's trip around it. So where only albums pin a group,
    and most of it lies far from them, that part stays an event of its own.
    """
    if any(anchor.pin != Pin.FOLDER for anchor in anchors):
        return set()
    times = defaultdict(list)
    for anchor in anchors:
        times[anchor.event].append(anchor.taken)
    reaches = [(min(own) - _NEAR_SECONDS, max(own) + _NEAR_SECONDS) for own in times.values()]
    far = {point.id for point in free if not any(first <= point.taken <= last for first, last in reaches)}
    return far if 2 * len(far) > len(free) + len(anchors) else set()
