"""The events and photos that a request names, by id or by path."""

import os
from collections.abc import Iterable

from photoevents.errors import NotFound
from photoevents.filing.disk import is_within
from photoevents.service.location import is_indexed
from photoevents_store import Store
from photoevents_store.events import Event
from photoevents_store.files import State
from photoevents_store.photos import Photo
lazy from photoevents.service.catalog.catalog import Catalog


def event_named(store: Store, event: int) -> Event:
    for row in store.events.get([event]):
        return row
    raise NotFound(f"There is no event {event}. `photoevents events` lists them.")


def folder_named(store: Store, root: str, path: str) -> str:
    """A path that is absolute or starts at the library's top, as the library knows it, whatever links lead there."""
    real = os.path.realpath(os.path.join(root, path))
    for top in store.folders.second_disks():
        disk = os.path.realpath(os.path.join(root, top))
        if is_within(real, disk):
            return os.path.normpath(os.path.join(top, os.path.relpath(real, disk)))
    return os.path.relpath(real, root)


def events_at(store: Store, root: str, path: str) -> list[Event]:
    """Those whose folder this is."""
    folder = folder_named(store, root, path)
    known = [store.folders.find(folder)]
    if events := store.events.in_folders(known) or store.events.lying_in(known):
        return sorted(events, key=lambda event: (event.start, event.id))
    raise NotFound(f"{path} is no event's folder in the library {root}. `photoevents events` lists them.")


def photos_named(catalog: Catalog, root: str, names: Iterable[int | str], *, skip_gone: bool = False) -> list[Photo]:
    """With `skip_gone`, photos that have left the library are left out, unless no other remains."""
    listings: dict[str, dict[str, int | None]] = {}
    ids = [name if isinstance(name, int) else _photo_at(catalog, root, name, listings) for name in names]
    known = catalog.store.photos.get(set(ids))
    photos = [photo for photo in known if photo.present]
    if unknown := set(ids) - {photo.id for photo in (known if skip_gone and photos else photos)}:
        raise NotFound(f"There is no photo {min(unknown)}.")
    return photos


def _photo_at(catalog: Catalog, root: str, path: str, listings: dict[str, dict[str, int | None]]) -> int:
    store = catalog.store
    folder, name = os.path.split(path)
    folder = folder_named(store, root, folder)
    if folder not in listings:
        files = store.files.in_folders([store.folders.find(folder)])
        listings[folder] = {file.name: file.photo for file in files if file.state == State.PRESENT}
    if photo := listings[folder].get(name):
        return photo
    if is_indexed(folder) and os.path.exists(os.path.join(root, folder, name)):
        catalog.folders.suspect([folder])
    raise NotFound(f"{path} is no photo in the library.")
