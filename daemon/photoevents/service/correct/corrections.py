"""The user's corrections. Each is one transaction, makes pins, and can be undone."""

import os
from collections.abc import Callable, Iterable
from itertools import chain

from photoevents.errors import BadInput, NotFound
from photoevents.filing.disk import child, parent
from photoevents.filing.names import safe_part
from photoevents.service.batch import Batch
from photoevents.service.correct.pinning import anchor, gather, join, put
from photoevents.service.library import Library
from photoevents.service.mirror.stages import conclude
from photoevents.service.records import Record, event_records
from photoevents.service.requests import Merge, Move, Refile, Regroup, Rename, Split, parse_period
from photoevents.service.survey.reconciling import operate
from photoevents.service.views.state import event_named
from photoevents_store.events import Hold
from photoevents_store.files import State
from photoevents_store.photos import Kept, Photo, Pin


def correct(library: Library, kind: str, work: Callable[[Batch], object]) -> Record:
    """Make a correction, and return the events that it has changed, oldest first."""
    store = library.store

    def recorded(batch: Batch) -> list[int]:
        action = store.history.begin(kind, library.now())
        with store.history.recording(action):
            work(batch)
            return conclude(batch)

    return changed_events(library, operate(library, recorded))


def changed_events(library: Library, ids: Iterable[int]) -> Record:
    events = sorted(library.store.events.get(ids), key=lambda event: (event.start, event.id))
    return {"events": event_records(library.store, events)}


def refold(batch: Batch, events: Iterable[int | None]) -> None:
    """A correction gives even a settled event the folder of its new dates, and gathers what was only found."""
    ids = [event for event in events if event]
    batch.touch(ids)
    for event in batch.store.events.get(ids):
        if event.hold != Hold.BY_HAND:
            batch.refold[event.id] = None
        gather(batch, [photo for photo in batch.store.photos.of_event(event.id) if photo.kept == Kept.FOUND])


def photos_named(batch: Batch, names: Iterable[int | str]) -> list[Photo]:
    ids = [name if isinstance(name, int) else _photo_at(batch, name) for name in names]
    photos = [photo for photo in batch.store.photos.get(set(ids)) if photo.present]
    if unknown := set(ids) - {photo.id for photo in photos}:
        raise NotFound(f"There is no photo {min(unknown)}.")
    return photos


def _photo_at(batch: Batch, path: str) -> int:
    store, root = batch.store, batch.library.location.root
    folder, name = os.path.split(os.path.join(root, path))
    folder = os.path.relpath(os.path.realpath(folder), root)
    for file in store.files.in_folders([store.folders.find(folder) or 0]):
        if file.name == name and file.state == State.PRESENT and file.photo:
            return file.photo
    if not folder.startswith(".") and os.path.exists(os.path.join(root, folder, name)):
        batch.suspect({folder})
    raise NotFound(f"{path} is no photo in the library.")


def rename(batch: Batch, request: Rename) -> None:
    """An empty name takes the user's name away again."""
    store, event = batch.store, event_named(batch.store, request.id)
    name = " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in request.name).split())
    if name and not safe_part(name):
        raise BadInput(f"{request.name!r} has nothing in it that a folder's name may hold.")
    anchor(batch, [event.id])
    refold(batch, [event.id])
    store.events.update([event.id], name=name or None)
    batch.altered.add(event.id)
    if event.hold == Hold.BY_HAND and event.folder:  # it stays among the folders that the user put it with
        leaf = batch.library.templates.event(event.start, event.finish, name or event.place).rpartition("/")[2]
        batch.refold[event.id] = child(parent(store.folders.path(event.folder)), leaf)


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
    """The largest keeps its id, and its name if it has one."""
    store = batch.store
    events = sorted((event_named(store, event) for event in set(request.events)), key=lambda e: (-e.count, e.start))
    if len(events) < 2:
        raise BadInput("An event can't be merged with itself.")
    survivor = events[0]
    anchor(batch, [survivor.id])
    _move_as_they_are(batch, list(chain(*(store.photos.of_event(event.id) for event in events[1:]))), survivor.id)
    store.events.update([survivor.id], name=next((event.name for event in events if event.name), None))
    refold(batch, [survivor.id])


def move(batch: Batch, request: Move) -> None:
    event, photos = event_named(batch.store, request.event), photos_named(batch, request.photos)
    gather(batch, photos)
    join(batch, photos, event.id)
    refold(batch, [event.id])
    for source in batch.store.events.get({photo.event for photo in photos}):
        if source.hold != Hold.BY_HAND:
            batch.refold[source.id] = None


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
    undated: list[int | None] = [] if request.since or request.until else [None]
    for event in [event.id for event in events] + undated:
        photos = [photo for photo in store.photos.of_event(event) if photo.pin <= Pin.SETTLED]
        store.photos.update([photo.id for photo in photos if photo.pin], pin=Pin.NONE)
        if found := [photo for photo in photos if photo.kept == Kept.FOUND]:
            gather(batch, found)
            apart = [file.id for file in store.files.of_photos(p.id for p in found) if file.kept == Kept.FOUND]
            store.files.update(apart, kept=Kept.NO)
        batch.to_regroup.update(photo.taken for photo in photos if photo.pin and photo.taken is not None)
    batch.reselect = True
