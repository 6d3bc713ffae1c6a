"""The moves of the files that aren't in the folder where they belong."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from photoevents.filing.disk import child
from photoevents.filing.folder_roles import whole_of
from photoevents.filing.marker import INCOMING
from photoevents.filing.names import Templates
from photoevents.filing.plan import Phase, Step
from photoevents.media.housekeeping import looks_like_media
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.eventless import eventless_folders
from photoevents.service.folders.listings import Listings
from photoevents_store import Store
from photoevents_store.file_places import NO_EVENT, Misplaced
from photoevents_store.files import File, State
from photoevents_store.folders import fold


def misplaced_files(catalog: Catalog, templates: Templates, *, apart: Mapping[int, str]) -> list[Misplaced]:
    """Among those of the changed photos, and of the events with other folders. Those in `apart` belong there."""
    store, changes = catalog.store, catalog.changes
    before = {event.id: event.folder for event in changes.events_before.values() if event}
    moved = [event.id for event in store.events.get(before) if event.folder != before[event.id]]
    misplaced = _with_targets(store, templates, store.file_places.misplaced(events=moved, photos=changes.photos))
    targets = dict(_following_in_subfolders(store, misplaced))
    targets |= {file: apart[file.id] for file in store.files.get(apart)}
    for file, path in targets.items():
        if file.photo and file.folder and file.folder != (target := store.folders.id_of(path)):
            misplaced.append(Misplaced(file.id, file.photo, file.folder, file.name, file.name, target, "", file.digest))
    return misplaced


def _with_targets(store: Store, templates: Templates, files: list[Misplaced]) -> list[Misplaced]:
    """Gives those whose photos have no event their folders, and leaves out those that lie there already."""
    if not (eventless := {file.photo for file in files if file.target == NO_EVENT}):
        return files
    paths = eventless_folders(store, templates, store.photos.get(eventless))
    ids = {path: store.folders.id_of(_as_spelled(store, path)) for path in sorted(set(paths.values()))}
    files = [replace(file, target=ids[paths[file.photo]]) if file.target == NO_EVENT else file for file in files]
    return [file for file in files if file.folder != file.target]


def _as_spelled(store: Store, path: str) -> str:
    """Two sources' `Scans` and `scans` are one folder on a disk that ignores case."""
    return path if store.folders.find(path) else min(store.folders.spellings(path), default=path)


def _following_in_subfolders(store: Store, misplaced: list[Misplaced]) -> Iterator[tuple[File, str]]:
    """A raw file in the RAW folder beside its photo goes to the RAW folder beside the photo's new place."""
    incoming = store.folders.find(INCOMING)
    moving: dict[int | None, Misplaced] = {file.photo: file for file in misplaced if file.folder != incoming}
    for file in store.files.of_photos(moving):
        if file.kept and file.state == State.PRESENT:
            companion = moving[file.photo]
            path, source, target = map(store.folders.path, (file.folder, companion.folder, companion.target))
            if path != source and whole_of(path) == source:
                yield file, child(target, path.removeprefix(f"{source}/"))


def in_the_way(store: Store, listings: Listings, misplaced: list[Misplaced]) -> Iterator[str]:
    """The folders with hand edits that the moves would trip over: files gone, or new sidecars that must travel too."""
    left, gains = {file.folder for file in misplaced}, Counter(file.target for file in misplaced)
    for folder, path in store.folders.paths(left | gains.keys()).items():
        if folder is None or path == INCOMING:
            continue
        has_new = folder in left and any(map(looks_like_media, listings[path] - set(store.files.names_in(folder))))
        if has_new or listings.lacks_files(folder, path, gains=None if folder in left else gains[folder]):
            yield listings.path_now(path) or path


def move_files(catalog: Catalog, listings: Listings, named: list[tuple[Misplaced, str]]) -> list[Step]:
    """Give the files these names in their targets."""
    store = catalog.store
    moves = [(file, name) for file, name in named if file.folder != file.target or file.name != name]
    targets = {file.target for file, _ in moves}
    paths = store.folders.paths(targets | {file.folder for file, _ in moves})
    store.folders.expect(targets)
    renamed_in = {file.folder for file, _ in moves if file.folder == file.target}
    claimed = {(file.target, fold(name)) for file, name in moves if file.target in renamed_in}
    steps = []
    for file, name in moves:
        folder, source = paths[file.folder], file.name
        if claimed and (file.folder, fold(file.name)) in claimed:  # it makes way first, for the file that gets its name
            now = listings.path_now(folder) or folder
            source = f"moving-{file.id}{os.path.splitext(file.name)[1][:20]}"
            steps.append(Step(Phase.DISCARD, child(now, file.name), child(now, source)))
        steps.append(Step(Phase.FILE, child(folder, source), child(paths[file.target], name), file.id))
    catalog.files.place((file.id, file.target, name) for file, name in moves)
    return steps
