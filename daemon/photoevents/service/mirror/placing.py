"""Planning the fewest moves that make the folders mirror the events."""

from collections import defaultdict
from collections.abc import Iterator

from photoevents.filing.disk import ancestors, child
from photoevents.filing.folder_roles import whole_of
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Phase, Step
from photoevents.media.companions import with_suffix
from photoevents.media.housekeeping import looks_like_media
from photoevents.service.batch import Batch
from photoevents.service.mirror.clearing import clear_up
from photoevents.service.mirror.listings import Listings
from photoevents.service.mirror.naming import named
from photoevents.service.mirror.refolding import refold
from photoevents_store.files import File, Misplaced, State


def place(batch: Batch, folders: dict[int, str]) -> None:
    """Give events these folders, and plan the moves of every file that is then out of place."""
    store = batch.store
    listings = Listings(batch, refold(batch, folders))
    _return_photos(batch)
    misplaced = _misplaced(batch)
    left, targets = {file.folder for file in misplaced}, {file.target for file in misplaced}
    paths = store.folders.paths(left | targets)
    _check(batch, listings, paths, left)
    store.folders.expect(targets)
    _move_photos(batch, listings, paths, misplaced)
    incoming = store.folders.find(INCOMING)
    assert not (incoming and store.files.names_in(incoming)), "a new file was given no place"
    clear_up(batch, listings, left - {incoming or 0})
    _show_own_folders(batch)


def _return_photos(batch: Batch) -> None:
    """A folder that an undo has just renamed may have taken the path along that they are to lie in."""
    by_path = defaultdict(list)
    for photo, path in batch.returns.photos.items():
        by_path[path].append(photo)
    for path, photos in by_path.items():
        batch.store.photos.update(photos, kept_in=batch.store.folders.id_of(path))


def _misplaced(batch: Batch) -> list[Misplaced]:
    store = batch.store
    undated = store.folders.id_of(batch.library.templates.undated())
    misplaced = store.files.misplaced(events=batch.before, photos=batch.photos, undated=undated)
    apart = dict(_following_in_subfolders(batch, misplaced))
    apart |= {file: batch.returns.files[file.id] for file in store.files.get(batch.returns.files)}
    for file, path in apart.items():
        if file.photo and file.folder and file.folder != (target := store.folders.id_of(path)):
            misplaced.append(Misplaced(file.id, file.photo, file.folder, file.name, file.name, target, "", file.digest))
    return misplaced


def _following_in_subfolders(batch: Batch, misplaced: list[Misplaced]) -> Iterator[tuple[File, str]]:
    """A raw file in the RAW folder beside its photo goes to the RAW folder beside the photo's new place."""
    store, incoming = batch.store, batch.store.folders.find(INCOMING)
    ways = {file.photo: (file.folder, file.target) for file in misplaced if file.folder != incoming}
    for file in store.files.of_photos(ways):
        if file.kept and file.state == State.PRESENT:
            path, source, target = map(store.folders.path, (file.folder or 0, *ways[file.photo or 0]))
            if path != source and whole_of(path) == source:
                yield file, child(target, path.removeprefix(f"{source}/"))


def _check(batch: Batch, listings: Listings, paths: dict[int, str], sources: set[int]) -> None:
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


def _move_photos(batch: Batch, listings: Listings, paths: dict[int, str], misplaced: list[Misplaced]) -> None:
    by_photo: defaultdict[tuple[bytes, int, int], list[Misplaced]] = defaultdict(list)
    for file in misplaced:
        by_photo[file.photo_digest, file.photo, file.target].append(file)
    places = []
    # Content, not the order of arrival, decides which of two photos keeps the plain name.
    for (_, _, target), files in sorted(by_photo.items()):
        names = [batch.returns.names.get(file.id) or _own_name(file, paths) for file in files]
        for file, name in named(batch, files, names, listings.taken(target)):
            source = child(paths[file.folder], file.name)
            batch.steps.append(Step(Phase.FILE, source, child(paths[target], name), file.id))
            places.append((file.id, target, name))
    batch.store.files.place(places)


def _own_name(file: Misplaced, paths: dict[int, str]) -> str:
    if paths[file.folder] != INCOMING:
        return file.name
    return with_suffix(file.original_name, file.suffix) if file.suffix else file.original_name


def _show_own_folders(batch: Batch) -> None:
    """An event whose photos all lie in subfolders of its folder doesn't lie elsewhere."""
    store = batch.store
    for event in [event for event in store.events.get(batch.before) if event.lies_in]:
        members = store.events.members(event.id)
        folder = members[len(members) // 2].kept_in or 0
        paths = store.folders.paths([folder, event.folder])
        lies_in = None if paths.get(event.folder or 0) in ancestors(paths[folder]) else folder
        if lies_in != event.lies_in:
            store.events.update([event.id], lies_in=lies_in)
