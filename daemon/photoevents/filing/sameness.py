"""Telling a second copy from a second way to the same file. Removing the latter would lose the photo.

Inode numbers settle it only on the kernel's own file systems. Two mounts of one share give a file two
numbers, and FUSE exFAT gives it one for each spelling of its path.
"""

import os
import stat

from photoevents import system

_CHUNK_BYTES = 1 << 20


def is_same_folder(ours: str, other: str) -> bool:
    """Where the numbers can't tell, see whether a hidden file that we make in `ours` shows in the other."""
    if os.path.samefile(ours, other):
        return True
    if system.is_local(ours) and system.is_local(other):
        return False
    probe = f".photoevents-{os.urandom(8).hex()}"
    os.close(os.open(f"{ours}/{probe}", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
    try:
        os.lstat(f"{other}/{probe}")
    except FileNotFoundError:
        return False
    finally:
        os.unlink(f"{ours}/{probe}")
    return True


def is_same_entry(ours: str, other: str) -> bool:
    """Whether removing one path might remove the other."""
    (our_folder, our_name), (other_folder, other_name) = os.path.split(ours), os.path.split(other)
    if not is_same_folder(our_folder, other_folder):
        return False
    # Two names that both open are two entries only if both are listed: a disk may ignore case or Unicode form.
    return len({our_name, other_name}.intersection(os.listdir(our_folder))) < 2


def have_same_bytes(one: str, other: str) -> bool:
    """Whether both are regular files, and no links to any, with equal content."""
    found = os.lstat(one), os.lstat(other)
    if not all(stat.S_ISREG(each.st_mode) for each in found) or found[0].st_size != found[1].st_size:
        return False
    with open(one, "rb") as first, open(other, "rb") as second:
        while (chunk := first.read(_CHUNK_BYTES)) == second.read(_CHUNK_BYTES):
            if not chunk:
                return True
    return False
