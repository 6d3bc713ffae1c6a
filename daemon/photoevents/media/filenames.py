"""Taking a file name apart into the part that its companions share and the part that tells them apart."""

import os
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from photoevents.media.extensions import AMBIGUOUS, KINDS, extension_of
from photoevents.media.facts import Kind

KEY_VERSION = 2  # raise it when `companion_key` changes, so that libraries renew the keys that they store
MAX_NAME_BYTES = 255
_ROOM_FOR_ENDING = 72  # enough for ".RAW-02.ORIGINAL.dng.supplemental-metadata(10).json" and an edit's mark
# Takeout cuts every name to 51 UTF-16 units, extension included. That leaves a JSON file's stem 46.
_TAKEOUT_NAME_LENGTH, _TAKEOUT_STEM_LENGTH = 51, 46

# A name with no mark of any kind, as nearly all are: DSC_0412.NEF, P1010001.JPG, IMG_20230514_174209.jpg.
_CAMERAS_NAME = re.compile(
    r"(?ai)((?:[a-z]{3}[_f]|_[a-z]{2}[_a-z]|dsc[nf0-9]|p|(?=\d))(?:\d{8}_)?\d{4,9})\.(?!json|r3d)([a-z0-9]{3,4})"
)

# What Google Photos and editors append to the name of an edit, in the user's language.
_EDITED = (
    "edited|edit|bearbeitet|modifié|modifie\u0301|editado|editada|ha editado|editat|modificato|modificata|bewerkt|"
    "edytowane|redigeret|redigert|redigerad|redigerat|muokattu|upraveno|upravené|szerkesztett|uređeno|urejeno|"
    "düzenlendi|düzenlenmiş|diedit|đã chỉnh sửa|επεξεργασμένο|изменено|измененный|змінено|відредаговано|"
    "редактирано|ערוך|معدّل|แก้ไข|編集済み|수정됨|편집됨|已修改|已编辑|已編輯"
)
# The patterns are compiled on first use, which keeps this module quick to import.
_EDIT_MARK = (
    rf"[-_ ](?:{_EDITED})(?:-\d\d?)?|~\d\d?|-Enhanced(?:-NR|-SR|-RD)*|"
    r"_v\d\d?|(?-i:-(?:EFFECTS|SMILE|MIX|COLOR_POP|PORTRAIT))"  # digiKam's versions; Google Photos' creations
)
_MARKS = rf"(?i)(\(\d+\))?((?:{_EDIT_MARK}){{0,4}})(?:_HEVC)?(\(\d+\))?\Z"
_TAKEOUT_ENDING = r"(?:\.([^.]*?))?(\(\d+\))?\Z"
_PIXEL = r"(?i)PXL_\d{8}_\d{9}[^.]*"
_APPLE_VERSION = r"(?i)^(IMG_|[A-Z]{4})([EO])(?=\d{4}(?!\d))"
_GOPRO_ENCODING = r"(?i)^G[HLX](?=\d{6})"
_INSTA360 = r"(?i)(?:PRO_)?(VID|LRV)(_\d{8}_\d{6}_)[01]\d(_\d{3})"  # the pair of digits is the lens
_SONY_PART = r"(?i)(?:M01(?=\.xml)|C\d{4}.*S03(?=\.mp4))\.\w+\Z"  # a clip's description, and its proxy
_RED_PART = r"_\d{3}\Z"  # a long take is written as several files
_DUPLICATE_NUMBER = r"(?<![-_.]\d\d)_\d\d\Z"  # after another such number, it is part of a date or a series
_SERIAL_NUMBER = r"(?<!\d)(?:\d{3,5}|(?<!\d{4}[-_ t])0\d{5,7})(?![\da-z])"  # but no time of day after a date


class Name(NamedTuple):
    """For `IMG_E0001.JPG(1).json`: the base ends after 0001, and the name describes an edited jpg."""

    base_length: int  # a clash suffix goes here
    shared: str  # the base as all companions spell it
    copy_number: str  # such as "(1)"
    edit_mark: str  # what shows an edit or a proxy, such as "-edited"
    describes: str  # the extension that a sidecar's name includes, if any
    extension: str
    # The `shared` of a file that this one may be a version of. Its name alone can't prove that.
    duplicate_of: str | None = None  # darktable numbers its duplicates: DSC_0007_01
    cut_edit_of: str | None = None  # Takeout left only "-edi" of the mark, or nothing but a "(1)"

    @property
    def may_be_cut(self) -> bool:
        """Whether it may be a JSON file's name that Takeout has cut short, and so be for any file of its key."""
        return self.extension == "json" and not self.describes


@lru_cache(maxsize=4096)
def split_name(name: str) -> Name:
    """The parts of any name."""
    if plain := _CAMERAS_NAME.fullmatch(name):
        return Name(plain.end(1), plain[1].lower(), "", "", "", plain[2].lower())
    extension = extension_of(name)
    stem = name[: name.rindex(".")] if extension else name
    copy_number = part_mark = ""
    if extension == "json":
        stem, copy_number = _without_takeout_ending(stem)
    elif extension in ("xml", "mp4") and re.search(_SONY_PART, name):
        stem, part_mark = stem[:-3], stem[-3:] if extension == "mp4" else ""
    elif extension == "r3d":
        stem = re.sub(_RED_PART, "", stem)
    describes = extension_of(stem)
    if _is_media(describes):
        stem = stem[: stem.rindex(".")]
    else:
        describes = ""
    base, own_number, edit_mark = _without_marks(stem)
    shared, version_mark = _common_spelling(base)
    is_short = _units(shared) < _TAKEOUT_STEM_LENGTH
    return Name(
        base_length=len(base),
        shared=shared,
        copy_number=own_number + copy_number,
        edit_mark=(version_mark + part_mark + edit_mark).casefold(),
        describes=describes,
        extension=extension,
        duplicate_of=shared[:-3] if is_short and _without_duplicate_number(shared) != shared else None,
        cut_edit_of=None if is_short else _before_cut_mark(shared, own_number, extension),
    )


def _is_media(extension: str) -> bool:
    return extension in AMBIGUOUS or KINDS.get(extension, Kind.SIDECAR) is not Kind.SIDECAR


def _without_takeout_ending(stem: str) -> tuple[str, str]:
    """A long name loses any part of ".supplemental-metadata", and then of the photo's extension too.

    After the photo's extension, any word is taken for that ending, so its language doesn't matter.
    """
    match = re.search(_TAKEOUT_ENDING, stem)
    assert match
    ending, copy_number, before = (match[1] or "").lower(), match[2] or "", stem[: match.start()]
    follows_extension = _is_media(extension_of(before)) and not any(known.startswith(ending) for known in KINDS)
    is_ending = ending == "metadata" or "supplemental-metadata".startswith(ending) or follows_extension
    stem = before if is_ending else stem.removesuffix(copy_number)
    rest = extension_of(stem) if _units(stem) >= _TAKEOUT_STEM_LENGTH else ""
    if rest and rest not in KINDS and any(extension.startswith(rest) for extension in KINDS):
        stem = stem[: stem.rindex(".")]
    return stem, copy_number


def _without_marks(stem: str) -> tuple[str, str, str]:
    """The base, its copy number, and its mark as an edit."""
    if stem[-4:].isdigit() and "." not in stem:  # as nearly all names from cameras are
        return stem, "", ""
    marks = re.search(_MARKS, stem)
    assert marks
    base = stem[: marks.start()] or stem
    if pixel := re.search(_PIXEL, base):
        base = base[: pixel.end()]
    return base, (marks[1] or "") + (marks[3] or ""), marks[2]


def _common_spelling(base: str) -> tuple[str, str]:
    """Also the mark of a version that a camera spells within the base: Apple's edits, Insta360's proxies."""
    mark = ""
    if not base[4:5].isdigit() and (version := re.match(_APPLE_VERSION, base)):
        base, mark = version[1] + base[version.end() :], version[2].strip("Oo")
    elif base.startswith(("G", "g")):
        base = re.sub(_GOPRO_ENCODING, "GX", base)
    elif len(base) > 20 and (clip := re.match(_INSTA360, base)):
        base, mark = f"VID{clip[2]}00{clip[3]}{base[clip.end() :]}", clip[1].upper().replace("VID", "")
    return unicodedata.normalize("NFC", base).casefold(), mark


def _before_cut_mark(shared: str, copy_number: str, extension: str) -> str | None:
    """For a name of the length that Takeout cuts to: the base of the original, if this is its edit."""
    if not _TAKEOUT_NAME_LENGTH - 1 <= _units(f"{shared}.{extension}") <= _TAKEOUT_NAME_LENGTH + 1:
        return None
    if copy_number == "(1)":
        return shared
    base = _without_cut_marks(shared)
    return base if base != shared else None


def _without_cut_marks(base: str) -> str:
    before, dash, rest = base.rpartition("-")
    is_mark = dash and any(word.startswith(rest) for word in (*_EDITED.split("|"), "effects"))
    return _without_cut_marks(before) if is_mark and before else base


def _units(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def as_takeout_cuts(shared: str) -> str:
    """As much of a base as the name of its JSON file holds."""
    shared = shared[:_TAKEOUT_STEM_LENGTH]
    while _units(shared) > _TAKEOUT_STEM_LENGTH:
        shared = shared[:-1]
    return shared


def companion_key(name: str) -> str:
    """Equal for all names that may be companions. `pairing` decides whether they are."""
    if plain := _CAMERAS_NAME.fullmatch(name):
        return plain[1].lower()
    parts = split_name(name)
    shared = parts.shared
    if _units(shared) < _TAKEOUT_STEM_LENGTH:
        return _without_duplicate_number(shared) + parts.copy_number
    # Long names are cut as Takeout cuts them, unless that would put a whole numbered series under one key.
    if not any(number.end() > _TAKEOUT_STEM_LENGTH + 1 for number in re.finditer(_SERIAL_NUMBER, shared)):
        shared = _without_duplicate_number(_without_cut_marks(as_takeout_cuts(shared)))
    is_twin = parts.copy_number == "(1)" and shared == as_takeout_cuts(parts.shared)
    return shared if is_twin else shared + parts.copy_number


def _without_duplicate_number(shared: str) -> str:
    return re.sub(_DUPLICATE_NUMBER, "", shared) if shared[-3:-2] == "_" else shared


def with_suffix(name: str, suffix: str, *, lead: str | None = None) -> str:
    """The name with `suffix` after its base, so that companions given the same suffix still match.

    `lead` is the name of the photo's lead file. It shows whether an ending such as `_01` is part of the base.
    """
    parts = split_name(name)
    base_length = parts.base_length
    if lead is not None and (original := split_name(lead).shared) in (parts.duplicate_of, parts.cut_edit_of):
        base_length -= len(parts.shared) - len(original)
    base, ending = name[:base_length], name[base_length:]
    # Every companion's base is shortened alike, whatever its own ending takes.
    room = MAX_NAME_BYTES - len(os.fsencode(suffix))
    ending = _shortened(ending[::-1], room - 4)[::-1]
    return _shortened(base, room - max(_ROOM_FOR_ENDING, len(os.fsencode(ending)))) + suffix + ending


def _shortened(text: str, max_bytes: int) -> str:
    while text and len(os.fsencode(text)) > max_bytes:
        text = text[:-1]
    return text
