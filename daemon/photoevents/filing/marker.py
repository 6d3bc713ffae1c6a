"""The marker folder, which tells a library from the empty mount point of a missing disk."""

import os
import re
from contextlib import suppress
lazy from glob import escape, glob

from photoevents.errors import Paused

MARKER = ".photoevents"
ID = f"{MARKER}/id"
RECORD = f"{MARKER}/record.jsonl"
INCOMING = f"{MARKER}/incoming"  # copies wait here, hidden, until they are durable and planned for
DAMAGED = f"{MARKER}/damaged"  # where a repair puts the bytes that it replaces
LOCK = f"{MARKER}/lock"
SECOND_DISK = ".photoevents-disk"  # lies in a folder that is on another disk, and holds the library's id
UNDONE = "Undone"  # where `undo` puts the files that have no other copy

# Release 0.1.0 would pass over a format 2 record without a word. It reads only this much of the id's file.
_INDENT = 100


def id_text(library_id: str) -> bytes:
    """What the id's file holds. Release 0.1.0 finds no id in it, and so leaves the library alone."""
    return f"{' ' * _INDENT}{library_id}\n".encode()


def read_id(root: str, name: str = ID) -> str | None:
    """The library's id, or None where there is no marker."""
    path = os.path.join(root, name)
    try:
        with open(path, "rb") as file:
            text = file.read(2 * _INDENT).strip()
    except FileNotFoundError, NotADirectoryError:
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
            if library_id in (read_id(folder), read_id(folder, SECOND_DISK)):
                return True
        folder, name = os.path.split(folder)
        if not name:
            return False


def is_second_disk(folder: str, root: str) -> bool:
    """Whether a link or a mount in the top two levels of the library leads to this folder."""
    if not os.path.exists(os.path.join(folder, SECOND_DISK)):
        return False
    marks = (mark for depth in ("*", "*/*") for mark in glob(f"{escape(root)}/{depth}/{SECOND_DISK}"))
    return any(os.path.samefile(mark, os.path.join(folder, SECOND_DISK)) for mark in marks)


def missing(root: str) -> Paused:
    return Paused(f"The library {root} isn't there: its {MARKER} folder is missing. Is its disk mounted?")


def away(folder: str) -> Paused:
    return Paused(
        f"The disk that holds {folder} isn't there. Connect it. "
        "If it is gone for good, remove that link or empty folder."
    )
