"""Planning the fewest moves that make the folders mirror the events."""

from collections import defaultdict
from collections.abc import Iterable

from photoevents.filing.disk import ancestors, child
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Phase, Step, plan_renames
from photoevents.media.companions import with_suffix
from photoevents.media.housekeeping import looks_like_media
from photoevents.service.batch import Batch
from photoevents.service.mirror.describing import present_files
from photoevents_store.files import Misplaced
from photoevents_store.folders import fold
from photoevents_store.photos import Pin


class _Listings:
    """What each folder holds on disk, under the name that it will have once folders are renamed."""

    def __init__(self, batch: Batch, renames: dict[str, str]) -> None:
        self._disk = batch.library.disk
        self._sources = {target: source for source, target in renames.items()}
        self._vacated = set(renames)
        self._names: dict[str, set[str]] = {}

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


def place(batch: Batch, folders: dict[int, str]) -> None:
    """Give events these folders, and plan the moves of every file that is then out of place."""
    store = batch.store
    events = store.events.get(folders)
    paths = store.folders.paths(event.folder for event in events)
    moving = [event for event in events if paths.get(event.folder or 0) != folders[event.id]]
    batch.touch(event.id for event in moving)
    listings = _Listings(batch, _rename_folders(batch, {event.id: folders[event.id] for event in moving}))
    for event in moving:
        store.events.update([event.id], folder=store.folders.id_of(folders[event.id]))
    undated = store.folders.id_of(batch.library.templates.undated())
    misplaced = store.files.misplaced(events=batch.before, photos=batch.photos, undated=undated)
    paths = store.folders.paths([file.folder for file in misplaced] + [file.target for file in misplaced])
    _check(batch, listings, paths, {file.folder for file in misplaced})
    _move_files(batch, listings, paths, misplaced)
    incoming = store.folders.find(INCOMING)
    assert not (incoming and store.files.names_in(incoming)), "a new file was given no place"
    _clear_up(batch, {paths[file.folder] for file in misplaced} - {INCOMING})


def _rename_folders(batch: Batch, wanted: dict[int, str]) -> dict[str, str]:
    """Where an event has a folder to itself, one rename moves its photos and all that lies beside them."""
    store, disk = batch.store, batch.library.disk
    wishes = {}
    for event in store.events.get(wanted):
        old = batch.before[event.id]
        if old and not old.is_small and not event.is_small and event.folder and _is_only_an_events(batch, event.folder):
            source = store.folders.path(event.folder)
            if disk.exists(source):
                wishes[source] = wanted[event.id]
            elif store.files.names_in(event.folder):
                batch.suspect({source})

    def is_occupied(path: str) -> bool:
        known = store.folders.find(path)
        return disk.exists(path) or bool(known and store.files.names_in(known))

    steps = plan_renames(wishes, is_occupied=is_occupied, fold=fold)
    for step in steps:
        store.folders.rename_tree(step.source, step.target or "")
    batch.steps += steps
    done = {step.target for step in steps}
    return {source: target for source, target in wishes.items() if target in done}


def _is_only_an_events(batch: Batch, folder: int) -> bool:
    """Whether moving the folder would move nothing that has to stay."""
    store = batch.store
    below = [below.id for below in store.folders.below(store.folders.path(folder))]
    return not store.events.in_folders(below) and not store.folders.has_residents(folder)


def _check(batch: Batch, listings: _Listings, paths: dict[int, str], sources: set[int]) -> None:
    """Notice hand edits that the plan would trip over: files gone, or new sidecars that must travel too."""
    if not batch.careful:
        return
    suspects = set()
    for folder, path in paths.items():
        if path != INCOMING:
            known, listed = set(batch.store.files.names_in(folder)), listings[path]
            if known - listed or (folder in sources and any(map(looks_like_media, listed - known))):
                suspects.add(listings.path_now(path) or path)
    batch.suspect(suspects)


def _move_files(batch: Batch, listings: _Listings, paths: dict[int, str], misplaced: list[Misplaced]) -> None:
    by_photo: defaultdict[tuple[bytes, int, int], list[Misplaced]] = defaultdict(list)
    for file in misplaced:
        by_photo[file.photo_digest, file.photo, file.target].append(file)
    taken: dict[int, set[str]] = {}
    places = []
    # Content, not the order of arrival, decides which of two photos keeps the plain name.
    for (_, _, target), files in sorted(by_photo.items()):
        if target not in taken:
            taken[target] = set(map(fold, listings[paths[target]].union(batch.store.files.names_in(target))))
        for file, name in _named(batch, files, paths, taken[target]):
            source = child(paths[file.folder], file.name)
            batch.steps.append(Step(Phase.FILE, source, child(paths[target], name), file.id))
            places.append((file.id, target, name))
    batch.store.files.place(places)


def _named(batch: Batch, files: list[Misplaced], paths: dict[int, str], taken: set[str]) -> list[tuple[Misplaced, str]]:
    """One photo's files with their names in the target folder. After a clash, they all share one suffix."""
    first = files[0]
    names = [
        with_suffix(file.original_name, file.suffix) if paths[file.folder] == INCOMING else file.name for file in files
    ]
    if not first.suffix and not taken.isdisjoint(map(fold, names)):
        there = _already_there(batch, first)
        if not {fold(file.name) for file in there}.issuperset(taken.intersection(map(fold, names))):
            suffix = f"_{first.photo_digest.hex()[:6]}"
            batch.store.photos.update([first.photo], suffix=suffix)
            if batch.store.photos.get([first.photo])[0].pin == Pin.NONE:  # a pinned photo's paths stay
                files, names = files + there, names + [file.name for file in there]
            names = [with_suffix(name, suffix) for name in names]
    return list(zip(files, _made_unique(names, taken), strict=True))


def _already_there(batch: Batch, like: Misplaced) -> list[Misplaced]:
    files = present_files(batch.store, [like.photo])[like.photo]
    return [like._replace(id=f.id, folder=like.target, name=f.name) for f in files if f.folder == like.target]


def _made_unique(names: Iterable[str], taken: set[str]) -> list[str]:
    """What still clashes, such as a second version of a sidecar, gets a number."""
    unique = []
    for name in names:
        free, number = name, 1
        while fold(free) in taken:
            number += 1
            free = with_suffix(name, f"_{number}")
        taken.add(fold(free))
        unique.append(free)
    return unique


def _clear_up(batch: Batch, left: set[str]) -> None:
    """What remains in a folder that its event has left, such as notes, follows most of the photos."""
    store = batch.store
    heirs = {old: new for (old, new), _ in reversed(batch.flows.most_common())}
    for old in filter(None, batch.before.values()):
        if old.is_small or not old.folder or store.events.in_folders([old.folder]):
            continue
        source = store.folders.paths([old.folder]).get(old.folder)
        heir = store.events.get([old.id]) or store.events.get([heirs.get(old.id)])
        if source in left and heir and heir[0].folder and _is_only_an_events(batch, old.folder):
            target = store.folders.path(heir[0].folder)
            if source not in ancestors(target) and not heir[0].lies_in:
                batch.steps.append(Step(Phase.DRAIN, source, target))
                _follow_drain(batch, source, target)
    renamed = {step.source for step in batch.steps if step.phase in (Phase.PARK, Phase.FOLDER)}
    for folder in sorted(left | {ancestors(source)[0] for source in renamed}):
        known = store.folders.find(folder)
        if not (known and store.files.names_in(known)):
            batch.steps.append(Step(Phase.PRUNE, folder))


def _follow_drain(batch: Batch, source: str, target: str) -> None:
    for below in batch.store.folders.below(source):
        batch.store.folders.rename(below.id, target + below.path[len(source) :])
