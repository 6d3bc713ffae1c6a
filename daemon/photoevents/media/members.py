"""The files that make up one photo: which is the best original, and which file each sidecar is for."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from photoevents.media.agreement import cameras_differ, same_moment
from photoevents.media.facts import Facts, Genre, Kind
from photoevents.media.filenames import Name, as_takeout_cuts, companion_key, split_name

_TIERS = {Kind.IMAGE: 0, Kind.RAW: 0, Kind.VIDEO: 1, Kind.SOUND: 2, Kind.SIDECAR: 3, Kind.OTHER: 4}
_FOR_VIDEOS = ("thm", "lrv", "lrf", "srt", "xml", "rmd")
_CAMERAS_OWN = ("heic", "heif", "hif")  # a JPEG of the same size was converted from it, though it has more bytes
# What ties a sidecar to a file. Each weighs more than all the lesser ones together.
_SAME_TIME, _SAME_FOLDER, _RAW_BESIDE, _SAME_VERSION, _NAMED = 1, 2, 4, 8, 16


class Member(Struct, frozen=True, gc=False):
    """One file of a photo."""

    name: str
    facts: Facts  # the file's own
    origin: int  # equal for files that came from the same folder
    size: int = 0  # in bytes
    told: Facts | None = None  # what its own sidecar says; see `with_sidecars`
    is_copy: bool = False  # its look shows it to be a smaller or recompressed copy of another

    @property
    def is_sidecar(self) -> bool:
        return self.facts.kind is Kind.SIDECAR

    @property
    def is_marked_edit(self) -> bool:
        """Whether its name calls it a version of another file."""
        name = split_name(self.name)
        return bool(name.edit_mark) or name.cut_edit_of is not None


class Rank(NamedTuple):
    """How far a file is from being the best original. The first field that differs decides."""

    tier: int  # stills, then videos, sound and sidecars
    is_copy: bool
    is_derived: bool  # by its name: an edit, a proxy or a chat download
    lacks_camera: bool = False
    is_edited: bool = False
    kind: Kind = Kind.SIDECAR  # a JPEG before its raw file
    fewer_pixels: float = 0
    is_lesser_format: bool = False
    fewer_bytes: int = 0
    name: str = ""


def rank(member: Member) -> Rank:
    """A sort key whose minimum is the best original, which leads the photo."""
    facts, extension = member.facts, split_name(member.name).extension
    is_derived = member.is_marked_edit or facts.genre is Genre.CHAT
    if member.is_sidecar:
        return Rank(_TIERS[facts.kind], False, is_derived, is_lesser_format=extension == "json", name=member.name)
    # A copy mustn't win only because the original's size isn't known.
    pixels = facts.width * facts.height if facts.width and facts.height else math.inf
    return Rank(
        tier=_TIERS[facts.kind],
        is_copy=member.is_copy,
        is_derived=is_derived,
        lacks_camera=facts.camera is None,
        is_edited=facts.edited,
        kind=facts.kind,
        fewer_pixels=-pixels,
        is_lesser_format=extension not in _CAMERAS_OWN,
        fewer_bytes=-member.size,
        name=member.name,
    )


def same_base(one: Name, other: Name) -> bool:
    """Long names share a key by their beginning, but only Takeout's sidecars are really cut short."""
    if one.copy_number != other.copy_number:
        return False
    is_cut = one.may_be_cut or other.may_be_cut
    return one.shared == other.shared or (is_cut and as_takeout_cuts(one.shared) == as_takeout_cuts(other.shared))


def sidecar_tie(sidecar: Member, file: Member) -> int:
    """0 if the sidecar can't be for the file, else a score that is higher for a better match.

    A raw file beside it outweighs a matching time: a corrected date matches the export, and not the raw file.
    """
    name, file_name = split_name(sidecar.name), split_name(file.name)
    is_for_duplicate = name.extension == "xmp" and name.duplicate_of == file_name.shared
    if not same_base(name, file_name) and not (is_for_duplicate and name.copy_number == file_name.copy_number):
        return 0
    is_beside = sidecar.origin == file.origin
    is_same_time = same_moment(sidecar.facts, file.facts)
    score = _SAME_FOLDER * is_beside + _SAME_TIME * bool(is_same_time and not cameras_differ(sidecar.facts, file.facts))
    is_named = names_file(sidecar, file)
    # One that names another file, and was taken at another time, waits for that file.
    names_another = (name.describes or name.extension in _FOR_VIDEOS) and not is_named
    if not score or (names_another and is_same_time is False):
        return 0
    score += _RAW_BESIDE * (is_beside and file.facts.kind is Kind.RAW and name.extension != "json")
    return score + _SAME_VERSION * is_for_version(sidecar, file) + _NAMED * is_named


def names_file(sidecar: Member, file: Member) -> bool:
    """Whether the sidecar's name holds the file's extension, or is of a sort made for its kind."""
    name = split_name(sidecar.name)
    if name.describes:
        return name.describes == split_name(file.name).extension
    return name.extension in _FOR_VIDEOS and file.facts.kind is Kind.VIDEO


def is_for_version(sidecar: Member, file: Member) -> bool:
    """Whether both names carry the same marks. `a_01.jpg.xmp` and `a-edited.xmp` aren't for `a.jpg` itself."""
    name, file_name = split_name(sidecar.name), split_name(file.name)
    return same_base(name, file_name) and name.edit_mark == file_name.edit_mark


def described_file(sidecar: Member, files: Sequence[Member]) -> Member | None:
    """The one among these photos and videos that the sidecar is for, if any."""
    ties = [(-tie, rank(file), index) for index, file in enumerate(files) if (tie := sidecar_tie(sidecar, file))]
    return files[min(ties)[2]] if ties else None


def with_sidecars(members: Sequence[Member]) -> list[Member]:
    """The same files, each knowing the time that its own sidecar among them gives.

    That lets a raw file whose date was corrected pair with an export that carries the corrected date.
    """
    result = list(members)
    sidecars = [member for member in members if member.is_sidecar and member.facts.seconds is not None]
    if not sidecars:
        return result
    indexes_by_key: dict[str, list[int]] = {}
    for index, member in enumerate(members):
        if not member.is_sidecar:
            indexes_by_key.setdefault(companion_key(member.name), []).append(index)
    for sidecar in sorted(sidecars, key=rank, reverse=True):
        indexes = indexes_by_key.get(companion_key(sidecar.name), [])
        file = described_file(sidecar, [members[index] for index in indexes])
        for index in indexes:
            if members[index] is file and is_for_version(sidecar, file):
                result[index] = replace(file, told=sidecar.facts)
    return result
