"""Keeping the names and pins of photos that were lost by accident, and giving them back when those are filed again."""

from collections import defaultdict

from msgspec.structs import replace

from photoevents.media.facts import Kind
from photoevents.service.catalog.catalog import Catalog
from photoevents_store import Store
from photoevents_store.events import Hold
from photoevents_store.files import File
from photoevents_store.lost_pins import LostPin, LostPins
from photoevents_store.photos import Pin


def pins_of(store: Store, gone: list[File]) -> list[LostPin]:
    """What the user has decided about the photos of these files. Ask before those photos are taken out."""
    photos = store.photos.get({file.photo for file in gone})
    pinned = {photo.id: photo for photo in photos if photo.pin in (Pin.ANCHOR, Pin.GUEST)}
    events = {event.id: event for event in store.events.get({photo.event for photo in pinned.values()})}
    chosen = store.folders.paths(event.folder for event in events.values() if event.has_users_folder)
    pins = []
    for file in gone:
        if file.kind != Kind.SIDECAR and (photo := pinned.get(file.photo or 0)) and photo.event:
            event = events[photo.event]
            for digest in (file.digest, *store.record.earlier_digests(file.id)):
                pins.append(LostPin(digest, event.id, photo.pin, event.name, event.named_by, chosen.get(event.folder)))
    return pins


def give_pins_back(catalog: Catalog) -> None:
    """Their events come back too, with their ids, names and chosen folders."""
    store, alike = catalog.store, defaultdict(list)
    for photo, lost in LostPins(store.db).take_those_back().items():
        alike[replace(lost, digest=b"")].append(photo)
    for lost, ids in alike.items():
        if not store.events.get([lost.event]):
            catalog.events.name(catalog.events.create(lost.event), lost.name, lost.named_by)
            if lost.folder:
                catalog.events.hold([lost.event], Hold.BY_HAND)
                catalog.events.request_folder(lost.event, lost.folder)
        photos = store.photos.get(ids)
        catalog.photos.assign(photos, lost.event)
        catalog.photos.pin(photos, lost.pin)
        catalog.photos.regroup(photos)
