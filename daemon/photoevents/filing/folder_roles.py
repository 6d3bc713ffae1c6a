"""What a folder that somebody made by hand is for, as far as its name tells."""

import os
import re
from enum import Enum, auto

from photoevents.filing.disk import ancestors
from photoevents.filing.names import Fit
from photoevents.text import one_line

_DAY = r"(?:19|20)\d\d([-_. ]?)(?:0\d|1[0-2])\1[0-3]\d"
_DATED = re.compile(rf"{_DAY}(?: to (?:\d{{4}}-)?\d\d-\d\d)?(?!\d)[ _.,-]*(?P<name>.*?)(?: ?\(\d+\))?")
_MONTH = (
    r"(jan(uary?)?|feb(ruary?)?|mar(ch)?|märz|apr(il)?|ma[iy]|jun[ei]?|jul[iy]?|aug(ust)?"
    r"|sep(t|tember)?|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?)"
)
_CALENDAR = re.compile(rf"(\d|{_MONTH}|[-_. ()])*|camera( roll| uploads)?|(.* )?snapshots|unsorted|photos|pictures")
_PART = re.compile(
    r"(raw|jpe?g|dng|nef|cr[23]|arw|heic|tiff?|video|movie|edit|export|original|select|reject|sidecar)s?"
    r"|edited|best|(day|tag|jour|d[ií]a|giorno|dag)[ _-]?\d+|dcim|\d{3}[a-z_]\w{4}"
)
_COLLECTION = re.compile(r"(my )?(portfolio|favou?rites|best of|wallpapers?|(to )?prints?|misc|archive)( \d{4})?")


class Role(Enum):
    CALENDAR = auto()  # the library's top, a year, a month, or a heap that a camera fills
    PART = auto()  # a division of the folder above it, such as RAW
    COLLECTION = auto()  # photos picked from any time
    NAMED = auto()  # it may be an event


def role_of(folder: str) -> Role:
    leaf = _leaf(folder).lower()
    if _DATED.fullmatch(leaf):
        return Role.NAMED
    patterns = {Role.CALENDAR: _CALENDAR, Role.PART: _PART, Role.COLLECTION: _COLLECTION}
    return next((role for role, pattern in patterns.items() if pattern.fullmatch(leaf)), Role.NAMED)


def is_named_by_person(folder: str) -> bool:
    """Whether a person typed the folder's name, even one like `Favourites` or `iPhone backup` that names no event."""
    role = role_of(folder)
    return role is Role.COLLECTION or (role is Role.NAMED and read_name(folder).name is not None)


def whole_of(folder: str) -> str:
    """The folder itself, or the one that it is a part of: `Wedding` for `Wedding/RAW`."""
    return next(path for path in (folder, *ancestors(folder)) if role_of(path) is not Role.PART)


def read_name(folder: str) -> Fit:
    """An event's name is what follows the dates in its folder's name."""
    dated = _DATED.fullmatch(_leaf(folder))
    return Fit(dated["name"] or None, True) if dated else Fit(_leaf(folder) or None, False)


def _leaf(folder: str) -> str:
    return one_line(os.path.basename(folder))
