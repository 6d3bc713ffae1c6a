"""The checksum by which the library knows a file: the first 16 bytes of its BLAKE3."""

import io
import threading
from collections.abc import Iterator

from blake3 import blake3

from photoevents.filing.disk import CHUNK_BYTES

DIGEST_BYTES = 16

type Readable = io.RawIOBase | io.BufferedIOBase


class _Scratch(threading.local):
    """Each thread's buffer. Fresh memory for each chunk would cost more than reading it."""

    def __init__(self) -> None:
        self.buffer = memoryview(bytearray(CHUNK_BYTES))


_scratch = _Scratch()


def chunks_of(file: Readable) -> Iterator[memoryview]:
    """All of a file. Each chunk is overwritten by the next that this thread reads, of any file."""
    buffer = _scratch.buffer
    file.seek(0)
    while size := file.readinto(buffer):
        yield buffer[:size]


def digest_of(file: Readable) -> bytes:
    """It reads the file from its start."""
    hasher = blake3()
    for chunk in chunks_of(file):
        hasher.update(chunk)
    return hasher.digest(DIGEST_BYTES)
