"""The user's corrections. Each is one transaction, makes pins, and can be undone."""

import os
from collections.abc import Callable, Collection, Iterable
from itertools import chain

from photoevents.errors import BadInput
from photoevents.filing.disk import child, parent
from photoevents.filing.names import safe_part
from photoevents.service.batch import Batch
from photoevents.service.correct.choosing import photos_named
from photoevents.service.correct.pinning import anchor, gather, gather_companions, gather_found, join, own_times, put
from photoevents.service.library import Library
from photoevents.service.mirror.stages import conclude
from photoevents.service.records import Record, event_records
from photoevents.service.requests import Merge, Move, Refile, Regroup, Rename, Split, parse_period
from photoevents.service.survey.reconciling import operate
from photoevents.service.survey.surveying import edited_folders
from photoevents.service.views.state import event_named
from photoevents.text import one_line
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Kept, Photo, Pin


def correct(library: Library, kind: str, work: Callable[[Batch], object]) -> Record:
    """Make a correction, and return the events that it has changed, oldest first."""
    store = library.store

    def recorded(batch: Batch) -> list[int]:
        action = batch.action = store.history.begin(kind, library.now())
        with store.history.recording(action):
            work(batch)
            if batch.careful:  # a correction must start from what the user sees
                batch.suspect(edited_folders(library, batch.paths_before.values()))
            return conclude(batch)

    return changed_events(library, operate(library, recorded))


def changed_events(library: Library, ids: Iterable[int]) -> Record:
    events = sorted(library.store.events.get(ids), key=lambda event: (event.start, event.id))
    return {"events": event_records(library.store, events)}


def refold(batch: Batch, events: Iterable[int | None]) -> None:
    """A correction gives even a settled event the folder of its new dates, and gathers what was only found."""
    ids = [event for event in events if event]
    _release_folders(batch, ids)
    for event in ids:
        gather_found(batch, batch.store.photos.of_event(event))


def _release_folders(batch: Batch, ids: Collection[int | None]) -> None:
    batch.touch(ids)
    for event in batch.store.events.get(ids):
        if not _has_users_folder(event):
            batch.refold[event.id] = None
            batch.store.events.update([event.id], hold=min(event.hold, Hold.SETTLED))


def _has_users_folder(event: Event) -> bool:
    return event.hold == Hold.BY_HAND and not event.is_small


def rename(batch: Batch, request: Rename) -> None:
    """An empty name takes the user's name away again."""
    store, event = batch.store, event_named(batch.store, request.id)
    name = one_line(request.name)
    if name and not safe_part(name):
        raise BadInput(f"{request.name!r} has nothing in it that a folder's name may hold.")
    anchor(batch, [event.id])
    refold(batch, [event.id])
    store.events.update([event.id], name=name or None)
    batch.altered.add(event.id)
    _name_users_folder(batch, event, name)


def _name_users_folder(batch: Batch, event: Event, name: str) -> None:
    """It takes the name, and stays among the folders that the user put it with."""
    if _has_users_folder(event) and event.folder:
        times = own_times(batch.store.photos.of_event(event.id)) or [event.start, event.finish]
        leaf = os.path.basename(batch.library.templates.event(times[0], times[-1], name or event.place))
        batch.refold[event.id] = child(parent(batch.store.folders.path(event.folder)), leaf)


def split(batch: Batch, request: Split) -> None:
    """The photo, or the first one at or after the time, starts the second part."""
    event = event_named(batch.store, request.id)
    photos = [photo for photo in batch.store.photos.of_event(event.id) if photo.taken is not None]
    if request.photo is not None and request.at is None:
        (first,) = photos_named(batch, [request.photo])
        if first not in photos:
            raise BadInput(f"Photo {first.id} is no dated photo of event {event.id}.")
        index = photos.index(first)
    elif request.at is not None and request.photo is None:
        at = parse_period(request.at)[0]
        index = sum((photo.taken or 0) < at for photo in photos)
    else:
        raise BadInput("Say where to split: at a `photo`, or `at` a time.")
    if not 0 < index < len(photos):
        raise BadInput(f"Splitting event {event.id} there would leave one part empty.")
    leaving = min(photos[index:], photos[:index], key=len)
    other = batch.new_event()
    _move_as_they_are(batch, leaving, other)
    refold(batch, [event.id, other])


def _move_as_they_are(batch: Batch, photos: list[Photo], event: int) -> None:
    put(batch, [photo for photo in photos if photo.pin != Pin.GUEST], event, Pin.ANCHOR)
    put(batch, [photo for photo in photos if photo.pin == Pin.GUEST], event, Pin.GUEST)


def merge(batch: Batch, request: Merge) -> None:
    """The largest keeps its id, and its name and the folder that the user chose for it, if it has them."""
    store = batch.store
    events = sorted((event_named(store, event) for event in set(request.events)), key=lambda e: (-e.count, e.start))
    if len(events) < 2:
        raise BadInput("An event can't be merged with itself.")
    survivor = events[0]
    anchor(batch, [survivor.id])
    _move_as_they_are(batch, list(chain(*(store.photos.of_event(event.id) for event in events[1:]))), survivor.id)
    chosen = max(events, key=lambda event: (event.name is not None, event.name is None and _has_users_folder(event)))
    store.events.update([survivor.id], name=chosen.name)
    refold(batch, [survivor.id])
    if chosen is survivor:
        return
    if _has_users_folder(chosen) and chosen.folder:
        store.events.update([survivor.id], hold=Hold.BY_HAND, is_small=0)
        batch.refold[survivor.id] = store.folders.path(chosen.folder)
    else:
        _name_users_folder(batch, survivor, chosen.name or "")


def move(batch: Batch, request: Move) -> None:
    event, photos = event_named(batch.store, request.event), photos_named(batch, request.photos)
    gather(batch, photos)
    gather_companions(batch, [photo for photo in photos if photo.kept == Kept.FOUND])
    join(batch, photos, event.id)
    refold(batch, [event.id])
    _release_folders(batch, {photo.event for photo in photos})


def regroup(batch: Batch, request: Regroup) -> None:
    """Apply what the preview shows."""
    from photoevents.service.mirror.grouping import inherited_ids
    from photoevents.service.views.tree import regrouped

    store = batch.store
    groups = regrouped(store, batch.library.settings, request)
    names = {event.id: event.name for event in store.events.get({p.event for group in groups for p in group})}
    ids = [event or batch.new_event() for event in inherited_ids(store, groups, from_anchored=True)]
    for group, event in zip(groups, ids, strict=True):
        batch.assign(((point.id, point.event) for point in group), event)
        store.photos.update([point.id for point in group], pin=Pin.ANCHOR)
        absorbed = (names[point.event] for point in group if point.event and point.event not in ids)
        if not names.get(event) and (name := next(filter(None, absorbed), None)):
            store.events.update([event], name=name)
    refold(batch, ids)


def refile(batch: Batch, request: Refile) -> None:
    """Lift the pins that the user didn't make."""
    store = batch.store
    events = store.events.page(*request.seconds())
    batch.touch(event.id for event in events)
    store.events.update([event.id for event in events if event.hold == Hold.SETTLED], hold=Hold.FOLLOWS)
    is_whole = not (request.since or request.until)
    for event in events:
        photos = [photo for photo in store.photos.of_event(event.id) if photo.pin <= Pin.SETTLED]
        settled = [photo for photo in photos if photo.pin == Pin.SETTLED]
        store.photos.update([photo.id for photo in settled], pin=Pin.NONE)
        batch.to_regroup.update(photo.taken for photo in photos if photo.taken is not None)
        gather_found(batch, photos)
    if is_whole:
        # Their folder's setting may have changed. Those that lie elsewhere stay: that place is all that dates them.
        batch.note(store.photos.of_event(None))
    batch.reselect = is_whole  # it reads the whole timeline, which a range shouldn't cost
