"""In a rebuild, taking from the library's record what the files can't show."""

from collections import Counter, defaultdict
from os import fsencode

from photoevents.filing.folder_roles import read_name
from photoevents.filing.names import safe_part
from photoevents.filing.record import EventLine, Record
from photoevents.media.companions import companion_key
from photoevents.media.facts import Kind, TimeSource
from photoevents.service.batch import Batch
from photoevents.service.correct.pinning import put
from photoevents.service.mirror.describing import redescribe
from photoevents.service.mirror.summarising import place_of
from photoevents.service.survey.landings import Landing, Way
from photoevents.service.survey.meanings import label_of, subject_of
from photoevents_store.events import Hold
from photoevents_store.files import File, State
from photoevents_store.photos import Photo, Pin

Homes = dict[int, Landing]
_AWAY = {"deleted": State.DELETED, "undone": State.UNDONE}
_NAME_CHECKED = 30  # a long name is cut short in its folder


def restore_files(batch: Batch, record: Record) -> None:
    """Edited files keep their earlier checksums. What was deleted or undone stays away, unless it is back."""
    files = batch.store.files
    present = files.with_digests(record.files)
    for digest, line in record.files.items():
        ids = [file.id for file in present.get(digest, ()) if file.photo]
        if digest not in present and line.state in _AWAY:
            ids = [files.next_id()]
            where = None, _AWAY[line.state], None, "?", 0, 0, 0, digest, "?", "?", 0, None
            files.add([File(ids[0], *where, Kind.IMAGE, None, 0, None, TimeSource.NONE, None, None, None)])
        for file in ids:
            files.add_earlier_digests(file, map(bytes.fromhex, line.earlier))


def restore_photos(batch: Batch, record: Record, photos: list[Photo]) -> None:
    """Their owners, their clock corrections, and the names that they had before a clash."""
    store = batch.store
    alike = defaultdict(list)
    for photo in photos:
        if line := record.photos.get(photo.digest):
            alike[store.photos.owner_id(line.owner), line.shift_seconds].append(photo)
    for (owner, shift_seconds), group in alike.items():
        changed = [photo.id for photo in group if (photo.owner, photo.shift_seconds) != (owner, shift_seconds)]
        store.photos.update(changed, owner=owner, shift_seconds=shift_seconds)
        redescribe(batch, changed)
    suffixes = {photo.id: f"_{photo.digest.hex()[:6]}" for photo in photos}
    for file in store.files.of_photos(suffixes):
        if (suffix := suffixes[file.photo or 0]) in file.name:  # so that a late companion still finds it
            name = file.name.replace(suffix, "", 1)
            store.files.update([file.id], original_name=fsencode(name), companion_key=fsencode(companion_key(name)))
            store.photos.update([file.photo or 0], suffix=suffix)


def restore_pins(batch: Batch, record: Record, homes: Homes) -> Homes:
    """Bring back the events that the user shaped. Returns the homes that are still to be explained."""
    store = batch.store
    by_event = defaultdict(list)
    for photo in store.photos.get(homes):
        if line := record.photos.get(photo.digest):
            if line.put_by_hand:
                homes[photo.id] = homes[photo.id]._replace(way=Way.RECORDED)
            if line.event:
                by_event[line.event].append(photo)
    for event, photos in sorted(by_event.items(), key=lambda item: -len(item[1])):
        _restore_event(batch, record, record.events.get(event, EventLine(event)), photos, homes)
    return _take_late_photos(batch, homes)


def _restore_event(batch: Batch, record: Record, about: EventLine, photos: list[Photo], homes: Homes) -> None:
    store = batch.store
    put_by_hand = {photo.id for photo in photos if homes[photo.id].way is Way.RECORDED}
    path = _folder_of(batch, about, photos, put_by_hand, homes)
    folder = store.folders.id_of(path) if path else None
    if folder and any(not event.is_small for event in store.events.in_folders([folder])):
        return  # moved into a larger event's folder while the database was lost
    store.events.update([batch.new_event(about.id)], name=about.name)
    staying = [photo for photo in photos if not folder or photo.id in put_by_hand or homes[photo.id].folder == folder]
    for word, pin in (("anchor", Pin.ANCHOR), ("guest", Pin.GUEST)):
        put(batch, [photo for photo in staying if record.photos[photo.digest].pin == word], about.id, pin)
    if path:
        is_small = batch.library.templates.is_snapshots(path)
        about = about if is_small else _as_renamed(batch, about, path)
        hold = Hold.BY_HAND if about.folder_by_hand else Hold.SETTLED
        store.events.update([about.id], folder=folder, hold=hold, name=about.name, is_small=is_small)
    for photo in staying:
        if (home := homes[photo.id]).folder != folder:
            store.photos.update([photo.id], kept=home.keeps(photo.kept), kept_in=home.folder)


def _folder_of(batch: Batch, about: EventLine, photos: list[Photo], put_by_hand: set[int], homes: Homes) -> str | None:
    """Where most of those photos lie that follow the event, or the folder whose parts hold them all."""
    folders, templates = batch.store.folders, batch.library.templates
    if following := Counter(homes[photo.id].folder for photo in photos if photo.id not in put_by_hand):
        path = folders.path(following.most_common(1)[0][0])
        is_its_own = about.folder_by_hand or about.name or templates.is_snapshots(path) or label_of(templates, path)
        return path if is_its_own and path != "." else None
    path = folders.path(Counter(homes[photo.id].folder for photo in photos).most_common(1)[0][0])
    subject = subject_of(templates, path)
    return subject if subject != path and label_of(templates, subject) else None


def _as_renamed(batch: Batch, about: EventLine, path: str) -> EventLine:
    """The folder may have been renamed while the database was lost."""
    if about.name and (about.name in path or safe_part(about.name)[:_NAME_CHECKED] in path):
        return about
    templates = batch.library.templates
    label = label_of(templates, path)
    name = (label or read_name(path)).name
    if about.name:
        is_renamed = name is not None or "{name}" in templates.event_folder
    elif place := place_of(batch.store.events.members(about.id), list):
        # The place in a settled name may be out of date, so any name in our own form counts as ours.
        is_renamed = bool(label and name and name != safe_part(place) and not templates.read_event(path))
    else:
        is_renamed = bool(label and name)
    return EventLine(about.id, name, folder_by_hand=True) if is_renamed else about


def _take_late_photos(batch: Batch, homes: Homes) -> Homes:
    """What had joined a restored event by itself was no decision of the user's."""
    store = batch.store
    events = {e.folder: e.id for e in store.events.in_folders({h.folder for h in homes.values()}) if not e.is_small}
    rest, late = {}, defaultdict(list)
    for photo in store.photos.get(homes):
        if photo.event is None:
            if event := events.get(homes[photo.id].folder):
                late[event].append(photo)
            else:
                rest[photo.id] = homes[photo.id]
    for event, photos in late.items():
        put(batch, photos, event, Pin.SETTLED)
    return rest
