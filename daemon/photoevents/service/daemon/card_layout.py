"""Telling a camera's card from the other disks that are mounted."""

import os

from photoevents.filing.marker import MARKER
from photoevents.media.housekeeping import is_passed_over
from photoevents.system import Mount

# What cameras format, and tmpfs, on which a card's contents may be staged. exfat-fuse shows as fuseblk.
_CARD_KINDS = frozenset({"vfat", "msdos", "exfat", "texfat", "fuseblk", "fuse", "udf", "tmpfs"})
# A network share or an automount point is in neither set, since even a look at one can hang or mount it.
_DISK_KINDS = frozenset({"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "hfsplus", "ntfs", "ntfs3", "overlay"})
_LARGEST_SHARED_CARD_BYTES = 600 * 10**9  # a guess: cards are mostly up to 512 GB, and backup disks from 1 TB

_VIDEO_FOLDERS = frozenset({"AVCHD", "M4ROOT", "XDROOT", "MP_ROOT", "SD_VIDEO", "BPAV", "PANA_GRP"})
_CAMERA_FOLDERS = {"DCIM", *_VIDEO_FOLDERS}
_CAMERA_SUBFOLDERS = {"PRIVATE": _VIDEO_FOLDERS, "CONTENTS": frozenset({"CLIP", "CLIPS001"})}


def may_be_card(mount: Mount) -> bool:
    """What the mount table alone tells."""
    return mount.kind in _CARD_KINDS | _DISK_KINDS and mount.point != "/"


def is_card(mount: Mount) -> bool:
    """Whether a camera's folder lies at the top of the disk, as more than a copy among other things.

    Cameras name their folders in capitals. A person's folder beside them, such as Documents, is common on a card,
    but on a large disk or one of a computer's own format it marks a backup.
    """
    try:
        folders = _folders_in(mount.point)
        if MARKER in folders or not any(_is_cameras(mount.point, name) for name in folders):
            return False
        others = (name for name in folders if not _is_cameras(mount.point, name))
        if all(name.isupper() or is_passed_over(name, is_folder=True) for name in others):
            return True
        disk = os.statvfs(mount.point)
    except OSError:  # such as another user's card
        return False
    return mount.kind in _CARD_KINDS and disk.f_blocks * disk.f_frsize <= _LARGEST_SHARED_CARD_BYTES


def _is_cameras(top: str, name: str) -> bool:
    if wanted := _CAMERA_SUBFOLDERS.get(name.upper()):
        return any(inner.upper() in wanted for inner in _folders_in(os.path.join(top, name)))
    return name.upper() in _CAMERA_FOLDERS


def _folders_in(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
