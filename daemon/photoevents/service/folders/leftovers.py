"""Folders that events have left. What remains in them, such as notes, follows most of the photos."""

import os
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from itertools import count

from photoevents.filing.disk import ancestors, child, parent
from photoevents.filing.marker import INCOMING
from photoevents.filing.names import numbered
from photoevents.filing.plan import Phase, Step
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.folder_renames import can_move_whole
from photoevents.service.folders.listings import Listings
from photoevents_store import Store
from photoevents_store.events import Event
from photoevents_store.folders import fold
from photoevents_store.history import Leftover


class Leftovers:
    """Adds their moves to `steps`, which already has those of the photos."""

    def __init__(self, catalog: Catalog, listings: Listings, steps: list[Step]) -> None:
        self._catalog, self._store, self._listings, self._steps = catalog, catalog.store, listings, steps

    def give_back(self, leftovers: Iterable[Leftover]) -> None:
        """Reverse an earlier `hand_over`."""
        names: defaultdict[tuple[int, int], dict[str, str]] = defaultdict(dict)
        for leftover in leftovers:
            names[leftover.heir, leftover.giver][leftover.given] = leftover.name
        for (heir, giver), wanted in names.items():
            before = self._catalog.changes.events_before.get(heir)
            for event in self._store.events.get([giver]):
                if before and before.folder and event.folder and before.folder != event.folder:
                    there = self._listings[self._store.folders.path(before.folder)]
                    self._carry(before.folder, event.folder, {name: wanted[name] for name in wanted if name in there})

    def hand_over(self, left: Container[int | None]) -> list[Leftover]:
        """Empty each folder that its event has given up. Photos are moving out of those in `left`."""
        heirs, handed_over = list(self._heirs(left)), []
        leaving = self._leaving() if heirs else set()
        for giver, heir in heirs:
            assert giver.folder and heir.folder
            source = self._store.folders.path(giver.folder)
            names = sorted(name for name in self._listings[source] if child(source, name) not in leaving)
            given = self._carry(giver.folder, heir.folder, {name: name for name in names})
            handed_over += [Leftover(giver.id, heir.id, name, given[name]) for name in names]
            self._steps.append(Step(Phase.PRUNE, source))
        return handed_over

    def _leaving(self) -> set[str]:
        """The files that the plan moves, and the folders that hold nothing else, such as those of an event's parts."""
        moving = {step.source for step in self._steps}
        left = {parent(step.source) for step in self._steps if step.phase == Phase.FILE} - {INCOMING}
        return moving | {path for path in left if all(child(path, name) in moving for name in self._listings[path])}

    def _heirs(self, left: Container[int | None]) -> Iterator[tuple[Event, Event]]:
        """Each event that has left its folder, as it was, with the event that gets its leftovers."""
        store, changes = self._store, self._catalog.changes
        successors = {old: new for (old, new), _ in reversed(Counter(changes.flows).most_common())}
        for old in list(filter(None, changes.events_before.values())):
            if old.is_small or not old.folder or store.events.in_folders([old.folder]):
                continue
            if old.folder in left or not old.lies_in:
                for heir in store.events.get([old.id]) or store.events.get([successors.get(old.id)]):
                    if _can_inherit(store, heir, old.folder):
                        yield old, heir

    def _carry(self, folder: int, target: int, wanted: dict[str, str]) -> dict[str, str]:
        """Plan the move of each name to the one wanted for it, or to a numbered one. Returns those that they get."""
        store, given = self._store, {}
        source, destination = store.folders.path(folder), store.folders.path(target)
        files = {entry.name: entry.id for entry in store.files.entries(folder)}  # the user's copies, for one
        subfolders = {below.path[len(source) + 1 :].partition("/")[0] for below in store.folders.below(source)}
        for name, wish in wanted.items():
            old, taken = child(source, name), self._listings.taken(target)
            free = (other for other in _numbered(wish) if other not in taken)
            given[name] = next(other for other in free if not _would_mix(store, old, child(destination, other)))
            taken.claim(given[name])
            new = child(destination, given[name])
            if name in subfolders:
                self._steps.append(Step(Phase.DRAIN, old, new))
                self._catalog.folders.rename_tree(old, new)
            else:
                self._steps.append(Step(Phase.FILE, old, new, files.get(name)))
                self._catalog.files.place([(files[name], target, given[name])] if name in files else [])
        return given


def prune(store: Store, left: Iterable[str], folder_steps: Iterable[Step]) -> list[Step]:
    """The steps that remove the folders which files or folders have left, if that empties them."""
    paths = {*left, *(parent(step.source) for step in folder_steps)}
    return [Step(Phase.PRUNE, path) for path in sorted(paths) if not store.files.any_in(store.folders.find(path))]


def _can_inherit(store: Store, heir: Event, folder: int) -> bool:
    paths = store.folders.paths([folder, heir.folder])
    if folder not in paths or heir.folder not in paths or paths[folder] in ancestors(paths[heir.folder]):
        return False
    shown = store.folders.path(heir.shown_folder)
    is_there = not heir.lies_in or any(path in ancestors(shown) for path in paths.values())
    return is_there and can_move_whole(store, folder)


def _numbered(name: str) -> Iterator[str]:
    stem, extension = os.path.splitext(name)
    return (numbered(stem, number) + extension for number in count(1))


def _would_mix(store: Store, one: str, other: str) -> bool:
    """Whether the plan puts files in the other subfolder that clash with those in the first."""
    first, second = (store.files.names_in(store.folders.find(path)) for path in (one, other))
    return not set(map(fold, first)).isdisjoint(map(fold, second))
