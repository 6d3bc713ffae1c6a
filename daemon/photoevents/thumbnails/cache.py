"""Keeps the most recently used thumbnails and videos' lengths, one private file each.

It is only a shortcut: where it is damaged or can't be written, thumbnails are made again.
"""

import os
import threading
from contextlib import suppress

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
        content = self._read(f"{checksum}-{edge}.jpg")
        return content if content.endswith(_JPEG_END) else None  # a power cut can leave a part

    def put(self, checksum: str, edge: int, content: bytes) -> None:
        self._write(f"{checksum}-{edge}.jpg", content)

    def get_length(self, checksum: str) -> float | None:
        """A video's length in seconds, if it is known."""
        with suppress(ValueError):
            return float(self._read(f"{checksum}.seconds"))
        return None

    def put_length(self, checksum: str, seconds: float) -> None:
        self._write(f"{checksum}.seconds", b"%.3f" % seconds)

    def _read(self, name: str) -> bytes:
        content = b""
        with suppress(OSError):
            content = (self.folder / name).read_bytes()
            os.utime(self.folder / name)
        return content

    def _write(self, name: str, content: bytes) -> None:
        with self._writing, suppress(OSError):
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self.folder / name, content)
            self._room_bytes -= _on_disk(len(content))
            if self._room_bytes < 0:
                self._trim()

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
