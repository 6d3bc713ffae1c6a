"""In the rebuild of a format 1 library, taking from its record what the files can't show."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from photoevents.filing.first_record import EventLine, PhotosLine, Record
from photoevents.filing.folder_roles import read_name
from photoevents.filing.names import Templates, safe_part
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.pins import put
from photoevents.service.events.summaries import place_of
from photoevents.service.hand_edits.first_shifts import shift_by_todays_rules
from photoevents.service.hand_edits.folder_labels import event_folder_for, label_of
from photoevents.service.hand_edits.placements import Placements, Way
from photoevents.service.library import Library
from photoevents_store.events import Hold
from photoevents_store.files import File, State
from photoevents_store.photos import Photo, Pin

_AWAY = {"deleted": State.DELETED, "undone": State.UNDONE}
_NAME_CHECKED = 30  # a long name is cut short in its folder


def restore_files(catalog: Catalog, record: Record) -> None:
    """Edited files keep their earlier checksums. What was deleted or undone stays away, unless it is back."""
    files = catalog.store.files
    present = files.with_digests(record.files)
    for digest, line in record.files.items():
        ids = [file.id for file in present.get(digest, ()) if file.photo]
        if digest not in present and line.state in _AWAY:
            ids = [files.next_id()]
            catalog.files.add([File(id=ids[0], digest=digest, state=_AWAY[line.state])])
        for file in ids:
            catalog.files.add_earlier_digests(file, map(bytes.fromhex, line.earlier))


def restore_decisions(catalog: Catalog, lines: Iterable[tuple[Photo, PhotosLine]]) -> None:
    """Give each photo the owner and the clock correction of its line."""
    alike = defaultdict(list)
    for photo, line in lines:
        alike[catalog.store.photos.owner_id(line.owner), line.shift_seconds].append(photo)
    for (owner, shift_seconds), group in alike.items():
        catalog.photos.set_owner([photo for photo in group if photo.owner != owner], owner)
        catalog.photos.shift([photo for photo in group if photo.shift_seconds != shift_seconds], shift_seconds)


def restore_photos(catalog: Catalog, library: Library, record: Record, photos: list[Photo]) -> None:
    """What was decided about photos that have just been read, and the names that they had before a clash."""
    files, lines = catalog.store.files.present_by_photo(photo.id for photo in photos), []
    for photo in photos:
        # The record knows a photo by the file that led it then, which may be an edit.
        for file in files[photo.id]:
            if file.digest in record.photos:
                record.photos.setdefault(photo.digest, record.photos[file.digest])
        if line := record.photos.get(photo.digest):
            shift_seconds = shift_by_todays_rules(library, photo, line.shift_seconds)
            lines.append((photo, replace(line, shift_seconds=shift_seconds)))
    restore_decisions(catalog, lines)
    for photo in photos:
        suffix = f"_{photo.digest.hex()[:6]}"
        for file in files[photo.id]:
            if suffix in file.name:  # so that a late companion still finds it
                catalog.files.set_original_name(file.id, file.name.replace(suffix, "", 1))
                catalog.photos.set_suffix([photo], suffix)


def restore_pins(catalog: Catalog, templates: Templates, record: Record, placements: Placements) -> Placements:
    """Bring back the events that the user shaped. Returns the placements that are still to be explained."""
    store = catalog.store
    by_event = defaultdict(list)
    for photo in store.photos.get(placements):
        if line := record.photos.get(photo.digest):
            if line.put_by_hand:
                placements[photo.id] = placements[photo.id]._replace(way=Way.RECORDED)
            if line.event:
                by_event[line.event].append(photo)
    for event, photos in sorted(by_event.items(), key=lambda item: -len(item[1])):
        _restore_event(catalog, templates, record, record.events.get(event, EventLine(event)), photos, placements)
    return _take_late_photos(catalog, placements)


def _restore_event(
    catalog: Catalog,
    templates: Templates,
    record: Record,
    about: EventLine,
    photos: list[Photo],
    placements: Placements,
) -> None:
    store = catalog.store
    put_by_hand = {photo.id for photo in photos if placements[photo.id].way is Way.RECORDED}
    path = _folder_of(catalog, templates, about, photos, put_by_hand, placements)
    folder = store.folders.id_of(path) if path else None
    if folder and any(not event.is_small for event in store.events.in_folders([folder])):
        return  # moved into a larger event's folder while the database was lost
    catalog.events.name(catalog.events.create(about.id), about.name)
    staying = [
        photo for photo in photos if not folder or photo.id in put_by_hand or placements[photo.id].folder == folder
    ]
    for word, pin in (("anchor", Pin.ANCHOR), ("guest", Pin.GUEST)):
        put(catalog, [photo for photo in staying if record.photos[photo.digest].pin == word], about.id, pin)
    if path:
        is_small = templates.is_snapshots(path)
        about = about if is_small else _as_renamed(catalog, templates, about, path)
        hold = Hold.BY_HAND if about.folder_by_hand else Hold.SETTLED
        catalog.events.take_folder(about.id, folder, hold, is_small=is_small)
        catalog.events.name(about.id, about.name)
    for photo in staying:
        if (placement := placements[photo.id]).folder != folder:
            catalog.photos.keep([photo], placement.keeps(photo.kept), placement.folder)


def _folder_of(
    catalog: Catalog,
    templates: Templates,
    about: EventLine,
    photos: list[Photo],
    put_by_hand: set[int],
    placements: Placements,
) -> str | None:
    """Where most of those photos lie that follow the event, or the folder whose parts hold them all."""
    folders = catalog.store.folders
    if following := Counter(placements[photo.id].folder for photo in photos if photo.id not in put_by_hand):
        path = folders.path(following.most_common(1)[0][0])
        is_its_own = about.folder_by_hand or about.name or templates.is_snapshots(path) or label_of(templates, path)
        return path if is_its_own and path != "." else None
    path = folders.path(Counter(placements[photo.id].folder for photo in photos).most_common(1)[0][0])
    whole = event_folder_for(templates, path)
    return whole if whole != path and label_of(templates, whole) else None


def _as_renamed(catalog: Catalog, templates: Templates, about: EventLine, path: str) -> EventLine:
    """The folder may have been renamed while the database was lost."""
    if about.name and (about.name in path or safe_part(about.name)[:_NAME_CHECKED] in path):
        return about
    label = label_of(templates, path)
    name = (label or read_name(path)).name
    if about.name:
        is_renamed = name is not None or "{name}" in templates.event_folder
    elif place := place_of(catalog.store, about.id):
        # The place in a settled name may be out of date, so any name in our own form counts as ours.
        is_renamed = bool(label and name and name != safe_part(place) and not templates.read_event(path))
    else:
        is_renamed = bool(label and name)
    return EventLine(about.id, name, folder_by_hand=True) if is_renamed else about


def _take_late_photos(catalog: Catalog, placements: Placements) -> Placements:
    """What had joined a restored event by itself was no decision of the user's."""
    store = catalog.store
    folders = {placement.folder for placement in placements.values()}
    events = {event.folder: event.id for event in store.events.in_folders(folders) if not event.is_small}
    rest, late = {}, defaultdict(list)
    for photo in store.photos.get(placements):
        if photo.event is None:
            if event := events.get(placements[photo.id].folder):
                late[event].append(photo)
            else:
                rest[photo.id] = placements[photo.id]
    for event, photos in late.items():
        put(catalog, photos, event, Pin.SETTLED)
    return rest
