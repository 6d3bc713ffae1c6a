"""Disks that misbehave: real ones where the tests may mount, and simulated ones."""

import errno
import os
import re
import shutil
import subprocess
from contextlib import contextmanager, suppress

import pytest

from photoevents import system
from tests.harness import wait_for
from tests.shared_data import unavailable


def refusal(code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    return refuse


class Mounts:
    def __init__(self):
        self.points = []

    def _mount(self, point, *words):
        point.mkdir(parents=True, exist_ok=True)
        if subprocess.run(["mount", *words, point], capture_output=True).returncode:
            pytest.skip("this user may not mount file systems")
        self.points.append(point)
        return point

    def tmpfs(self, point, size="16m"):
        return self._mount(point, "-t", "tmpfs", "-o", f"size={size}", "tmpfs")

    def bind(self, folder, point):
        folder.mkdir(parents=True, exist_ok=True)
        return self._mount(point, "--bind", folder)

    def exfat(self, image, point):
        """Format the image afresh, and mount it."""
        if not shutil.which("mount.exfat-fuse"):
            unavailable("needs exfat-fuse and exfatprogs")
        with image.open("wb") as file:
            file.truncate(32 << 20)
        subprocess.run(["mkfs.exfat", image], check=True, capture_output=True)
        return self._mount(point, "-t", "exfat-fuse", "-o", "loop", image)

    def remount(self, point, options):
        """A disk is busy for as long as a daemon's job has a file on it open for writing."""
        wait_for(lambda: not subprocess.run(["mount", "-o", f"remount,{options}", point]).returncode)

    def unmount(self, point):
        self.points.remove(point)
        subprocess.run(["umount", "--lazy", point], check=True)


def fill(point):
    """Take all the room that is left, and return the file that holds it."""
    filler = point / ".filler"
    with filler.open("ab", buffering=0) as file, pytest.raises(OSError, match="No space"):
        while True:
            file.write(bytes(1 << 16))
    return filler


def without_exclusive_rename(patch):
    """As on NFS and macOS."""
    patch.setattr(system, "rename_exclusive", refusal(errno.EINVAL))


def without_links(patch):
    without_exclusive_rename(patch)
    patch.setattr(os, "link", refusal(errno.EPERM))


def with_a_mount_per_folder(patch):
    """No rename or link leads from one folder to another."""
    real = system.rename_exclusive

    def rename(source, target):
        (real if os.path.dirname(source) == os.path.dirname(target) else refusal(errno.EXDEV))(source, target)

    patch.setattr(system, "rename_exclusive", rename)


@contextmanager
def like_exfat(root):
    """As FUSE exFAT was seen to behave: case-blind, without links, with ENOENT for a name that it refuses.

    Times are rounded to FAT's two seconds, and two spellings of one folder don't pass for the same.
    """
    listdir, utime = os.listdir, os.utime

    def spelled(path):
        if isinstance(path, int) or not str(path).startswith(f"{root}/"):
            return path
        found = str(root)
        for part in str(path)[len(found) + 1 :].split("/"):
            if re.search('[:*?"<>|\udc80-\udcff]', part):
                refusal(errno.EILSEQ if re.search("[\udc80-\udcff]", part) else errno.ENOENT)()
            with suppress(OSError):
                part = next((name for name in listdir(found) if name.lower() == part.lower()), part)
            found = f"{found}/{part}"
        return found

    def blind(real, count):
        return lambda *arguments, **options: real(*map(spelled, arguments[:count]), *arguments[count:], **options)

    with pytest.MonkeyPatch.context() as patch:
        without_links(patch)
        for name in ("open", "stat", "lstat", "listdir", "scandir", "mkdir", "rmdir", "unlink", "rename"):
            patch.setattr(os, name, blind(getattr(os, name), 2 if name == "rename" else 1))
        patch.setattr("builtins.open", blind(open, 1))
        patch.setattr(os, "utime", lambda file, ns: utime(file, ns=tuple(t - t % 2_000_000_000 for t in ns)))
        patch.setattr(os, "chmod", refusal(errno.EPERM))
        patch.setattr(os, "fchmod", refusal(errno.EPERM))
        patch.setattr(os.path, "samefile", lambda one, other: one == other)
        patch.setattr(system, "is_local", lambda path: False)
        yield
