"""For `refile` and `release`: giving photos back to detection."""

import os
from collections.abc import Iterable

from msgspec.structs import replace

from photoevents.errors import NotFound
from photoevents.filing.disk import ancestors
from photoevents.filing.folder_roles import Role, is_named_by_person, role_of
from photoevents.filing.names import Templates
from photoevents.service.catalog.albums import add_to_album
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.lookups import event_named, folder_named
from photoevents.service.events.pins import gather_indexed
from photoevents.service.library import Library
from photoevents.service.requests import Refile, Release
from photoevents.text import escaped
from photoevents.titles.folder_names import is_chosen_name
from photoevents.titles.occasions import LONGEST_SECONDS
from photoevents_store.albums import Albums, counts_in_album
from photoevents_store.events import Event, Hold
from photoevents_store.files import State
from photoevents_store.photos import Kept, Photo, Pin


def unsettle(catalog: Catalog, library: Library, request: Refile) -> None:
    """Lift the pins that nobody made. In the folders that the request names, lift all."""
    store, templates = catalog.store, library.templates
    first, last = request.seconds()
    events = store.events.page(first, last)
    if folders := {_library_folder(library, path) for path in request.folders} - {"."}:
        for folder in sorted(folders):
            _sort_folder(catalog, templates, folder, request)
        below = [each.id for folder in folders for each in store.folders.below(folder)]
        inside = {event.id for event in store.events.in_folders(below)}
        _unsettle_events(catalog, [event for event in events if event.id in inside])
        return
    photos = _unsettle_events(catalog, events)
    if request.is_whole:
        eventless = store.photos.without_event()
        catalog.photos.request_names(eventless)  # their templates may have changed
        # Undated photos that lie elsewhere stay: that place is all that dates them.
        photos += [photo for photo in eventless if photo.taken is not None]
    paths = store.folders.paths({photo.kept_in for photo in photos})
    heaps = {folder for folder, path in paths.items() if not _lies_in_named_folder(templates, path)}
    gather_indexed(catalog, [photo for photo in photos if photo.kept_in in heaps])


def _unsettle_events(catalog: Catalog, events: list[Event]) -> list[Photo]:
    """Returns those of their photos that lie elsewhere without a person's pin."""
    catalog.events.review(event.id for event in events)
    catalog.events.hold([event.id for event in events if event.hold == Hold.SETTLED], Hold.FOLLOWS)
    kept = []
    for event in events:
        members = catalog.store.photos.of_event(event.id)
        catalog.photos.request_names(members)
        photos = [photo for photo in members if photo.pin not in (Pin.ANCHOR, Pin.GUEST)]
        catalog.photos.pin([photo for photo in photos if photo.pin == Pin.SETTLED], Pin.NONE)
        catalog.photos.regroup(photos)
        kept += [photo for photo in photos if photo.kept]
    return kept


def release(catalog: Catalog, library: Library, request: Release) -> None:
    """Take the pins and the name off an event. A heap, such as `iPhone backup`, stays where it lies."""
    event = event_named(catalog.store, request.id)
    photos = catalog.store.photos.of_event(event.id)
    start, finish = catalog.store.outline.span(event.id)
    if event.has_users_folder and event.folder:
        path = catalog.store.folders.path(event.folder)
        is_heap = finish - start > LONGEST_SECONDS or not is_chosen_name(os.path.basename(path))
        if is_heap and not library.templates.read_event(path):
            catalog.photos.keep([photo for photo in photos if not photo.kept], Kept.INDEXED, event.folder)
            catalog.events.set_folder(event.id, None)
    _free(catalog, photos, [event])


def _free(catalog: Catalog, photos: list[Photo], events: Iterable[Event]) -> None:
    albums = Albums(catalog.store.db)
    for album in albums.holding(photo.id for photo in photos if photo.pin.draws_neighbours):
        if album.start is not None:
            albums.save(replace(album, released=True), "released")
    catalog.photos.pin(photos, Pin.NONE)
    catalog.photos.regroup(photos)
    catalog.photos.assign([photo for photo in photos if not counts_in_album(photo)], None)
    catalog.photos.review(photos)
    for event in events:
        catalog.events.name(event.id, None)
        catalog.events.hold([event.id], Hold.FOLLOWS)
        catalog.events.restart_settling(event.id)


def _library_folder(library: Library, path: str) -> str:
    root = library.location.root
    folder = folder_named(library.store, root, path)
    if folder.split("/")[0] == ".." or not os.path.isdir(library.disk.path(folder)):
        raise NotFound(f"{path} is no folder in the library {root}. `photoevents import` files one from outside.")
    return folder


def _sort_folder(catalog: Catalog, templates: Templates, top: str, request: Refile) -> None:
    """Free all that lies in the folder, but for its events' own folders and the subfolders that a person named."""
    store = catalog.store
    first, last = request.seconds()
    top_id, below = store.folders.id_of(top), {folder.id: folder.path for folder in store.folders.below(top)}
    of_events = {event.folder for event in store.events.in_folders(below)}
    unnamed = {folder for folder, path in below.items() if not _lies_in_named_folder(templates, path, below=top)}
    folders = {top_id} | (unnamed - of_events)
    files = [file for file in store.files.in_folders(folders) if file.state == State.PRESENT and file.photo]
    photos = [
        photo
        for photo in store.photos.get({file.photo for file in files})
        if (request.is_whole if photo.taken is None else first <= photo.taken <= last)
    ]
    chosen = {photo.id for photo in photos}
    events = [event for event in store.events.in_folders([top_id]) if first <= event.start <= event.finish <= last]
    own = {event.id for event in events}
    # A photo of an event elsewhere goes back to it, with whatever pin it has.
    loose = [photo for photo in photos if photo.event in own or (photo.kept_in in folders and photo.pin <= Pin.SETTLED)]
    _free(catalog, loose, events)
    catalog.photos.gather([photo for photo in photos if photo.kept_in in folders])
    catalog.files.keep([file.id for file in files if file.kept and file.photo in chosen], Kept.NO)
    catalog.photos.request_names(photos)
    if is_chosen_name(name := escaped(os.path.basename(top))) and role_of(top) is not Role.PART:
        add_to_album(catalog, f"library:{escaped(top)}", name, chosen, released=True)


def _lies_in_named_folder(templates: Templates, path: str, *, below: str = ".") -> bool:
    """Whether a person named the folder, or one between it and `below`."""
    for folder in (path, *ancestors(path)):
        if folder == below:
            break
        is_ours = templates.is_snapshots(folder) or templates.is_eventless(folder)
        if not is_ours and is_named_by_person(folder):
            return True
    return False
