"""For `undo`: putting the rows back as they were before an import or a correction."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from msgspec.structs import replace

from photoevents.filing.disk import child
from photoevents.filing.marker import UNDONE
from photoevents.filing.plan import Phase, Step
from photoevents.media.facts import Kind
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.plan import Wishes
from photoevents.service.folders.successions import bring_back
from photoevents.text import counted
from photoevents_store import Store
from photoevents_store.events import Hold
from photoevents_store.files import File, State
from photoevents_store.history import FormerEvent, FormerFile, FormerPhoto
from photoevents_store.photos import Pin


def affected_folders(store: Store, action: int) -> Iterable[str]:
    """Where the files lie that undoing the action would affect."""
    files = store.files.of_action(action) + store.files.of_photos(p.id for p in store.history.former_photos(action))
    events = store.events.get(former.id for former in store.history.former_events(action))
    return store.folders.paths([file.folder for file in files] + [event.folder for event in events]).values()


def what_stays(store: Store, action: int) -> list[str]:
    """A sentence for each thing that the action changed, and that the user has since arranged by hand."""
    history = store.history
    events = {event.id: event for event in store.events.get(history.spared(action, "events"))}
    moved_photos = [
        photo.id for photo in store.photos.get(history.spared(action, "photos")) if photo.event not in events
    ]
    files = {*store.files.of_photos(moved_photos), *store.files.get(history.spared(action, "files"))}
    counts = Counter(file.folder for file in files if file.state == State.PRESENT)
    paths = store.folders.paths([*counts, *(event.shown_folder for event in events.values())])
    return [
        f"Kept the event in {paths[event.shown_folder]} as it is, because you have since arranged its folder by hand."
        for event in events.values()
    ] + [
        f"Kept {counted(count, 'file')} in {paths[folder]}, where you have since put "
        f"{'it' if count == 1 else 'them'} by hand."
        for folder, count in counts.items()
    ]


def reverse(catalog: Catalog, action: int, staying: Container[int]) -> Wishes:
    """Returns the former paths and names, for the plan to bring back. The files that are `staying` don't leave."""
    store, history = catalog.store, catalog.store.history
    imported = [file for file in store.files.of_action(action) if file.id not in staying]
    successions = bring_back(catalog, action, imported)
    discards = _take_out(catalog, imported)
    touched_events = history.former_events(action)
    former_events = [former for former in touched_events if former.folder]  # the action made the others
    former_photos = history.former_photos(action)
    if history.spared(action, "events"):
        former_photos = _still_pinned(store, former_photos)
    _restore_events(catalog, former_events)
    photo_folders = _restore_photos(catalog, former_photos)
    _free_late_photos(catalog, (former.id for former in touched_events if not former.folder))
    former_files = _restore_files(catalog, history.former_files(action))
    return Wishes(
        event_folders={former.id: former.folder for former in former_events if former.folder},
        made_for={former.folder_id: former.id for former in former_events},
        photo_folders=photo_folders,
        file_folders={former.id: former.folder for former in former_files if former.kept},
        file_names={former.id: former.name for former in former_files},
        leftovers=history.leftovers(action),
        first_steps=discards,
        successions=successions,
    )


def _take_out(catalog: Catalog, files: list[File]) -> list[Step]:
    """A copy is removed only if its source is there and matches. The others go to the Undone folder."""
    store = catalog.store
    taken = {file.id for file in files}
    for others in store.files.present_by_photo({file.photo for file in files}).values():
        if all(file.id in taken or file.kind == Kind.SIDECAR for file in others):  # sidecars go with their photo
            files += [file for file in others if file.id not in taken]
    folders = store.folders.paths(file.folder for file in files)
    sources = [(source.file, os.path.join(folder, source.name)) for folder, source in store.sources.of_files(taken)]
    witnesses = {file: path for file, path in sources if os.path.isfile(path)}
    catalog.files.set_state([file.id for file in files], State.UNDONE)
    catalog.photos.redescribe(file.photo for file in files)
    paths = {file.id: child(folders[file.folder], file.name) for file in files}
    discards = [Step(Phase.DISCARD, path, child(UNDONE, path), witness=witnesses.get(id)) for id, path in paths.items()]
    return discards + [Step(Phase.PRUNE, folder) for folder in folders.values()]


def _still_pinned(store: Store, formers: list[FormerPhoto]) -> list[FormerPhoto]:
    """Freed, the rest of a split event would join the part that the user has since made their own."""
    anchored = {photo.id for photo in store.photos.get(former.id for former in formers) if photo.pin == Pin.ANCHOR}
    return [replace(f, pin=Pin.ANCHOR) if f.id in anchored and f.pin == Pin.NONE else f for f in formers]


def _free_late_photos(catalog: Catalog, made_events: Iterable[int]) -> None:
    """Photos that have arrived in an event since a correction made it mustn't keep that event alive."""
    for event in made_events:
        late = [photo for photo in catalog.store.photos.of_event(event) if photo.pin <= Pin.SETTLED]
        catalog.photos.pin(late, Pin.NONE)
        catalog.photos.regroup(late)


def _restore_events(catalog: Catalog, formers: list[FormerEvent]) -> None:
    catalog.events.review(former.id for former in formers)
    for former in formers:
        if former.id not in catalog.changes.events_before:
            catalog.events.create(former.id)
        catalog.events.name(former.id, former.name, former.named_by)
        catalog.events.hold([former.id], former.hold)
        catalog.events.set_small(former.id, former.is_small)
        if former.hold == Hold.FOLLOWS:  # its photos are free again, so its quiet period starts over
            catalog.events.restart_settling(former.id)
        else:
            catalog.events.request_folder(former.id, former.folder)


def _restore_files(catalog: Catalog, formers: list[FormerFile]) -> list[FormerFile]:
    """Returns those that are still in the library."""
    present = catalog.store.files.in_states((former.id for former in formers), [State.PRESENT])
    formers = [former for former in formers if former.id in present]
    for former in formers:
        if former.kept:
            catalog.files.keep([former.id], former.kept)
    return formers


def _restore_photos(catalog: Catalog, formers: list[FormerPhoto]) -> dict[int, str]:
    """Returns the folders of those that were kept apart from their events."""
    store = catalog.store
    photos = {photo.id: photo for photo in store.photos.get(former.id for former in formers) if photo.present}
    events = {event.id for event in store.events.get({former.event for former in formers})}
    alike = defaultdict(list)
    for former in formers:
        if former.id in photos:
            alike[replace(former, id=0)].append(photos[former.id])
    for former, group in alike.items():
        event = former.event if former.event in events else None
        if former.kept_in:
            catalog.photos.keep(group, former.kept, store.folders.id_of(former.kept_in))
        else:
            catalog.photos.gather([photo for photo in group if photo.kept])
        catalog.photos.assign(group, event)
        catalog.photos.pin(group, former.pin if event else Pin.NONE)
        catalog.photos.set_suffix(group, former.suffix)
        catalog.photos.regroup(group)
        shifted = [photo for photo in group if photo.shift_seconds != former.shift_seconds]
        catalog.photos.shift(shifted, former.shift_seconds)
        vouched = [photo for photo in group if photo.clock_is_right != former.clock_is_right]
        catalog.photos.vouch_for(vouched, is_right=former.clock_is_right)
    return {former.id: former.kept_in for former in formers if former.kept_in and former.id in photos}
