"""With `part_folder`, the subfolder in which each photo of an event lies.

An event whose folder follows its dates has the subfolders of its present parts. One whose folder is held keeps those
that it has, and a photo that comes later goes where the others of its part lie.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

from photoevents.filing.disk import child, parent
from photoevents.filing.names import Templates, numbered
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.whose import uses_whose, whose_photos
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.folders import fold
from photoevents_store.parts import Part, decode_parts, part_at
from photoevents_store.photos import Kept, Photo

_OURS = (Kept.NO, Kept.IN_PART)
type Subfolders = dict[int, str | None]  # by photo; None for the event's own folder


def place_in_parts(catalog: Catalog, templates: Templates, *, wished: Mapping[int, str]) -> None:
    """For the touched events, once they have their folders. Of a photo's `wished` folder, only the name counts."""
    store = catalog.store
    if not templates.part_folder and not store.file_places.any_in_parts():
        return
    changed = defaultdict(list)
    for photo in store.photos.get(catalog.changes.photos):
        changed[photo.event].append(photo)
    catalog.photos.gather([photo for photo in changed[None] if photo.kept == Kept.IN_PART])
    for event in store.events.get(catalog.changes.events_before):
        if _is_free(catalog, event, changed[event.id]):
            photos = (
                changed[event.id] if _has_same_parts(catalog, templates, event) else store.photos.of_event(event.id)
            )
            subfolders = _by_template(store, templates, event, photos)
        elif store.file_places.any_in_parts(event.id):
            photos = store.photos.of_event(event.id)
            subfolders = _as_held(catalog, templates, event, photos)
        else:
            continue
        subfolders |= {photo.id: os.path.basename(wished[photo.id]) for photo in photos if photo.id in wished}
        _put(catalog, event, [photo for photo in photos if photo.present and photo.kept in _OURS], subfolders)


def _is_free(catalog: Catalog, event: Event, changed: list[Photo]) -> bool:
    """A folder that the user made gets no subfolders, but one that they only renamed keeps its own up to date."""
    changes = catalog.changes
    if event.is_small or event.hold == Hold.FOLLOWS or changes.requested_folders.get(event.id, "") is None:
        return True
    is_refiled = len(changed) == event.count and all(photo.id in changes.requested_names for photo in changed)
    return is_refiled and catalog.store.file_places.any_in_parts(event.id)


def _has_same_parts(catalog: Catalog, templates: Templates, event: Event) -> bool:
    """Whether its photos have changed in a way that leaves each of the others in its subfolder."""
    changes, before = catalog.changes, catalog.changes.events_before[event.id]
    if not before or event.id not in changes.altered or event.id in changes.requested_folders:
        return False
    if before.folder != event.folder or uses_whose(templates.part_folder):
        return False
    old, new = (_part_names(catalog.store, templates, each, []) for each in (before, event))
    return [(part.start, name) for part, name in old.items()] == [(part.start, name) for part, name in new.items()]


def _part_names(store: Store, templates: Templates, event: Event, photos: list[Photo]) -> dict[Part, str]:
    """Two stops that want the same name are numbered. The photos are needed only for `{owner}` and `{country}`."""
    parts = decode_parts(event.parts) if templates.part_folder and not event.is_small else []
    names: dict[Part, str] = {}
    for part in parts:
        whose = whose_photos(store, templates.part_folder, photos[part.index : part.index + part.count])
        wanted, given = templates.part(part.start, part.finish, part.place, whose), set(map(fold, names.values()))
        names[part] = next(name for number in count(1) if fold(name := numbered(wanted, number)) not in given)
    return names


def _by_template(store: Store, templates: Templates, event: Event, photos: list[Photo]) -> Subfolders:
    names = _part_names(store, templates, event, photos)
    parts = list(names)
    return {p.id: names[part_at(parts, p.taken)] if parts and p.taken is not None else None for p in photos}


def _as_held(catalog: Catalog, templates: Templates, event: Event, photos: list[Photo]) -> Subfolders:
    """Those that lie in the event's folder or in a subfolder stay there, also if the folder itself changes."""
    store, before = catalog.store, catalog.changes.events_before[event.id]
    former = before.folder if before else None
    own = store.folders.paths([event.folder, former]).values()
    paths = store.folders.paths(photo.kept_in for photo in photos)
    inside = {folder: os.path.basename(path) for folder, path in paths.items() if parent(path) in own}
    staying: Subfolders = {photo.id: inside[photo.kept_in] for photo in photos if photo.kept_in in inside}
    loose = [photo.id for photo in photos if not photo.kept]
    staying |= dict.fromkeys(store.file_places.lying_in(loose, former))
    if not any(staying.values()):
        return dict.fromkeys(photo.id for photo in photos)
    parts, subfolders = decode_parts(event.parts), _by_template(store, templates, event, photos)
    by_part = defaultdict(list)
    for photo in photos:
        if photo.taken is not None:
            by_part[part_at(parts, photo.taken) if parts else None].append(photo)
    for group in by_part.values():
        subfolders |= _beside_neighbours(group, staying)
    return subfolders | staying


def _beside_neighbours(photos: list[Photo], staying: Subfolders) -> Subfolders:
    """Each goes where the last one before it lies, or else the first one after it."""
    subfolder = next(filter(None, (staying.get(photo.id) for photo in photos)), None)
    subfolders: Subfolders = {}
    for photo in photos if subfolder else ():
        subfolder = subfolders[photo.id] = staying.get(photo.id) or subfolder
    return subfolders


def _put(catalog: Catalog, event: Event, photos: Iterable[Photo], subfolders: Subfolders) -> None:
    folders, by_name = catalog.store.folders, defaultdict(list)
    for photo in photos:
        by_name[subfolders[photo.id]].append(photo)
    catalog.photos.gather([photo for photo in by_name.pop(None, ()) if photo.kept])
    for name, group in by_name.items():
        folder = folders.id_of(child(folders.path(event.folder), name or ""))
        catalog.photos.keep([photo for photo in group if photo.kept_in != folder], Kept.IN_PART, folder)
