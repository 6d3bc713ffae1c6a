"""Whether what we leave on a card may hold someone's pictures or sound, and so keeps the card from being safe.

In doubt, it may. Only housekeeping, empty files, plain text and databases are known not to.
"""

import os
import re
from collections.abc import Iterator

from photoevents.media.byte_reader import open_regular
from photoevents.media.extensions import AMBIGUOUS, KINDS, SOUND, extension_of
from photoevents.media.facts import Kind
from photoevents.media.housekeeping import Standing, standing_of

HEAD_BYTES = 4096

# Formats that hold pictures though they begin as text, and archives, which are named for what they may hold.
_HOLDERS = frozenset({"pdf", "svg", "eps", "ps", "ai", "ppm", "pgm", "pbm", "pnm", "xpm", "fits", "hdr"}) | {
    *("eml", "mbox", "mht", "mhtml", "rtf", "zip", "7z", "rar", "tar", "tgz", "gz")
}
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_DATABASE = b"SQLite format 3\0"  # the index that drones and action cameras keep of their clips


def head_may_hold_media(name: str, head: bytes) -> bool:
    """Judge a file that we don't file by its name and its first `HEAD_BYTES`."""
    if not head:
        return False
    extension = extension_of(name)
    is_named_as_media = KINDS.get(extension, Kind.SIDECAR) is not Kind.SIDECAR or extension in SOUND
    if is_named_as_media or extension in _HOLDERS or head.startswith(b"%PDF"):
        return True
    if head.startswith(_UTF16_MARKS) and extension not in AMBIGUOUS:
        head = head.decode("utf-16", "replace").encode()
    return not head.startswith(_DATABASE) and bool(_CONTROL_BYTES.search(head))


def may_hold_media(path: str) -> bool:
    """Judge a file that we don't file. One that can't be read may hold anything."""
    try:
        with open_regular(path) as file:
            return head_may_hold_media(os.path.basename(path), file.read(HEAD_BYTES))
    except OSError:
        return True


def media_below(folder: str) -> Iterator[str]:
    """The files below a hidden or recovered folder that may hold pictures or sound, and its unreadable folders.

    Every ext4 disk has a `lost+found` that only root can read, so that one says nothing. Links aren't followed.
    """
    waiting = [folder]
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(folder) as listing:
                entries = list(listing)
        except OSError:
            if os.path.basename(folder) != "lost+found":
                yield folder
            continue
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False)
            if standing_of(folder, entry.name, is_folder=is_folder) is Standing.HOUSEKEEPING:
                continue
            if is_folder:
                waiting.append(entry.path)
            elif entry.is_file(follow_symlinks=False) and may_hold_media(entry.path):
                yield entry.path
