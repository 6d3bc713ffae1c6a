"""What becomes of a file that arrives, going by what the library holds or once held of its bytes."""

from collections.abc import Container, Iterable
from enum import StrEnum

from photoevents_store.files import File, State


class Fate(StrEnum):
    NEW = "filed"
    DUPLICATE = "duplicate"
    EDITED = "edited"  # the library has it, but the user has since changed that copy or saved a newer one
    DELETED = "deleted"
    ORPHAN = "orphan"


def fate_of(digest: bytes, known: Iterable[File], retake: Container[int]) -> tuple[Fate, File | None]:
    """What becomes of content, given the files that have or had it, and the states to take again."""
    standing = [file for file in known if file.state != State.LOST and file.state not in retake]
    # An edit that has since been damaged no longer stands for its original.
    standing = [
        file for file in standing if not (file.damage and file.state == State.PRESENT and file.digest != digest)
    ]
    if not standing:
        return Fate.NEW, None
    if len(standing) > 1:
        standing.sort(key=lambda file: (file.state, file.digest != digest, file.photo is None))
    file = standing[0]
    if file.state == State.REPLACED:
        return Fate.EDITED, file
    if file.state != State.PRESENT:
        return Fate.DELETED, file
    return Fate.DUPLICATE if file.digest == digest else Fate.EDITED, file
