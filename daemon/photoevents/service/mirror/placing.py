"""Planning the fewest moves that make the folders mirror the events."""

from collections import defaultdict

from photoevents.filing.disk import ancestors, child
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Phase, Step, plan_renames
from photoevents.media.companions import with_suffix
from photoevents.media.housekeeping import looks_like_media
from photoevents.service.batch import Batch
from photoevents.service.mirror.clearing import drain, heirs_of, is_only_an_events, prune
from photoevents.service.mirror.naming import named, unique
from photoevents_store.files import Misplaced
from photoevents_store.folders import fold


class _Listings:
    """What each folder holds on disk, under the name that it will have once folders are renamed."""

    def __init__(self, batch: Batch, renames: dict[str, str]) -> None:
        self._disk, self._store = batch.library.disk, batch.store
        self._sources = {target: source for source, target in renames.items()}
        self._vacated = set(renames)
        self._names: dict[str, set[str]] = {}
        self._taken: dict[int, set[str]] = {}

    def path_now(self, folder: str) -> str | None:
        for above in (folder, *ancestors(folder)):
            if above in self._sources:
                return self._sources[above] + folder[len(above) :]
            if above in self._vacated:
                return None
        return folder

    def __getitem__(self, folder: str) -> set[str]:
        if folder not in self._names:
            now = self.path_now(folder)
            self._names[folder] = set(self._disk.names(now) or ()) if now else set()
        return self._names[folder]

    def taken(self, folder: int) -> set[str]:
        """The folded names that no file may be given there. Callers add those that they give."""
        if folder not in self._taken:
            names = self[self._store.folders.path(folder)].union(self._store.files.names_in(folder))
            self._taken[folder] = set(map(fold, names))
        return self._taken[folder]


def place(batch: Batch, folders: dict[int, str]) -> None:
    """Give events these folders, and plan the moves of every file that is then out of place."""
    store = batch.store
    listings = _Listings(batch, _refold(batch, folders))
    misplaced = _misplaced(batch)
    left, targets = {file.folder for file in misplaced}, {file.target for file in misplaced}
    paths = store.folders.paths(left | targets)
    _check(batch, listings, paths, left)
    store.folders.expect(targets)
    _move_photos(batch, listings, paths, misplaced)
    incoming = store.folders.find(INCOMING)
    assert not (incoming and store.files.names_in(incoming)), "a new file was given no place"
    for folder, heir in heirs_of(batch, left).items():
        _move_spares(batch, listings, folder, heir)
        drain(batch, folder, heir, listings.taken(heir))
    prune(batch, {paths[folder] for folder in left} - {INCOMING})


def _refold(batch: Batch, folders: dict[int, str]) -> dict[str, str]:
    """Record the events' new folders. Returns the renames that bring whole folders there."""
    store = batch.store
    events = store.events.get(folders)
    paths = store.folders.paths(event.folder for event in events)
    wanted = {event.id: folders[event.id] for event in events if paths.get(event.folder or 0) != folders[event.id]}
    batch.touch(wanted)
    renames = _rename_folders(batch, _with_room(batch, _wishes(batch, wanted), wanted))
    for event, path in wanted.items():
        store.events.update([event], folder=store.folders.id_of(path))
    return renames


def _wishes(batch: Batch, wanted: dict[int, str]) -> dict[str, str]:
    """Where an event has a folder to itself, one rename moves its photos and all that lies beside them."""
    store, wishes = batch.store, {}
    for event in store.events.get(wanted):
        old = batch.before[event.id]
        if old and not old.is_small and not event.is_small and event.folder and is_only_an_events(batch, event.folder):
            source = store.folders.path(event.folder)
            if batch.library.disk.exists(source):
                wishes[source] = wanted[event.id]
            elif store.files.names_in(event.folder):
                batch.suspect({source})
    return wishes


def _with_room(batch: Batch, wishes: dict[str, str], wanted: dict[int, str]) -> dict[str, str]:
    """A smaller folder that is about to be emptied makes way, so that the larger one needn't be poured into it."""
    store, disk = batch.store, batch.library.disk
    owned = {event.folder for event in batch.before.values() if event and not event.is_small}
    for source, target in list(wishes.items()):
        folder, aside = store.folders.find(target), f"{target} (leaving)"
        if not folder or folder not in owned or target in wishes or not disk.exists(target) or disk.exists(aside):
            continue
        is_smaller = 0 < len(store.files.names_in(folder)) < len(store.files.names_in(store.folders.id_of(source)))
        is_left = all(event.id in wanted for event in store.events.in_folders([folder]))
        if is_smaller and is_left and is_only_an_events(batch, folder):
            wishes[target] = aside
    return wishes


def _rename_folders(batch: Batch, wishes: dict[str, str]) -> dict[str, str]:
    store = batch.store

    def is_occupied(path: str) -> bool:
        known = store.folders.find(path)
        return batch.library.disk.exists(path) or bool(known and store.files.names_in(known))

    steps = plan_renames(wishes, is_occupied=is_occupied, fold=fold)
    for step in steps:
        batch.touch_folders([folder.id for folder in store.folders.below(step.source)])
        store.folders.rename_tree(step.source, step.target or "")
    batch.steps += steps
    done = {step.target for step in steps}
    return {source: target for source, target in wishes.items() if target in done}


def _misplaced(batch: Batch) -> list[Misplaced]:
    store = batch.store
    undated = store.folders.id_of(batch.library.templates.undated())
    misplaced = store.files.misplaced(events=batch.before, photos=batch.photos, undated=undated)
    for file in store.files.get(batch.returning):
        if file.photo and file.folder and file.folder != (target := batch.returning[file.id]):
            misplaced.append(Misplaced(file.id, file.photo, file.folder, file.name, file.name, target, "", file.digest))
    return misplaced


def _check(batch: Batch, listings: _Listings, paths: dict[int, str], sources: set[int]) -> None:
    """Notice hand edits that the plan would trip over: files gone, or new sidecars that must travel too."""
    if not batch.careful:
        return
    elsewhere = {batch.paths_before[event.lies_in] for event in batch.before.values() if event and event.lies_in}
    suspects = {path for path in elsewhere if not batch.library.disk.exists(path)}
    for folder, path in paths.items():
        if path != INCOMING:
            known, listed = set(batch.store.files.names_in(folder)), listings[path]
            if known - listed or (folder in sources and any(map(looks_like_media, listed - known))):
                suspects.add(listings.path_now(path) or path)
    batch.suspect(suspects)


def _move_photos(batch: Batch, listings: _Listings, paths: dict[int, str], misplaced: list[Misplaced]) -> None:
    by_photo: defaultdict[tuple[bytes, int, int], list[Misplaced]] = defaultdict(list)
    for file in misplaced:
        by_photo[file.photo_digest, file.photo, file.target].append(file)
    places = []
    # Content, not the order of arrival, decides which of two photos keeps the plain name.
    for (_, _, target), files in sorted(by_photo.items()):
        names = [batch.names.get(file.id) or _own_name(file, paths) for file in files]
        for file, name in named(batch, files, names, listings.taken(target)):
            source = child(paths[file.folder], file.name)
            batch.steps.append(Step(Phase.FILE, source, child(paths[target], name), file.id))
            places.append((file.id, target, name))
    batch.store.files.place(places)


def _own_name(file: Misplaced, paths: dict[int, str]) -> str:
    if paths[file.folder] != INCOMING:
        return file.name
    return with_suffix(file.original_name, file.suffix) if file.suffix else file.original_name


def _move_spares(batch: Batch, listings: _Listings, folder: int, heir: int) -> None:
    """Indexed files that follow no event, such as the user's copies, go with the notes."""
    store = batch.store
    paths = store.folders.paths([folder, heir])
    for entry in store.files.entries(folder):
        name = unique(entry.name, listings.taken(heir))
        batch.steps.append(Step(Phase.FILE, child(paths[folder], entry.name), child(paths[heir], name), entry.id))
        store.files.place([(entry.id, heir, name)])
