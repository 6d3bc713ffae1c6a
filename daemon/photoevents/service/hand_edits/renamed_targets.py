"""A folder that the user renames while files are on their way into it. The rest follow it.

Only the steps are changed. The rows keep the old path for all its files, so the next look finds a plain rename.
"""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress

from photoevents.filing.disk import child, parent
from photoevents.filing.plan import Phase, Step
from photoevents.filing.steps import Retarget, carry_out
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.library import Library

_RETRIES = 3


def carry_out_following(library: Library, steps: Sequence[Step], retarget: Retarget) -> list[Step]:
    """As `carry_out`, which may be repeated, and is if a folder goes away under it."""
    if steps[0].phase != Phase.FILE:
        return carry_out(library.disk, steps, retarget)
    for _ in range(_RETRIES):
        with suppress(FileNotFoundError):
            return carry_out(library.disk, _followed(library, steps), retarget)
    return carry_out(library.disk, _followed(library, steps), retarget)


def _followed(library: Library, steps: Sequence[Step]) -> Sequence[Step]:
    by_folder = defaultdict(list)
    for step in steps:
        by_folder[parent(step.target or step.source)].append(step)
    missing = [folder for folder in by_folder if not library.disk.exists(folder)]
    renames = {
        folder: new
        for folder in missing
        if _has_held_files(library, folder, by_folder[folder]) and (new := _where_now(library, folder))
    }
    if not renames:
        return steps

    def follow(path: str) -> str:
        return child(renames.get(parent(path), parent(path)), os.path.basename(path))

    return [step._replace(source=follow(step.source), target=step.target and follow(step.target)) for step in steps]


def _has_held_files(library: Library, folder: str, arriving: list[Step]) -> bool:
    """False for a new folder, which is missing only because it is still to be made."""
    store = library.store
    has_begun = not library.disk.exists(arriving[0].source)
    return has_begun or len(store.files.names_in(store.folders.find(folder))) > len(arriving)


def _where_now(library: Library, folder: str) -> str | None:
    """The folder that now holds most of the files of a missing one."""
    differences = compare_folders(library, [folder])
    its_files = {seen.looks for seen in differences.missing.values() if seen.folder == folder}
    found = Counter(seen.folder for seen in differences.unknown if seen.looks in its_files)
    return max(found, key=found.__getitem__, default=None)
