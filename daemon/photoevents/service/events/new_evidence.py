"""Settled events give way to new evidence: an event's worth of late photos, or a corrected date.

Settling guards paths against our own changes of mind, such as a new scale, and against a few late photos.
The user's pins hold in any case, and so does a folder whose files were indexed where they lay.
"""

from collections import Counter
from collections.abc import Sequence

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.sizes import count_shots
from photoevents.spans import PAUSE_SECONDS, spans
from photoevents.times import DAY
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Kept, Pin
from photoevents_store.timeline import Point


def free_redated(catalog: Catalog) -> None:
    """A wrong date put these settled photos in their events, so detection places them again."""
    store = catalog.store
    photos = [photo for photo in store.photos.get(catalog.changes.redated) if photo.pin == Pin.SETTLED]
    movable = {event for event in {photo.event for photo in photos} if not store.events.has_indexed_files(event)}
    catalog.photos.pin([photo for photo in photos if photo.event in movable], Pin.NONE)


def repin_redated(catalog: Catalog) -> None:
    """A photo that a person pinned stays in its event whatever its date becomes, but mustn't stretch it over years.

    It is a guest for as long as most of the event lies elsewhere in time. Once most has followed, the rest are guests.
    """
    store = catalog.store
    redated = [photo for photo in store.photos.get(catalog.changes.redated) if photo.pin in (Pin.ANCHOR, Pin.GUEST)]
    for event in store.events.get({photo.event for photo in redated}):
        members = [photo for photo in store.photos.of_event(event.id) if photo.taken is not None and photo.pin]
        stayed = {photo.id for photo in members if photo.pin != Pin.GUEST} - catalog.changes.redated.keys()
        for first, last in spans([photo.time for photo in members], join_within=PAUSE_SECONDS) if stayed else ():
            run = [photo for photo in members if first <= photo.time <= last]
            moved = [photo for photo in run if photo.id in catalog.changes.redated]
            # A merged event may have several runs, and one of them may have been corrected by an hour.
            was_there = len(moved) == len(run) and event.start - DAY <= first and last <= event.finish + DAY
            if not moved or was_there:
                continue
            if any(photo.id in stayed for photo in run):
                catalog.photos.pin([photo for photo in moved if photo.pin == Pin.GUEST], Pin.ANCHOR)
            elif 2 * len(run) > len(members):
                catalog.photos.pin(members, Pin.GUEST)
                catalog.photos.pin(run, Pin.ANCHOR)
                break
            else:
                catalog.photos.pin([photo for photo in moved if photo.pin == Pin.ANCHOR], Pin.GUEST)


def follow_redated(catalog: Catalog) -> None:
    """A settled event gets another folder if a corrected date took its photos or changed its days."""
    store, changes = catalog.store, catalog.changes
    photos = store.photos.get(changes.redated)
    left = {changes.redated[photo.id] for photo in photos if photo.event != changes.redated[photo.id]}
    for event in store.events.get(left | {photo.event for photo in photos}):
        if event.hold != Hold.SETTLED or store.events.has_indexed_files(event.id):
            continue
        _, start, finish = store.outline.extent(event.id)
        days = [time and time // DAY for time in (event.start, event.finish, start, finish)]
        if event.id in left or days[:2] != days[2:]:
            catalog.events.request_folder(event.id)
            if not store.events.anchored([event.id]):
                catalog.events.hold([event.id], Hold.FOLLOWS)


def reopen(catalog: Catalog, group: Sequence[Point], enclosing: int | None, *, min_photos: int) -> bool:
    """Unsettle the events that stand in the way of a group that detection now finds. Returns whether any did.

    `enclosing` is the pinned event in whose pause the group lies.
    """
    store = catalog.store
    pinned = Counter(point.event for point in group if point.pin.draws_neighbours)
    events = store.events.get({*pinned, enclosing})
    if not _is_new_evidence(catalog, group, events, min_photos):
        return False
    fixed = [event for event in events if _is_fixed(store, event)]
    loose = [event for event in events if event not in fixed]
    large = [event for event in events if not event.is_small]
    if len(large) == 1 and large[0] in loose and pinned[large[0].id] == store.events.pinned_count(large[0].id):
        loose.remove(large[0])  # its photos stay together, so it keeps its folder
    for event in loose:
        _unsettle(catalog, event)
    in_snapshots = [event.id for event in fixed if event.is_small]
    catalog.events.hold(in_snapshots, Hold.FOLLOWS)  # so that they can outgrow them
    return bool(loose)


def _is_new_evidence(catalog: Catalog, group: Sequence[Point], events: list[Event], min_photos: int) -> bool:
    """Late photos add up for as long as they haven't settled themselves, however they are spread over arrivals."""
    if all(event.hold == Hold.FOLLOWS for event in events):
        return False
    free = [point for point in group if point.pin == Pin.NONE]
    if any(point.id in catalog.changes.redated for point in free):
        return True
    # Snapshots held fewer than `min_photos` of a group when it settled, so any beyond those have come late too.
    is_in_snapshots = all(event.is_small for event in events)
    enough_in_all = is_in_snapshots and len(group) >= 2 * min_photos - 1
    if all(point.event for point in free) or (len(free) < min_photos and not enough_in_all):
        return False
    late = catalog.store.photos.get(point.id for point in free)
    late = [photo for photo in late if photo.kept in (Kept.NO, Kept.IN_PART)]
    if all(photo.event for photo in late):  # only files that were indexed where they lay are new
        return False
    if count_shots(late) >= min_photos:
        return True
    return enough_in_all and count_shots(catalog.store.photos.get(point.id for point in group)) >= 2 * min_photos - 1


def _is_fixed(store: Store, event: Event) -> bool:
    """Whether more than settling holds the event together."""
    if store.events.is_shaped_by_user(event.id):
        return True
    return not event.is_small and (event.hold == Hold.BY_HAND or store.events.has_indexed_files(event.id))


def _unsettle(catalog: Catalog, event: Event) -> None:
    store = catalog.store
    photos = [photo for photo in store.photos.of_event(event.id) if photo.pin == Pin.SETTLED]
    indexed = {file.photo for file in store.files.of_photos(photo.id for photo in photos) if file.origin < 0}
    if event.folder:
        catalog.photos.keep([p for p in photos if p.id in indexed and not p.kept], Kept.INDEXED, event.folder)
    catalog.photos.pin(photos, Pin.NONE)
    catalog.photos.regroup(photos)
    catalog.events.hold([event.id], Hold.FOLLOWS)
