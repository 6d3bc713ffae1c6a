"""The plan of file operations. Nothing here touches a disk.

A plan runs phase by phase, and each phase is durable before the next begins. Within a phase no step's
target is another's source, so after a crash the whole phase can simply run again.
"""

import os
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import NamedTuple

from photoevents.filing.disk import ancestors
from photoevents.filing.marker import MARKER

REPLACED = f"{MARKER}/replaced"  # for earlier saves, whose names newer ones have taken
_STEM_BYTES = 200


class Phase(IntEnum):
    DISCARD = 1  # remove a file if a witness has the same bytes; else move it out of the way
    PARK = 2  # rename a folder out of another's way
    FOLDER = 3  # rename a folder
    FILE = 4  # move a file
    DRAIN = 5  # move whatever is left in a folder to another
    PRUNE = 6  # remove a folder if it is empty


class Step(NamedTuple):
    """Paths are relative to the library, except the witness, which lies outside it."""

    phase: int
    source: str
    target: str | None = None
    file: int | None = None
    witness: str | None = None


def set_aside(path: str, digest: bytes, *, under: str) -> Step:
    """The step that clears a file's name for other bytes, before anything else moves. Its own bytes are kept."""
    return Step(Phase.DISCARD, path, aside_path(os.path.basename(path), digest, under=under))


def aside_path(name: str, digest: bytes, *, under: str) -> str:
    """Where `set_aside` puts a file: `DSC_0001.NEF.xmp` becomes `DSC_0001.NEF.5d41402a.xmp`."""
    stem, extension = os.path.splitext(name)
    stem = os.fsencode(stem)[:_STEM_BYTES].decode(errors="ignore")
    return f"{under}/{stem}.{digest.hex()[:8]}{extension}"


def plan_renames(
    wishes: Mapping[str, str], *, is_occupied: Callable[[str], bool], fold: Callable[[str], str]
) -> list[Step]:
    """The steps for those folder renames that can be made: to a free path, or one that another vacates."""
    renames = dict(wishes)
    occupied = {source for source, target in renames.items() if is_occupied(target)}
    while True:
        vacated = set(map(fold, renames))
        blocked = [
            source
            for source, target in renames.items()
            if (source in occupied and fold(target) not in vacated)
            or any(fold(above) in vacated for above in ancestors(target) + ancestors(source))
        ]
        if not blocked:
            break
        for source in blocked:
            del renames[source]
    wanted = set(map(fold, renames.values()))
    parked = {source: f"{source} (moving)" for source in renames if fold(source) in wanted}
    return [Step(Phase.PARK, source, target) for source, target in parked.items()] + [
        Step(Phase.FOLDER, parked.get(source, source), target) for source, target in renames.items()
    ]
