"""Carrying out one phase of a plan. Every step is safe to run again after a crash."""

import errno
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, count

from photoevents.filing import marker
from photoevents.filing.disk import NAME_REFUSED, Disk, ancestors, child, parent
from photoevents.filing.names import portable_name
from photoevents.filing.plan import Phase, Step
from photoevents.filing.sameness import have_same_bytes, is_same_entry

type Retarget = Callable[[Step], None]


def carry_out(disk: Disk, steps: Sequence[Step], retarget: Retarget) -> list[Step]:
    """Run the steps and make them durable. Returns those whose file is nowhere to be found.

    Where a file can't have its planned name, `retarget` must record the new step before it is run.
    """
    paths = [path for step in steps for path in (step.source, step.target) if path]
    disk.check(paths)
    folders = {parent(step.target) for step in steps if step.target and step.phase == Phase.FILE}
    for folder in sorted(folders):
        disk.make_folder(folder)
    lost = [step for step in steps if not _run(disk, step, retarget)]
    disk.check(paths)
    touched = set(map(parent, paths))
    touched |= {step.target for step in steps if step.target and step.phase != Phase.FILE}
    if steps[0].phase != Phase.PRUNE:  # an empty folder that comes back does no harm
        disk.sync(touched.union(*map(ancestors, touched)))
    return lost


def _run(disk: Disk, step: Step, retarget: Retarget) -> bool:
    if step.target is None:
        disk.prune(step.source)
    elif step.phase == Phase.FILE:
        return _move_file(disk, step, step.target, retarget)
    elif not disk.exists(step.source):
        pass  # done before the crash, or moved by the user since
    elif step.phase == Phase.DISCARD:
        _discard(disk, step.source, step.target, step.witness)
    elif step.phase == Phase.DRAIN:
        _drain(disk, step.source, step.target)
    else:
        _move_folder(disk, step.source, step.target)
    return True


def _move_file(disk: Disk, step: Step, target: str, retarget: Retarget) -> bool:
    try:
        if _move_unless_taken(disk, step.source, target):
            return True
        other = next(other for other in _numbered(target) if not disk.exists(other))
    except OSError as error:
        if error.errno not in NAME_REFUSED:
            raise
        if not disk.exists(step.source):
            return disk.exists(target)
        other = _plainer(target)
        if other == target or not disk.exists(parent(target)):
            raise
    retarget(step._replace(target=other))
    return _move_file(disk, step, other, retarget)


def _move_unless_taken(disk: Disk, source: str, target: str) -> bool:
    """The same bytes at the target mean that a crash came between a link or a copy and the source's removal."""
    try:
        disk.move(source, target)
    except FileExistsError:
        if not have_same_bytes(disk.path(source), disk.path(target)):
            return False
        if not is_same_entry(disk.path(source), disk.path(target)):
            disk.sync([target, *ancestors(target)])
            disk.remove(source)
    return True


def _plainer(path: str) -> str:
    """The next name to try on a disk that has refused this one."""
    name = os.path.basename(path)
    if (plainer := portable_name(name)) == name:
        stem, extension = os.path.splitext(re.sub(r"[^\w.-]", "_", name, flags=re.ASCII))
        plainer = stem[:100] + extension[:20]
    return child(parent(path), plainer)


def _numbered(path: str) -> Iterator[str]:
    stem, extension = os.path.splitext(os.path.basename(path))
    while len(os.fsencode(stem)) > 220:
        stem = stem[:-1]
    return (child(parent(path), f"{stem}_{number}{extension}") for number in count(2))


def _move_aside(disk: Disk, source: str, target: str) -> None:
    """Move to the target, or to a free name beside it."""
    disk.make_folder(parent(target))
    for path in chain([target], _numbered(target)):
        if _move_unless_taken(disk, source, path):
            return


def _discard(disk: Disk, source: str, target: str, witness: str | None) -> None:
    if witness and _vouches(disk, witness, source):
        disk.remove(source)
    else:
        _move_aside(disk, source, target)


def _vouches(disk: Disk, witness: str, relative: str) -> bool:
    """Whether the witness is another, durable copy of the file."""
    if marker.covers(disk.library_id, os.path.dirname(witness)):
        return False
    try:
        if not have_same_bytes(disk.path(relative), witness) or is_same_entry(disk.path(relative), witness):
            return False
        disk.sync([witness, os.path.dirname(witness)])
    except OSError:
        return False
    return True


def _move_folder(disk: Disk, source: str, target: str) -> None:
    disk.make_folder(parent(target))
    try:
        disk.move(source, target)
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTEMPTY, errno.EXDEV, errno.EBUSY):
            raise
        _drain(disk, source, target)


def _drain(disk: Disk, source: str, target: str) -> None:
    for name in sorted(disk.names(source) or ()):
        is_folder = stat.S_ISDIR(os.lstat(disk.path(child(source, name))).st_mode)
        try:
            (_move_folder if is_folder else _move_aside)(disk, child(source, name), child(target, name))
        except OSError as error:
            if error.errno != errno.EXDEV:  # a link or a pipe can't cross mounts, and stays
                raise
    disk.sync([source, target])
    disk.prune(source)
