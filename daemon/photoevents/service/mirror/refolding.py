"""Giving events their new folders, by renaming the old ones wherever that moves nothing else."""

from photoevents.filing.plan import plan_renames
from photoevents.service.batch import Batch
from photoevents_store.folders import fold


def refold(batch: Batch, folders: dict[int, str]) -> dict[str, str]:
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
        is_its_own = old and not old.is_small and batch.returns.owners.get(event.folder, event.id) == event.id
        if is_its_own and not event.is_small and event.folder and is_only_an_events(batch, event.folder):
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


def is_only_an_events(batch: Batch, folder: int) -> bool:
    """Whether moving the folder would move nothing that has to stay."""
    store = batch.store
    below = [below.id for below in store.folders.below(store.folders.path(folder))]
    return not store.events.in_folders(below) and not store.folders.has_residents(folder)
