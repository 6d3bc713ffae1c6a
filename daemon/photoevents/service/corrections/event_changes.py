"""Renaming, splitting, merging and regrouping events, and moving photos between them. Each makes pins."""

import os
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import pairwise

from msgspec.structs import replace

from photoevents.errors import BadInput
from photoevents.filing.disk import child, parent
from photoevents.filing.names import safe_part
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.lookups import event_named, photos_named
from photoevents.service.events.pins import anchor, gather_companions, gather_indexed, join, put
from photoevents.service.folders.event_folders import template_folder
from photoevents.service.library import Library
from photoevents.service.replies import Reply
from photoevents.service.requests import Merge, Move, Regroup, Rename, Split, parse_period
from photoevents.text import one_line
from photoevents_store.events import Event, Hold, NamedBy
from photoevents_store.parts import decode_parts
from photoevents_store.photos import Kept, Photo, Pin
from photoevents_store.timeline import Point
lazy from photoevents.service.events.granularity import regrouped
lazy from photoevents.service.events.members import inherited_ids


def rename(catalog: Catalog, library: Library, request: Rename) -> None:
    """An empty name takes the user's name away again."""
    event, name = event_named(catalog.store, request.id), one_line(request.name)
    if name and not safe_part(name):
        raise BadInput(f"{request.name!r} has nothing in it that a folder's name may hold.")
    anchor(catalog, [event.id])
    _renew_folders(catalog, [event.id])
    catalog.events.name(event.id, name or None)
    catalog.photos.review(catalog.store.photos.of_event(event.id, limit=1))  # so that even the same name is announced
    _name_users_folder(catalog, library, event, name)


def split(catalog: Catalog, library: Library, request: Split) -> None:
    """The largest piece keeps the event's id, its name and its folder."""
    event = event_named(catalog.store, request.id)
    photos = [photo for photo in catalog.store.photos.of_event(event.id) if photo.taken is not None]
    edges = [0, *_split_points(catalog, library.location.root, event, photos, request), len(photos)]
    pieces = [photos[start:stop] for start, stop in pairwise(edges)]
    if not all(pieces):
        raise BadInput(f"Splitting event {event.id} there would leave one part empty.")
    pieces.remove(max(pieces, key=len))
    others = [catalog.events.create() for _ in pieces]
    for piece, other in zip(pieces, others, strict=True):
        _move_as_they_are(catalog, piece, other)
    _renew_folders(catalog, [event.id, *others])


def _split_points(catalog: Catalog, root: str, event: Event, photos: list[Photo], request: Split) -> list[int]:
    """The indices of the photos that start a new event: one that is named, or the first at or after a time."""
    if (request.photo is not None) + (request.at is not None) + request.parts != 1:
        raise BadInput("Say where to split: at a `photo`, `at` a time, or into its `parts`.")
    if request.photo is not None:
        (first,) = photos_named(catalog, root, [request.photo])
        if first not in photos:
            raise BadInput(f"Photo {first.id} is no dated photo of event {event.id}.")
        return [photos.index(first)]
    if request.at is not None:
        times = [parse_period(request.at)[0]]
    elif not (times := [part.start for part in decode_parts(event.parts)[1:]]):
        raise BadInput(f"Event {event.id} has no parts. Split it at a photo or a time.")
    return [bisect_left(photos, time, key=lambda photo: photo.time) for time in times]


def merge(catalog: Catalog, library: Library, request: Merge) -> None:
    """The largest keeps its id, and its name and the folder that the user chose for it, if it has them."""
    store = catalog.store
    events = [event_named(store, event) for event in set(request.events)]
    events.sort(key=lambda event: (-event.count, event.start))
    if len(events) < 2:
        raise BadInput("An event can't be merged with itself.")
    survivor, *others = events
    anchor(catalog, [survivor.id])
    joining = [photo for event in others for photo in store.photos.of_event(event.id)]
    _move_as_they_are(catalog, joining, survivor.id)
    chosen = max(events, key=_claim_to_name)
    catalog.events.name(survivor.id, chosen.name, chosen.named_by)
    _renew_folders(catalog, [survivor.id])
    if chosen is survivor:
        return
    if chosen.has_users_folder and chosen.folder:
        catalog.events.hold([survivor.id], Hold.BY_HAND)
        catalog.events.set_small(survivor.id, False)
        catalog.events.request_folder(survivor.id, store.folders.path(chosen.folder))
    else:
        _name_users_folder(catalog, library, survivor, chosen.name)


def move(catalog: Catalog, library: Library, request: Move) -> Reply:
    """Move photos to an event, with their companions."""
    event = event_named(catalog.store, request.event)
    photos = photos_named(catalog, library.location.root, request.photos, skip_gone=True)
    catalog.photos.gather(photos)
    gather_companions(catalog, [photo for photo in photos if photo.kept == Kept.INDEXED])
    join(catalog, photos, event.id)
    _renew_folders(catalog, [event.id])
    _free_folders(catalog, {photo.event for photo in photos})
    ids = {name for name in request.photos if isinstance(name, int)}
    return {"moved": len(photos), "missing": len(ids - {photo.id for photo in photos})}


def regroup(catalog: Catalog, library: Library, request: Regroup) -> None:
    """Apply what the preview shows. An event whose photos stay as they are is left alone."""
    store = catalog.store
    groups = regrouped(store, library.settings, request)
    sizes = Counter(point.event for group in groups for point in group)
    groups = [group for group in groups if not _is_one_whole_event(group, sizes)]
    former_events = store.events.get({point.event for group in groups for point in group})
    named = {event.id: event for event in former_events if event.name is not None}
    ids = [event or catalog.events.create() for event in inherited_ids(store, groups, from_anchored=True)]
    surviving = set(ids)
    for group, event in zip(groups, ids, strict=True):
        catalog.photos.assign(group, event)
        catalog.photos.pin(group, Pin.ANCHOR)
        absorbed = [point.event for point in group if point.event not in surviving]
        if rivals := [named[rival] for rival in (event, *absorbed) if rival in named]:
            chosen = max(rivals, key=_claim_to_name)
            catalog.events.name(event, chosen.name, chosen.named_by)
    _renew_folders(catalog, ids)


def _is_one_whole_event(group: list[Point], sizes: Counter[int | None]) -> bool:
    event = group[0].event
    return sizes[event] == len(group) and all(point.event == event for point in group)


def _claim_to_name(event: Event) -> int:
    """From the highest: a name that a person gave, their folder's name, a folder that they chose, their calendar."""
    if event.name is None:
        return 2 if event.has_users_folder else 0
    return {NamedBy.PERSON: 4, NamedBy.FOLDER: 3, NamedBy.CALENDAR: 1}[event.named_by]


def _move_as_they_are(catalog: Catalog, photos: list[Photo], event: int) -> None:
    put(catalog, [photo for photo in photos if photo.pin != Pin.GUEST], event, Pin.ANCHOR)
    put(catalog, [photo for photo in photos if photo.pin == Pin.GUEST], event, Pin.GUEST)


def _renew_folders(catalog: Catalog, ids: Collection[int]) -> None:
    """A correction gives even a settled event the folder of its new dates, and gathers what was only indexed."""
    _free_folders(catalog, ids)
    for event in ids:
        gather_indexed(catalog, catalog.store.photos.of_event(event))


def _free_folders(catalog: Catalog, ids: Iterable[int | None]) -> None:
    """Give these events the template's folders, but for those whose folders the user chose."""
    for event in catalog.store.events.get(ids):
        catalog.events.review([event.id])
        if not event.has_users_folder:
            catalog.events.request_folder(event.id)
            catalog.events.hold([event.id], min(event.hold, Hold.SETTLED))


def _name_users_folder(catalog: Catalog, library: Library, event: Event, name: str | None) -> None:
    """A folder that the user chose takes the name, and stays among the folders that they put it with."""
    if event.has_users_folder and event.folder:
        by_template = template_folder(catalog.store, library.templates, replace(event, name=name or None))
        above = parent(catalog.store.folders.path(event.folder))
        catalog.events.request_folder(event.id, child(above, os.path.basename(by_template)))
