"""Taking a file name apart into the part that its companions share and the part that tells them apart."""

import os
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from photoevents.media.extensions import AMBIGUOUS, KINDS, extension_of
from photoevents.media.facts import Kind

MAX_NAME_BYTES = 255
TAKEOUT_STEM_LENGTH = 46  # Takeout cuts a sidecar's name to this, before ".json"
_ROOM_FOR_ENDING = 72  # enough for ".RAW-02.ORIGINAL.dng.supplemental-metadata(10).json" and an edit's mark

# The patterns are compiled on first use, which keeps this module quick to import.
_EDITED = (
    "edited|edit|bearbeitet|modifié|modifie\u0301|editado|editada|modificato|bewerkt|edytowane|redigeret|"
    "redigert|redigerad|muokattu|upraveno|szerkesztett|editat|изменено|編集済み|수정됨|已修改|已編輯"
)
_EDIT_MARK = rf"[-_ ](?:{_EDITED})(?:-\d\d?)?|~\d\d?|-Enhanced(?:-NR|-SR|-RD)*"
_MARKS = rf"(?i)(\(\d+\))?({_EDIT_MARK})?(?:_HEVC)?(\(\d+\))?\Z"
_TAKEOUT_ENDING = r"(?i)(?:\.(s[a-z-]*|metadata|))?(\(\d+\))?\Z"
_PIXEL = r"(?i)PXL_\d{8}_\d{9}[^.]*"
_APPLE_VERSION = r"(?i)^(IMG_|[A-Z]{4})([EO])(?=\d{4}(?!\d))"
_GOPRO_ENCODING = r"(?i)^G[HLX](?=\d{6})"
_SERIAL_NUMBER = r"(?<!\d)\d{3,5}(?![\da-z])"


class Name(NamedTuple):
    """For `IMG_E0001.JPG(1).json`: the base ends after 0001, and the name describes an edited jpg."""

    base_length: int  # a clash suffix goes here
    shared: str  # the base as all companions spell it
    copy_number: str  # such as "(1)"
    is_edit: bool
    describes: str  # the extension that a sidecar's name includes, if any
    extension: str


@lru_cache(maxsize=4096)
def split_name(name: str) -> Name:
    extension = extension_of(name)
    stem = name[: name.rindex(".")] if extension else name
    copy_number = ""
    if extension == "json":
        stem, copy_number = _without_takeout_ending(stem)
    elif extension == "xml" and stem.upper().endswith("M01"):  # Sony's C0001M01.XML is for C0001.MP4
        stem = stem[:-3]
    describes = extension_of(stem)
    if describes in AMBIGUOUS or KINDS.get(describes, Kind.SIDECAR) is not Kind.SIDECAR:
        stem = stem[: stem.rindex(".")]
    else:
        describes = ""
    base, own_number, is_edit = _without_marks(stem)
    shared, is_version = _common_spelling(base)
    return Name(len(base), shared, own_number + copy_number, is_edit or is_version, describes, extension)


def _without_takeout_ending(stem: str) -> tuple[str, str]:
    """A long name loses any part of ".supplemental-metadata", and then of the photo's extension too."""
    match = re.search(_TAKEOUT_ENDING, stem)
    assert match
    ending, copy_number = (match[1] or "").lower(), match[2] or ""
    stem = stem.removesuffix(copy_number)
    if ending == "metadata" or "supplemental-metadata".startswith(ending):
        stem = stem[: match.start()]
    rest = extension_of(stem) if len(stem) >= TAKEOUT_STEM_LENGTH else ""
    if rest and rest not in KINDS and any(extension.startswith(rest) for extension in KINDS):
        stem = stem[: stem.rindex(".")]
    return stem, copy_number


def _without_marks(stem: str) -> tuple[str, str, bool]:
    """The base, its copy number, and whether it is marked as an edit."""
    if stem[-4:].isdigit() and "." not in stem:  # as nearly all names from cameras are
        return stem, "", False
    marks = re.search(_MARKS, stem)
    assert marks
    base = stem[: marks.start()] or stem
    if pixel := re.search(_PIXEL, base):
        base = base[: pixel.end()]
    return base, (marks[1] or "") + (marks[3] or ""), bool(marks[2])


def _common_spelling(base: str) -> tuple[str, bool]:
    """Also whether it is Apple's name for an edited version."""
    version = None if base[4:5].isdigit() else re.match(_APPLE_VERSION, base)
    if version:
        base = version[1] + base[version.end() :]
    elif base.startswith(("G", "g")):
        base = re.sub(_GOPRO_ENCODING, "GX", base)
    return unicodedata.normalize("NFC", base).casefold(), version is not None and version[2] in "Ee"


def companion_key(name: str) -> str:
    """Equal for all names that may be companions. `pairing` decides whether they are."""
    parts = split_name(name)
    shared = parts.shared
    # Long names are cut as Takeout cuts them, unless that would put a whole numbered series under one key.
    if len(shared) > TAKEOUT_STEM_LENGTH and not any(
        number.end() > TAKEOUT_STEM_LENGTH + 1 for number in re.finditer(_SERIAL_NUMBER, shared)
    ):
        shared = shared[:TAKEOUT_STEM_LENGTH]
    return shared + parts.copy_number


def with_suffix(name: str, suffix: str) -> str:
    """The name with `suffix` after its base, so that companions given the same suffix still match."""
    base_length = split_name(name).base_length
    base, ending = name[:base_length], name[base_length:]
    # Every companion's base is shortened alike, whatever its own ending takes.
    room = MAX_NAME_BYTES - len(os.fsencode(suffix))
    ending = _shortened(ending[::-1], room - 4)[::-1]
    return _shortened(base, room - max(_ROOM_FOR_ENDING, len(os.fsencode(ending)))) + suffix + ending


def _shortened(text: str, max_bytes: int) -> str:
    while text and len(os.fsencode(text)) > max_bytes:
        text = text[:-1]
    return text
