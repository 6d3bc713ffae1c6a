"""The folders of a Google Takeout, in any language: which are parts of one tree, and which are albums."""

import json
import re
from collections.abc import Sequence

from photoevents.text import one_line

TOP = "Takeout"

# A part as it is downloaded or unpacked: "takeout-20240601T101500Z-001.zip", "takeout-002" or "Takeout 2".
_PART = re.compile(r"takeout([-_ ]*\(?\d[-_ \dtz()]*)?(\.zip)?", re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)(1[89]|20)\d\d(?!\d)")
_TRASH = frozenset(
    {
        *("trash", "bin", "papierkorb", "corbeille", "papelera", "cestino", "lixeira", "lixo", "prullenbak", "kosz"),
        *("papperskorg", "papperskorgen", "papirkurv", "roskakori", "koš", "kôš", "kuka", "çöp kutusu", "paperera"),
        *("корзина", "кошик", "ゴミ箱", "휴지통", "回收站", "垃圾桶"),
    }
)


def as_one_tree(folders: Sequence[str]) -> tuple[str, ...]:
    """A folder's path, spelled the same whichever part of a Takeout it lies in. Any other path is unchanged."""
    merged: list[str] = []
    for name in folders:
        if not is_part(name):
            merged.append(name)
            continue
        if merged and (merged[-1] == TOP or merged[-1].lower().endswith(".zip")):
            merged.pop()
        merged.append(TOP)
    return tuple(merged)


def is_part(name: str) -> bool:
    """Whether a zip or a folder is named as the parts of a Takeout are."""
    return bool(_PART.fullmatch(name))


def is_photos_folder(name: str) -> bool:
    """Whether a folder may be the one that holds the albums: `Google Photos`, `Google Fotos` or `Google フォト`."""
    words = name.lower().split()
    return len(words) == 2 and "google" in words


def album_title(content: bytes) -> str | None:
    """The title in an album's JSON, whose own name is translated. It is empty for an untitled album.

    None for any other JSON, such as a photo's.
    """
    try:
        document = json.loads(content)
        album = document.get("albumData", document)  # exports until 2020 wrap it
        title = album["title"]
    except ValueError, RecursionError, AttributeError, LookupError, TypeError:
        return None
    is_photos = "photoTakenTime" in album or "imageViews" in album
    return one_line(title) if isinstance(title, str) and not is_photos else None


def is_year_folder(name: str) -> bool:
    """Of a folder without an album's JSON: whether it is `Photos from 2018` in some language."""
    return bool(_YEAR.search(name))


def is_trash(name: str) -> bool:
    """Of a folder without an album's JSON: whether it holds what was deleted."""
    return name.lower() in _TRASH
