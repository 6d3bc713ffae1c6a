"""A newer save takes the place of an earlier one, whose bytes are set aside; and `undo` gives it back."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from photoevents.filing.disk import Disk, child
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import REPLACED, Phase, Step, aside_path
from photoevents.service.catalog.catalog import Catalog
from photoevents_store import Store
from photoevents_store.files import File, State


class Succession(NamedTuple):
    """A file that is to have another's folder and name."""

    file: int
    waits_at: str  # where its bytes are until the plan has run
    folder: int
    name: str
    makes_way: Sequence[Step] = ()


def succeed(store: Store, earlier: File, newer: File) -> Succession:
    """The earlier one is marked as replaced already, and the newer one has just been copied."""
    assert earlier.folder
    aside = Step(Phase.DISCARD, child(store.folders.path(earlier.folder), earlier.name), _aside_path(earlier))
    return Succession(newer.id, child(INCOMING, newer.name), earlier.folder, earlier.name, [aside])


def without_way_back(store: Store, disk: Disk, action: int) -> list[File]:
    """An import's files whose earlier saves are no longer where they were set aside, so that `undo` must keep them."""
    imported = store.files.of_action(action)
    replaced = (f for f in store.files.of_photos({file.photo for file in imported}) if f.replaced_in == action)
    emptied = {(f.photo, f.original_name) for f in replaced if f.action != action and not disk.exists(_aside_path(f))}
    return [file for file in imported if (file.photo, file.original_name) in emptied]


def bring_back(catalog: Catalog, action: int, leaving: Iterable[File]) -> list[Succession]:
    """Give the places of an import's files, which are `leaving`, back to the saves and copies that had them."""
    namesakes = defaultdict(list)
    for file in leaving:
        namesakes[file.photo, file.original_name].append(file)
    others = [f for f in catalog.store.files.of_photos({photo for photo, _ in namesakes}) if f.action != action]
    renamed = (file for file in others if file.state == State.PRESENT and file.name == file.given_name)
    numbered = {file.photo for file in renamed if (file.photo, file.original_name) in namesakes}
    catalog.photos.request_names(catalog.store.photos.get(numbered))
    successions = []
    for earlier in (file for file in others if file.state == State.REPLACED and file.replaced_in == action):
        heirs = sorted(namesakes[earlier.photo, earlier.original_name], key=lambda file: file.name != earlier.name)
        newer = next(iter(heirs), None)
        if newer and newer.folder:
            namesakes[earlier.photo, earlier.original_name].remove(newer)
            back = replace(earlier, state=State.PRESENT, replaced_in=None, kept=newer.kept)
            catalog.files.save_versions([back])
            catalog.files.set_given_names([(back.id, newer.given_name)])
            successions.append(Succession(back.id, _aside_path(earlier), newer.folder, newer.name))
    return successions


def with_successors(store: Store, steps: list[Step], successions: Sequence[Succession]) -> list[Step]:
    """The plan took each for being in its place already. This has it come from where it waits, to where it ends up."""
    if not successions:
        return steps
    waiting = {succession.file: succession.waits_at for succession in successions}
    files = store.files.get(waiting)
    folders = store.folders.paths(file.folder for file in files)
    arrivals = [Step(Phase.FILE, waiting[file.id], child(folders[file.folder], file.name), file.id) for file in files]
    making_way = [step for succession in successions for step in succession.makes_way]
    return [*making_way, *(step for step in steps if step.file not in waiting), *arrivals]


def _aside_path(earlier: File) -> str:
    """With its id, because two saves may have the same name and bytes, and `undo` may want each of them back."""
    stem, extension = os.path.splitext(earlier.original_name)
    return aside_path(f"{stem}.{earlier.id}{extension}", earlier.digest, under=REPLACED)
