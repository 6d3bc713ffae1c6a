"""A folder that the user renames while files are on their way into it. The rest follow it.

Only the steps are changed. The rows keep the old path for all its files, so the next look finds a plain rename.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from photoevents.filing.disk import ancestors, child, parent
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Phase, Step
from photoevents.filing.steps import Retarget, carry_out
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.library import Library

_RETRIES = 3


def carry_out_following(library: Library, steps: Sequence[Step], retarget: Retarget) -> list[Step]:
    """Carry out one phase of the journal. That is safe to repeat, so start over if a folder goes away meanwhile."""
    if steps[0].phase != Phase.FILE:
        return carry_out(library.disk, steps, retarget)
    for _ in range(_RETRIES):
        with suppress(FileNotFoundError):
            return carry_out(library.disk, _followed(library, steps), retarget)
    return carry_out(library.disk, _followed(library, steps), retarget)


def _followed(library: Library, steps: Sequence[Step]) -> Sequence[Step]:
    if not (missing := _missing_folders(library, steps)):
        return steps
    renames = _renames(library, missing, steps)

    def follow(path: str) -> str:
        old = next((folder for folder in ancestors(path) if folder in renames), None)
        return child(renames[old], path[len(old) + 1 :]) if old else path

    return [step._replace(source=follow(step.source), target=step.target and follow(step.target)) for step in steps]


def _missing_folders(library: Library, steps: Sequence[Step]) -> set[str]:
    """Those that files are to leave or join, but for new ones, which are missing only because they are to be made."""
    by_target = defaultdict(list)
    for step in steps:
        by_target[parent(step.target or step.source)].append(step)
    sources = {parent(step.source) for step in steps} - {INCOMING}
    missing = {folder for folder in sources.union(by_target) if not library.disk.exists(folder)}
    return {folder for folder in missing if folder in sources or _has_held_files(library, folder, by_target[folder])}


def _has_held_files(library: Library, folder: str, arriving: list[Step]) -> bool:
    store = library.store
    has_begun = not library.disk.exists(arriving[0].source)
    return has_begun or len(store.files.names_in(store.folders.find(folder))) > len(arriving)


def _renames(library: Library, missing: set[str], steps: Sequence[Step]) -> dict[str, str]:
    """By each folder that has been renamed, where most of its files now lie."""
    differences = compare_folders(library, missing)
    found_in = {seen.looks: seen.folder for seen in differences.unknown}
    sources = {step.file: step.source for step in steps if parent(step.source) in missing}
    votes: Counter[tuple[str, str]] = Counter()
    for file, planned in differences.missing.items():
        places = [planned]
        if source := sources.get(file):  # it may or may not have been moved yet
            places.insert(0, planned._replace(folder=parent(source), name=os.path.basename(source)))
        ways = [(place.folder, found_in[place.looks]) for place in places if place.looks in found_in]
        ways.sort(key=lambda way: os.path.basename(way[0]) != os.path.basename(way[1]))
        votes.update(way for way in ways[:1] if way[0] in missing)
    return dict(_outermost(library, *way) for way, _ in reversed(votes.most_common()))


def _outermost(library: Library, old: str, new: str) -> tuple[str, str]:
    """The rename that has carried a folder along, as an event's does its parts."""
    while os.path.basename(old) == os.path.basename(new) and not library.disk.exists(parent(old)):
        old, new = parent(old), parent(new)
    return old, new
