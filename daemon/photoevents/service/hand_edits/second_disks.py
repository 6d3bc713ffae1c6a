"""Folders of the library that lie on another disk, by a link or a mount, and whether those disks are there.

Such a folder gets a marker file. Where neither that nor anything else that we know of is in it, its disk is away.
"""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress

from photoevents import system
from photoevents.errors import Paused
from photoevents.filing import marker
from photoevents.filing.disk import Disk, child, is_within
from photoevents.service.library import Library
from photoevents.service.location import is_indexed
from photoevents_store import Store
from photoevents_store.folders import ABSENT

_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")


def survey_disks(library: Library, links: Iterable[str] = ()) -> set[str]:
    """Tell the library's `disk` which second disks it has. Returns those that are new, among mounts and `links`."""
    store, disk = library.store, library.disk
    known, inside = set(store.folders.second_disks()), f"{disk.root}/"
    mounted = {point.removeprefix(inside) for point in system.mounts() if point.startswith(inside)}
    found = set(filter(is_indexed, mounted))
    for link in sorted(set(links) - known):
        if _belongs(library, link, known | found):
            found.add(link)
    witnesses = {}
    for folder in known | found:
        is_elsewhere = folder in found or os.path.islink(disk.path(folder)) or os.path.ismount(disk.path(folder))
        if witness := _witness(library, folder, is_new=folder not in known, is_elsewhere=is_elsewhere):
            witnesses[folder] = witness
    disk.second_disks = witnesses
    _warn(library, known)
    unlinked = {folder for folder in known if not os.path.lexists(disk.path(folder))}  # a look finds their files lost
    if known != (now_known := witnesses.keys() | unlinked):
        with store.transaction():
            store.folders.set_second_disks(now_known)
    return now_known - known


def _warn(library: Library, known: Iterable[str]) -> None:
    warnings, disk = library.activity.warnings, library.disk
    for folder in {*known, *disk.second_disks}:
        if disk.is_away(folder):
            warnings[f"away {folder}"] = str(marker.away(disk.path(folder)))
        else:
            warnings.pop(f"away {folder}", None)


def _belongs(library: Library, link: str, others: Collection[str]) -> bool:
    """Whether the link leads to a part of the library. One to a card, an inbox or any other pictures doesn't."""
    disk = library.disk
    target = os.path.realpath(disk.path(link))
    taken = [disk.root, *map(disk.path, others), *(inbox.path for inbox in library.settings.inbox)]
    taken += library.activity.inboxes
    if any(is_within(target, other) or is_within(other, target) for other in map(os.path.realpath, taken)):
        return False
    if library.store.folders.find(link) or _is_marked(disk, link):
        return True
    is_card = os.path.isdir(f"{target}/DCIM") or "DCIM" in target.split("/")
    return bool(_YEAR.search(os.path.basename(link))) and os.path.isdir(target) and not is_card


def _is_marked(disk: Disk, folder: str) -> bool:
    with suppress(Paused):
        return marker.read_id(disk.path(folder), marker.SECOND_DISK) == disk.library_id
    return False


def _witness(library: Library, folder: str, *, is_new: bool, is_elsewhere: bool) -> str | None:
    """A path that exists just while the folder's disk is there. None if the folder is no longer on another disk."""
    disk, mark = library.disk, child(folder, marker.SECOND_DISK)
    if not os.path.lexists(disk.path(folder)):
        return None
    if is_elsewhere and _is_marked(disk, folder):
        return mark
    expected = _expected_in(library.store, folder)
    present = [path for path in expected if os.path.lexists(disk.path(path))]
    if not is_elsewhere:  # a mount point may still hold an older copy of what is mounted on it
        is_moved_back = _is_marked(disk, folder) or 0 < len(present) == len(expected)
        return None if is_moved_back else mark
    if (present or (is_new and not expected)) and not library.is_dry_run:
        with suppress(OSError):  # it may be read-only
            disk.write(mark, [marker.id_text(disk.library_id)])
            disk.sync([mark, folder])
    return present[0] if present and not _is_marked(disk, folder) else mark


def _expected_in(store: Store, folder: str) -> list[str]:
    below = [below.path for below in store.folders.below(folder) if below.stamp != ABSENT]
    return below + [child(folder, name) for name in store.files.names_in(store.folders.find(folder))]
