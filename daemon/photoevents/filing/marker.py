"""The marker folder, which tells a library from the empty mount point of a missing disk."""

import os
import re
from contextlib import suppress

from photoevents.errors import Paused

MARKER = ".photoevents"
ID = f"{MARKER}/id"
RECORD = f"{MARKER}/record.jsonl"
INCOMING = f"{MARKER}/incoming"  # copies wait here, hidden, until they are durable and planned for
DAMAGED = f"{MARKER}/damaged"  # where a repair puts the bytes that it replaces
UNDONE = "Undone"  # where `undo` puts the files that have no other copy


def read_id(root: str) -> str | None:
    """The library's id, or None where there is no marker."""
    path = os.path.join(root, ID)
    try:
        with open(path, "rb") as file:
            text = file.read(100).strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Paused(f"Cannot read {path}: {error.strerror}.") from None
    if not re.fullmatch(rb"[0-9a-f]{32}", text):
        raise Paused(f"{path} is damaged. Restore it from a backup, or put 32 new hexadecimal digits in it.")
    return text.decode()


def covers(library_id: str, folder: str) -> bool:
    """Whether the folder lies in the library or in a clone of it. A mount that caches can make those look alike."""
    while True:
        with suppress(Paused):
            if read_id(folder) == library_id:
                return True
        folder, name = os.path.split(folder)
        if not name:
            return False


def missing(root: str) -> Paused:
    return Paused(f"The library {root} isn't there: its {MARKER} folder is missing. Is its disk mounted?")
