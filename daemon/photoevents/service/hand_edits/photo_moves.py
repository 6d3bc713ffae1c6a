"""What it means that photos lie where the user put them: another event, a new one, or only another place."""

from collections import defaultdict

from photoevents.filing.disk import ancestors
from photoevents.filing.names import Templates
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.pins import gather_companions, join, put
from photoevents.service.folders.eventless import take_belonging
from photoevents.service.hand_edits.folder_events import dissolve_if_outgrown, event_from_folder
from photoevents.service.hand_edits.folder_labels import event_folder_for, label_of
from photoevents.service.hand_edits.placements import Placements, Way
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Kept, Photo, Pin


def follow_photos(catalog: Catalog, templates: Templates, placements: Placements) -> None:
    """Leave each photo where it lies, and put it in the event that its folder stands for, if there is one."""
    store = catalog.store
    paths = store.folders.paths(placement.folder for placement in placements.values())
    of_events = {event.folder for event in store.events.in_folders(paths)}
    wholes = {id: path if id in of_events else event_folder_for(templates, path) for id, path in paths.items()}
    by_folder = defaultdict(list)
    for photo, placement in placements.items():
        by_folder[wholes[placement.folder]].append(photo)
    moved = store.photos.get(photo for photo, placement in placements.items() if placement.by_hand)
    for path in sorted(by_folder, key=lambda path: path.split("/")):  # a folder before those inside it
        _take(catalog, templates, path, store.photos.get(by_folder[path]), placements)
    # The user is at work in the folders that they took photos from, which mustn't be renamed or dissolved for that.
    shrunk = store.events.get({photo.event for photo in moved})
    catalog.events.settle([event.id for event in shrunk if not event.is_small and not event.lies_in])
    store.history.spare(photos=placements)


def _take(catalog: Catalog, templates: Templates, path: str, photos: list[Photo], placements: Placements) -> None:
    dissolve_if_outgrown(catalog, path, photos, placements)
    own_event = _event_at(catalog.store, path)
    if templates.is_eventless(path) and not own_event:
        lie_in = {photo.id: placements[photo.id].folder for photo in photos}
        _keep(catalog, take_belonging(catalog, templates, photos, lie_in), placements)
    elif event := own_event or _event_around(catalog.store, templates, path, photos):
        _enter(catalog, templates, event, photos, placements)
    elif made := event_from_folder(catalog, templates, path, photos, placements):
        _enter(catalog, templates, made, catalog.store.photos.of_event(made.id), placements)
    elif templates.is_snapshots(path):
        _take_snapshots(catalog, path, photos, placements)
    else:
        _keep(catalog, photos, placements)


def _event_at(store: Store, path: str) -> Event | None:
    events = store.events.in_folders([store.folders.find(path)])
    return next((event for event in events if not event.is_small), None)


def _event_around(store: Store, templates: Templates, path: str, photos: list[Photo]) -> Event | None:
    """The event that the folder is a part of, as `Wedding/Speeches` is of `Wedding`."""
    label = label_of(templates, path)
    for above in ancestors(path):
        if event := _event_at(store, above):
            _, start, finish = store.outline.extent(event.id)
            times = [photo.taken for photo in photos if photo.taken is not None]
            overlaps = start is None or finish is None or not times or (start <= max(times) and min(times) <= finish)
            has_members = any(photo.event == event.id for photo in photos)
            return event if overlaps or label is None or has_members else None
    return None


def _enter(catalog: Catalog, templates: Templates, event: Event, photos: list[Photo], placements: Placements) -> None:
    """The photos belong to the event, and lie in its folder or in one below."""
    placed = [photo for photo in photos if photo.id in placements]
    strangers = [photo for photo in placed if photo.event != event.id]
    below = [photo for photo in placed if placements[photo.id].folder != event.folder]
    catalog.photos.gather(placed)
    join(catalog, strangers, event.id)
    gather_companions(catalog, [photo for photo in strangers if placements[photo.id].way is Way.MOVED])
    paths = catalog.store.folders.paths(placements[photo.id].folder for photo in below)
    parts = {folder for folder, path in paths.items() if templates.is_part(path)}
    found_in_parts = {p.id for p in below if placements[p.id].folder in parts and not placements[p.id].by_hand}
    _keep(catalog, [photo for photo in below if photo.id in found_in_parts], placements, Kept.IN_PART)
    _keep(catalog, [photo for photo in below if photo.id not in found_in_parts], placements, Kept.BY_HAND)
    if strangers or below or any(photo.kept == Kept.IN_PART for photo in placed):
        catalog.events.settle([event.id])  # so that the photos stay where they were put


def _take_snapshots(catalog: Catalog, path: str, photos: list[Photo], placements: Placements) -> None:
    store = catalog.store
    folder = store.folders.id_of(path)
    own = {event.id for event in store.events.in_folders([folder])}
    by_event, kept, found = defaultdict(list), [], []
    for photo in photos:
        placement = placements[photo.id]
        if placement.folder == folder and placement.way is Way.NEW:
            found.append(photo.id)
        if placement.folder != folder or placement.way in (Way.NEW, Way.RECORDED) or photo.taken is None:
            kept.append(photo)
        elif photo.event in own or placement.way is Way.RESTORED:
            catalog.photos.gather([photo])
        else:
            by_event[photo.event].append(photo)
    _keep(catalog, kept, placements)
    catalog.photos.note_in_snapshots(found)
    for demoted in by_event.values():  # the user says that they are no part of their event
        event = catalog.events.create()
        catalog.events.take_folder(event, folder, Hold.BY_HAND, is_small=True)
        catalog.photos.gather(demoted)
        put(catalog, demoted, event, Pin.GUEST)


def _keep(catalog: Catalog, photos: list[Photo], placements: Placements, why: Kept | None = None) -> None:
    """They stay in their events, and lie where they are."""
    alike = defaultdict(list)
    for photo in photos:
        placement = placements[photo.id]
        alike[why or placement.keeps(photo.kept), placement.folder].append(photo)
    for (kept, folder), group in alike.items():
        catalog.photos.keep(group, kept, folder)
