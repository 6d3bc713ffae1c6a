"""Folders that events have left. What remains in them, such as notes, follows most of the photos."""

import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, count

from photoevents.filing.disk import ancestors, child, parent
from photoevents.filing.names import numbered
from photoevents.filing.plan import Phase, Step
from photoevents.service.batch import Batch
from photoevents.service.mirror.listings import Listings
from photoevents.service.mirror.refolding import is_only_an_events
from photoevents_store.events import Event
from photoevents_store.folders import fold
from photoevents_store.history import Leftover


def clear_up(batch: Batch, listings: Listings, left: set[int]) -> None:
    """Call it once the photos' moves out of these folders are planned."""
    paths = set(batch.store.folders.paths(left).values())
    _give_back(batch, listings)
    moving = {step.source for step in batch.steps}
    for giver, heir in _heirs(batch, left):
        _hand_over(batch, listings, giver, heir, moving)
    _prune(batch, paths)


def _give_back(batch: Batch, listings: Listings) -> None:
    store = batch.store
    names: defaultdict[tuple[int, int], dict[str, str]] = defaultdict(dict)
    for leftover in batch.returns.leftovers:
        names[leftover.heir, leftover.giver][leftover.given] = leftover.name
    for (heir, giver), wanted in names.items():
        folder = (before := batch.before.get(heir)) and before.folder
        for event in store.events.get([giver]):
            if folder and event.folder and folder != event.folder:
                there = listings[store.folders.path(folder)]
                _carry(batch, listings, folder, event.folder, {name: wanted[name] for name in wanted if name in there})


def _heirs(batch: Batch, left: set[int]) -> Iterator[tuple[Event, Event]]:
    """Each event that has left its folder, as it was, with the event that gets its leftovers."""
    store = batch.store
    successors = {old: new for (old, new), _ in reversed(batch.flows.most_common())}
    for old in list(filter(None, batch.before.values())):
        if old.is_small or not old.folder or store.events.in_folders([old.folder]):
            continue
        if old.folder in left or not old.lies_in:
            for heir in store.events.get([old.id]) or store.events.get([successors.get(old.id)]):
                if _can_inherit(batch, heir, old.folder):
                    yield old, heir


def _can_inherit(batch: Batch, heir: Event, folder: int) -> bool:
    paths = batch.store.folders.paths([folder, heir.folder])
    if folder not in paths or heir.folder not in paths or paths[folder] in ancestors(paths[heir.folder]):
        return False
    shown = batch.store.folders.path(heir.lies_in or heir.folder)
    is_there = not heir.lies_in or any(path in ancestors(shown) for path in paths.values())
    return is_there and is_only_an_events(batch, folder)


def _hand_over(batch: Batch, listings: Listings, giver: Event, heir: Event, moving: set[str]) -> None:
    store, folder, target = batch.store, giver.folder or 0, heir.folder or 0
    source = store.folders.path(folder)
    names = sorted(name for name in listings[source] if child(source, name) not in moving)
    given = _carry(batch, listings, folder, target, dict(zip(names, names, strict=True)))
    if batch.action:
        store.history.add_leftovers(batch.action, (Leftover(giver.id, heir.id, *pair) for pair in given.items()))
    batch.steps.append(Step(Phase.PRUNE, source))


def _carry(batch: Batch, listings: Listings, folder: int, target: int, wanted: dict[str, str]) -> dict[str, str]:
    """Plan the move of each name to the one wanted for it, or to a numbered one. Returns those that they get."""
    store, given = batch.store, {}
    source, destination = store.folders.path(folder), store.folders.path(target)
    files = {entry.name: entry.id for entry in store.files.entries(folder)}  # the user's copies, for one
    below = store.folders.below(source)
    subfolders = {subfolder.path[len(source) + 1 :].partition("/")[0] for subfolder in below}
    batch.touch_folders([subfolder.id for subfolder in below])
    for name, wish in wanted.items():
        old, taken = child(source, name), listings.taken(target)
        free = (other for other in _numbered(wish) if fold(other) not in taken)
        given[name] = next(other for other in free if not _would_mix(batch, old, child(destination, other)))
        taken.add(fold(given[name]))
        new = child(destination, given[name])
        if name in subfolders:
            batch.steps.append(Step(Phase.DRAIN, old, new))
            store.folders.rename_tree(old, new)
        else:
            batch.steps.append(Step(Phase.FILE, old, new, files.get(name)))
            store.files.place([(files[name], target, given[name])] if name in files else [])
    return given


def _numbered(name: str) -> Iterator[str]:
    stem, extension = os.path.splitext(name)
    return (numbered(stem, number) + extension for number in count(1))


def _would_mix(batch: Batch, one: str, other: str) -> bool:
    """Whether this batch puts files in the other subfolder that clash with those in the first."""
    first, second = (batch.store.files.names_in(batch.store.folders.find(path) or 0) for path in (one, other))
    return not set(map(fold, first)).isdisjoint(map(fold, second))


def _prune(batch: Batch, left: set[str]) -> None:
    store = batch.store
    renamed = (parent(step.source) for step in batch.steps if step.phase in (Phase.PARK, Phase.FOLDER))
    for folder in sorted(set(chain(left, renamed))):
        known = store.folders.find(folder)
        if not (known and store.files.names_in(known)):
            batch.steps.append(Step(Phase.PRUNE, folder))
