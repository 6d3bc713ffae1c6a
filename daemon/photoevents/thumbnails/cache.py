"""Keeps the most recently used thumbnails, one private file each.

It is only a shortcut: where it is damaged or can't be written, thumbnails are made again.
"""

import os
import threading
from contextlib import suppress
from pathlib import Path

from photoevents.caches import cache_folder, write_private

MOST_BYTES = 500_000_000
_SLACK = 0.1  # the share that a trim frees, so that the folder needn't be listed for every thumbnail
_BLOCK_BYTES = 4096
_JPEG_END = b"\xff\xd9"


class ThumbnailCache:
    def __init__(self, *, most_bytes: int = MOST_BYTES) -> None:
        self.folder = cache_folder() / "thumbnails-1"  # the number changes whenever the thumbnails do
        self._most_bytes = most_bytes
        self._room_bytes = 0  # what may be written before the next trim
        self._writing = threading.Lock()

    def get(self, checksum: str, edge: int) -> bytes | None:
        path, content = self._path(checksum, edge), b""
        with suppress(OSError):
            content = path.read_bytes()
            os.utime(path)
        return content if content.endswith(_JPEG_END) else None  # a power cut can leave a part

    def put(self, checksum: str, edge: int, content: bytes) -> None:
        with self._writing, suppress(OSError):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self._path(checksum, edge), content)
            self._room_bytes -= _on_disk(len(content))
            if self._room_bytes < 0:
                self._trim()

    def _path(self, checksum: str, edge: int) -> Path:
        return self.folder / f"{checksum}-{edge}.jpg"

    def _trim(self) -> None:
        """Measures the folder afresh, since the daemons of other libraries write there too."""
        self._room_bytes = int(self._most_bytes * _SLACK)
        kept_bytes = self._room_bytes
        with os.scandir(self.folder) as entries:
            files = [((status := entry.stat()).st_mtime_ns, status.st_size, entry.name) for entry in entries]
        for _, size, name in sorted(files, reverse=True):
            kept_bytes += _on_disk(size)
            if kept_bytes > self._most_bytes:
                (self.folder / name).unlink(missing_ok=True)


def _on_disk(size: int) -> int:
    return -(-size // _BLOCK_BYTES) * _BLOCK_BYTES
