"""What a power cut could still take back, worked out from the calls alone. No kill can show a missing sync."""

import os
from pathlib import Path

from photoevents.filing.marker import MARKER, RECORD

RENAMES = ("rename", "rename_exclusive", "link")


def _inode(path):
    found = os.stat(path)
    return found.st_dev, found.st_ino


class Durability:
    """An observer for `intercepting`. It fails the test at the first call that comes too early."""

    def __init__(self, home):
        self.home = home
        self.unsynced = set()  # files with new bytes, and folders with new entries
        self.uncommitted = False  # a copy or a move that the database hasn't been told of
        self.seen = []

    def __call__(self, call, proceed):
        if not call.changes:
            return proceed()
        path = Path(call.paths[-1]) if call.paths else None
        if call.name in RENAMES and self._is_visible(path) and os.path.isfile(call.paths[0]):
            assert _inode(call.paths[0]) not in self.unsynced, f"{path} got its name before its bytes were synced"
        if call.name == "unlink" and path.is_file() and (self._is_visible(path) or path.is_relative_to(self.home.card)):
            assert self._has_durable_twin(path), f"{path} was removed before another copy was durable"
            assert self._is_visible(path) or not self.uncommitted, f"{path} was removed before the commit"
        if call.name == "replace" and path.parent.name == MARKER:
            assert _inode(call.paths[0]) not in self.unsynced, f"{path} was replaced by bytes that weren't synced"
        if call.name == "unlink" and path.is_relative_to(self.home.card):
            assert _inode(self.home.library / RECORD) not in self.unsynced, f"{path} went before the record was synced"
        result = proceed()
        self._note(call, path)
        return result

    def _note(self, call, path):
        self.seen.append(call)
        if call.name == "commit":
            self.uncommitted = False
        elif call.name == "fsync":
            self.unsynced.discard(_inode(path))
        elif call.name == "flush_file_system":
            self.unsynced = {inode for inode in self.unsynced if inode[0] != _inode(path)[0]}
        elif call.name == "write":
            self.unsynced.add(_inode(path))
        elif call.name in (*RENAMES, "mkdir", "open") and path.is_relative_to(self.home.library):
            if path.name.startswith("."):
                return
            self.unsynced.add(_inode(path.parent))
            self.uncommitted |= call.name in RENAMES

    def _is_visible(self, path):
        library = self.home.library
        return path.is_relative_to(library) and not any(p[0] == "." for p in path.relative_to(library).parts)

    def _has_durable_twin(self, path):
        content = path.read_bytes()
        others = filter(self._is_visible, self.home.library.rglob("*"))
        if self._is_visible(path):
            others = [*others, *self.home.card.rglob("*")]
        twins = (other for other in others if other != path and other.is_file() and other.read_bytes() == content)
        return any(self.unsynced.isdisjoint(map(_inode, [twin, *twin.parents])) for twin in twins)
