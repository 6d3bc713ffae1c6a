"""Folders that events have left. What remains in them, such as notes, follows most of the photos."""

from itertools import count

from photoevents.filing.disk import ancestors, child
from photoevents.filing.names import numbered
from photoevents.filing.plan import Phase, Step
from photoevents.service.batch import Batch
from photoevents_store.events import Event
from photoevents_store.folders import fold


def is_only_an_events(batch: Batch, folder: int) -> bool:
    """Whether moving the folder would move nothing that has to stay."""
    store = batch.store
    below = [below.id for below in store.folders.below(store.folders.path(folder))]
    return not store.events.in_folders(below) and not store.folders.has_residents(folder)


def heirs_of(batch: Batch, left: set[int]) -> dict[int, int]:
    """For each of these folders that has lost its event, the folder that gets its leftovers."""
    store, heirs = batch.store, {}
    successors = {old: new for (old, new), _ in reversed(batch.flows.most_common())}
    for old in filter(None, batch.before.values()):
        if old.is_small or old.folder not in left or store.events.in_folders([old.folder]):
            continue
        for heir in store.events.get([old.id]) or store.events.get([successors.get(old.id)]):
            if heir.folder and _can_inherit(batch, heir, old.folder):
                heirs[old.folder] = heir.folder
    return heirs


def _can_inherit(batch: Batch, heir: Event, folder: int) -> bool:
    paths = batch.store.folders.paths([folder, heir.folder])
    is_inside = paths[folder] in ancestors(paths[heir.folder or 0])
    return not heir.lies_in and not is_inside and is_only_an_events(batch, folder)


def drain(batch: Batch, folder: int, heir: int, taken: set[str]) -> None:
    """Plan the move of all that is left. A subfolder with photos is never mixed into one of the same name."""
    folders = batch.store.folders
    source, target = folders.path(folder), folders.path(heir)
    below = folders.below(source)
    batch.touch_folders([subfolder.id for subfolder in below])
    for name in sorted({subfolder.path[len(source) + 1 :].partition("/")[0] for subfolder in below}):
        free = next(other for number in count(1) if fold(other := numbered(name, number)) not in taken)
        taken.add(fold(free))
        batch.steps.append(Step(Phase.DRAIN, child(source, name), child(target, free)))
        folders.rename_tree(child(source, name), child(target, free))
    batch.steps.append(Step(Phase.DRAIN, source, target))


def prune(batch: Batch, left: set[str]) -> None:
    store = batch.store
    renamed = {step.source for step in batch.steps if step.phase in (Phase.PARK, Phase.FOLDER)}
    for folder in sorted(left | {ancestors(source)[0] for source in renamed}):
        known = store.folders.find(folder)
        if not (known and store.files.names_in(known)):
            batch.steps.append(Step(Phase.PRUNE, folder))
