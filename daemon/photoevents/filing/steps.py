"""Carrying out one phase of a plan. Every step is safe to run again after a crash."""

import errno
import os
import stat
from collections.abc import Callable, Sequence
from itertools import count

from photoevents.filing.disk import Disk, ancestors, child, parent
from photoevents.filing.names import portable_name
from photoevents.filing.plan import Phase, Step

Retarget = Callable[[Step], None]


def carry_out(disk: Disk, steps: Sequence[Step], retarget: Retarget) -> list[Step]:
    """Run the steps and make them durable. Returns those whose file is nowhere to be found.

    Where a file can't have its planned name, `retarget` must record the new step before it is run.
    """
    disk.check()
    folders = {parent(step.target) for step in steps if step.target and step.phase == Phase.FILE}
    for folder in folders:
        disk.make_folder(folder)
    lost = [step for step in steps if not _run(disk, step, retarget)]
    disk.check()
    touched = {parent(path) for step in steps for path in (step.source, step.target) if path}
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
        disk.move(step.source, target)
        return True
    except FileNotFoundError:
        if disk.exists(step.source):
            raise
        return disk.exists(target)
    except FileExistsError:
        if _is_twin(disk, step.source, disk.path(target)):  # a crash came between a link and its unlink
            disk.sync([target, *ancestors(target)])
            disk.remove(step.source)
            return True
        other = _free_name(disk, target)
    except OSError as error:
        other = child(parent(target), portable_name(target.rpartition("/")[2]))
        if error.errno not in (errno.EINVAL, errno.EILSEQ, errno.ENAMETOOLONG) or other == target:
            raise
    retarget(step._replace(target=other))
    return _move_file(disk, step, other, retarget)


def _is_twin(disk: Disk, relative: str, other_path: str) -> bool:
    """Whether another directory entry holds the same bytes, so that removing this one loses nothing."""
    try:
        ours, other = os.lstat(disk.path(relative)), os.lstat(other_path)
        same_folder = os.path.samefile(disk.path(parent(relative)), os.path.dirname(other_path))
        same_name = os.path.basename(relative).casefold() == os.path.basename(other_path).casefold()
        same_entry = os.path.samestat(ours, other) and ((same_folder and same_name) or ours.st_nlink == 1)
        return stat.S_ISREG(other.st_mode) and not same_entry and disk.same_bytes(relative, other_path)
    except OSError:
        return False


def _free_name(disk: Disk, path: str) -> str:
    stem, extension = os.path.splitext(path.rpartition("/")[2])
    stem = os.fsdecode(os.fsencode(stem)[:220]) if len(os.fsencode(stem)) > 220 else stem
    others = (child(parent(path), f"{stem}_{number}{extension}") for number in count(2))
    return next(other for other in others if not disk.exists(other))


def _move_aside(disk: Disk, source: str, target: str) -> None:
    """Move to the target, or to a free name beside it."""
    disk.make_folder(parent(target))
    disk.move(source, _free_name(disk, target) if disk.exists(target) else target)


def _discard(disk: Disk, source: str, target: str, witness: str | None) -> None:
    if witness and _is_twin(disk, source, witness):
        disk.sync([witness])
        disk.remove(source)
    else:
        _move_aside(disk, source, target)


def _move_folder(disk: Disk, source: str, target: str) -> None:
    disk.make_folder(parent(target))
    try:
        disk.move(source, target)
    except OSError as error:
        if error.errno not in (errno.EEXIST, errno.ENOTEMPTY, errno.EXDEV):
            raise
        _drain(disk, source, target)


def _drain(disk: Disk, source: str, target: str) -> None:
    for name in sorted(disk.names(source) or ()):
        path = disk.path(child(source, name))
        if os.path.isdir(path) and not os.path.islink(path):
            _move_folder(disk, child(source, name), child(target, name))
        else:
            _move_aside(disk, child(source, name), child(target, name))
    disk.prune(source)
