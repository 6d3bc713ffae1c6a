"""Folders that the user has renamed or moved. They keep their ids, so all that refers to them follows."""

from collections import Counter, defaultdict
from os.path import basename

from photoevents.filing.disk import parent
from photoevents.filing.folder_roles import read_name
from photoevents.filing.names import Templates
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.pins import anchor
from photoevents.service.hand_edits.folder_labels import label_of
from photoevents.service.hand_edits.recognition import Edits
from photoevents_store import Store
from photoevents_store.events import Hold


def follow_folders(catalog: Catalog, templates: Templates, edits: Edits, vanished: set[str]) -> None:
    """Give the folders that have moved their new paths, and pin their events."""
    store = catalog.store
    emptied = _emptied_into(store, edits)
    moves = {old: new for old, new in emptied.items() if _is_a_move(store, templates, old, new, vanished)}
    moves = _with_parents(store, _unobstructed(store, moves, edits), vanished)
    ids = {old: store.folders.id_of(old) for old in moves}
    for event in store.events.in_folders(map(store.folders.find, set(moves.values()) - moves.keys())):
        catalog.events.set_folder(event.id, None)  # it had that path and has no files left there, so it needs another
    catalog.folders.rename({ids[old]: new for old, new in moves.items()})
    for old, new in moves.items():
        _pin_events(catalog, templates, ids[old], old, new)


def _emptied_into(store: Store, edits: Edits) -> dict[str, str]:
    """Where each folder went that all its files have left.

    `A` went to `B` if over half of A's files are now in B, and they are over half of the files that are new in B.
    """
    ways = Counter((file.folder, seen.folder) for file, seen in edits.whereabouts())
    paths = store.folders.paths(folder for folder, _ in ways)
    left: defaultdict[int | None, int] = defaultdict(int)
    came: defaultdict[str, int] = defaultdict(int)
    for (folder, new), count in ways.items():
        if paths[folder] != new:
            left[folder] += count
            came[new] += count
    gone = Counter(file.folder for file in edits.gone)
    return {
        paths[folder]: new
        for (folder, new), count in ways.items()
        if paths[folder] != new
        and 2 * count > max(left[folder], came[new])
        and len(store.files.names_in(folder)) == left[folder] + gone[folder]
    }


def _is_a_move(store: Store, templates: Templates, old: str, new: str, vanished: set[str]) -> bool:
    """Whether the folder itself was moved or renamed. Otherwise only its photos were, which photo_moves.py judges."""
    if "." in (old, new) or templates.is_eventless(old):
        return False
    events = store.events.in_folders([store.folders.id_of(old)])
    if basename(old) == basename(new):
        return bool(events) or parent(old) in vanished
    if all(event.is_small for event in events):
        return False
    renamed = old in vanished and parent(old) == parent(new) and not store.folders.find(new)
    return bool(label_of(templates, new)) or (renamed and not templates.is_snapshots(new))


def _unobstructed(store: Store, moves: dict[str, str], edits: Edits) -> dict[str, str]:
    """Leaves out the moves to a folder that has photos of its own: those files have joined them."""
    leaving = {file.id for file, seen in edits.whereabouts() if store.folders.find(seen.folder) != file.folder}
    leaving |= {file.id for file in edits.gone}

    def is_free(path: str) -> bool:
        return all(entry.id in leaving for entry in store.files.entries(store.folders.find(path)))

    return {old: new for old, new in moves.items() if is_free(new) and (new in moves or not _is_held(store, new))}


def _is_held(store: Store, path: str) -> bool:
    """Whether it is the folder of an event whose photos lie in its subfolders."""
    folder = store.folders.find(path)
    return not store.files.any_in(folder) and any(not e.lies_in for e in store.events.in_folders([folder]))


def _with_parents(store: Store, moves: dict[str, str], vanished: set[str]) -> dict[str, str]:
    """An event's folder that holds only subfolders has gone where they have."""
    targets = set(moves.values())
    for old, new in list(moves.items()):
        while basename(old) == basename(new) and parent(old) in vanished and parent(new) != ".":
            old, new = parent(old), parent(new)
            known = store.folders.find(old)
            is_bare = store.events.in_folders([known]) and not store.files.any_in(known)
            if is_bare and old not in moves and new not in targets and not store.folders.find(new):
                moves[old] = new
                targets.add(new)
    return moves


def _pin_events(catalog: Catalog, templates: Templates, folder: int, old: str, new: str) -> None:
    """The user has chosen this folder for its events, and with a new name for it has named them too."""
    store = catalog.store
    events = store.events.in_folders([folder])
    ids = [event.id for event in events]
    anchor(catalog, ids)
    for event in events:
        catalog.events.take_folder(event.id, folder, Hold.BY_HAND, is_small=event.is_small)
        if basename(old) != basename(new):
            catalog.events.name(event.id, (label_of(templates, new) or read_name(new)).name)
    photos = [photo for event in ids for photo in store.photos.of_event(event)] + store.photos.kept_in(folder)
    store.history.spare(photos=[photo.id for photo in photos], events=ids)
