"""Giving events their new folders, by renaming the old ones wherever that moves nothing else."""

from collections.abc import Mapping

from photoevents.filing.disk import Disk
from photoevents.filing.plan import Step, plan_renames
from photoevents.service.catalog.catalog import Catalog
from photoevents_store import Store
from photoevents_store.folders import fold


def rename_folders(
    catalog: Catalog, disk: Disk, chosen: dict[int, str], *, made_for: Mapping[int | None, int]
) -> tuple[list[Step], dict[str, str]]:
    """Record the events' chosen folders. Returns the steps that rename whole folders, and each one's new path.

    A folder in `made_for` is renamed only for that event, although another may have it now.
    """
    store = catalog.store
    events = store.events.get(chosen)
    paths = store.folders.paths(event.folder for event in events)
    wanted = {event.id: chosen[event.id] for event in events if paths.get(event.folder) != chosen[event.id]}
    catalog.events.review(wanted)
    renames = _with_room(catalog, disk, _whole_folders(catalog, disk, wanted, made_for), wanted)

    def is_occupied(path: str) -> bool:
        return disk.exists(path) or store.files.any_in(store.folders.find(path))

    steps = plan_renames(renames, is_occupied=is_occupied, fold=fold)
    for step in steps:
        catalog.folders.rename_tree(step.source, step.target or "")
    for event, path in wanted.items():
        catalog.events.set_folder(event, store.folders.id_of(path))
    reached = {step.target for step in steps}
    return steps, {source: target for source, target in renames.items() if target in reached}


def _whole_folders(
    catalog: Catalog, disk: Disk, wanted: dict[int, str], made_for: Mapping[int | None, int]
) -> dict[str, str]:
    """Where an event has a folder to itself, one rename moves its photos and all that lies beside them."""
    store, renames = catalog.store, {}
    for event in store.events.get(wanted):
        old = catalog.changes.events_before[event.id]
        is_its_own = old and not old.is_small and made_for.get(event.folder, event.id) == event.id
        if is_its_own and not event.is_small and event.folder and can_move_whole(store, event.folder):
            path = store.folders.path(event.folder)
            if disk.exists(path):
                renames[path] = wanted[event.id]
            elif store.files.any_in(event.folder):
                catalog.folders.suspect([path])
    return renames


def _with_room(catalog: Catalog, disk: Disk, renames: dict[str, str], wanted: dict[int, str]) -> dict[str, str]:
    """A smaller folder that is about to be emptied makes way, so that the larger one needn't be poured into it."""
    store = catalog.store
    owned = {event.folder for event in catalog.changes.events_before.values() if event and not event.is_small}
    for source, target in list(renames.items()):
        folder, aside = store.folders.find(target), f"{target} (leaving)"
        if not folder or folder not in owned or target in renames or not disk.exists(target) or disk.exists(aside):
            continue
        is_smaller = 0 < len(store.files.names_in(folder)) < len(store.files.names_in(store.folders.id_of(source)))
        is_left = all(event.id in wanted for event in store.events.in_folders([folder]))
        if is_smaller and is_left and can_move_whole(store, folder):
            renames[target] = aside
    return renames


def can_move_whole(store: Store, folder: int) -> bool:
    """Whether moving the folder would move nothing that has to stay."""
    below = [below.id for below in store.folders.below(store.folders.path(folder))]
    return not store.events.in_folders(below) and not store.folders.has_residents(folder)
