"""Folders that the user has renamed or moved. They keep their ids, so all that refers to them follows."""

from collections import Counter, defaultdict
from os.path import basename

from photoevents.filing.disk import parent
from photoevents.filing.folder_roles import read_name
from photoevents.service.batch import Batch
from photoevents.service.correct.pinning import anchor
from photoevents.service.survey.meanings import label_of
from photoevents.service.survey.recognising import Edits
from photoevents_store.events import Hold


def follow_folders(batch: Batch, edits: Edits, vanished: set[str]) -> None:
    store = batch.store
    moves = {old: new for old, new in _emptied_into(batch, edits).items() if _is_a_move(batch, old, new, vanished)}
    moves = _with_parents(batch, _unobstructed(batch, moves, edits), vanished)
    ids = {old: store.folders.id_of(old) for old in moves}
    for new in set(moves.values()) - moves.keys():
        _vacate(batch, new)
    batch.touch_folders(ids.values())
    for folder in ids.values():  # by way of a path that no folder has, since two may have swapped names
        store.folders.rename(folder, f"/{folder}")
    for old, new in moves.items():
        store.folders.rename(ids[old], new)
        _pin_events(batch, ids[old], old, new)


def _emptied_into(batch: Batch, edits: Edits) -> dict[str, str]:
    """For each folder that all files have left, the one that most went to, if they are most of what came there."""
    store = batch.store
    ways = Counter((file.folder or 0, seen.folder) for file, seen in edits.whereabouts())
    paths = store.folders.paths(folder for folder, _ in ways)
    left: defaultdict[int, int] = defaultdict(int)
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


def _is_a_move(batch: Batch, old: str, new: str, vanished: set[str]) -> bool:
    """Otherwise only its photos have moved, and what that means is decided for each."""
    store, templates = batch.store, batch.library.templates
    if old in (".", templates.undated()) or new == ".":
        return False
    events = store.events.in_folders([store.folders.id_of(old)])
    if basename(old) == basename(new):
        return bool(events) or parent(old) in vanished
    if all(event.is_small for event in events):
        return False
    renamed = old in vanished and parent(old) == parent(new) and not store.folders.find(new)
    return bool(label_of(templates, new)) or (renamed and not templates.is_snapshots(new))


def _unobstructed(batch: Batch, moves: dict[str, str], edits: Edits) -> dict[str, str]:
    """Files that were moved to a folder that has photos of its own have joined those."""
    store = batch.store
    leaving = {file.id for file, seen in edits.whereabouts() if store.folders.find(seen.folder) != file.folder}
    leaving |= {file.id for file in edits.gone}

    def is_free(path: str) -> bool:
        return all(entry.id in leaving for entry in store.files.entries(store.folders.find(path) or 0))

    return {old: new for old, new in moves.items() if is_free(new) and (new in moves or not _is_held(batch, new))}


def _is_held(batch: Batch, path: str) -> bool:
    """Whether it is the folder of an event whose photos lie in its subfolders."""
    folder = batch.store.folders.find(path) or 0
    return not batch.store.files.names_in(folder) and any(
        not e.lies_in for e in batch.store.events.in_folders([folder])
    )


def _with_parents(batch: Batch, moves: dict[str, str], vanished: set[str]) -> dict[str, str]:
    """An event's folder that holds only subfolders has gone where they have."""
    store, targets = batch.store, set(moves.values())
    for old, new in list(moves.items()):
        while basename(old) == basename(new) and parent(old) in vanished and parent(new) != ".":
            old, new = parent(old), parent(new)
            known = store.folders.find(old) or 0
            is_bare = store.events.in_folders([known]) and not store.files.names_in(known)
            if is_bare and old not in moves and new not in targets and not store.folders.find(new):
                moves[old] = new
                targets.add(new)
    return moves


def _vacate(batch: Batch, path: str) -> None:
    """An event that had this path, and has no files left there, needs another."""
    if folder := batch.store.folders.find(path):
        batch.touch_folders([folder])
        events = batch.store.events.in_folders([folder])
        batch.store.events.update([event.id for event in events], folder=None)


def _pin_events(batch: Batch, folder: int, old: str, new: str) -> None:
    store = batch.store
    events = store.events.in_folders([folder])
    ids = [event.id for event in events]
    anchor(batch, ids)
    store.events.update(ids, hold=Hold.BY_HAND, wanted=None)
    if basename(old) != basename(new):
        label = label_of(batch.library.templates, new)
        store.events.update(ids, name=(label or read_name(new)).name)
    photos = [photo for event in ids for photo in store.photos.of_event(event)] + store.photos.kept_in(folder)
    store.history.spare(photos=[photo.id for photo in photos], events=ids)
