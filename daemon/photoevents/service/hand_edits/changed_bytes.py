"""Judging a file that has other bytes than it had: whether it is the same shot, and whether edited or damaged."""

from photoevents.media.facts import Kind, TimeSource
from photoevents.service.catalog.damage import CHANGED
from photoevents.service.reading.jobs import Examined, Outcome
from photoevents.service.reading.signatures import same_time
from photoevents_store.files import File


def same_shot(file: File, now: Examined) -> bool:
    """Whether they hold the same picture, or the same camera is said to have taken both in the same second."""
    facts = now.facts
    if file.picture_digest and file.picture_digest == now.picture_digest:
        return True
    return facts.time_source == TimeSource.METADATA and (file.seconds, file.camera) == (facts.seconds, facts.camera)


def other_shot(file: File, now: Examined) -> bool:
    """Whether their metadata shows that they are two shots."""
    return now.facts.time_source == TimeSource.METADATA == file.time_source and not same_shot(file, now)


def damage_of(file: File, now: Examined, *, times_are_lost: bool) -> str | None:
    """What is wrong with a file that has other bytes than it had. None if it has been edited.

    A whole file with the same picture is an edit, whatever its time. Any other change under the old time is damage.
    Where the time says nothing, the old size stands in for it.
    """
    if now.outcome != Outcome.READ or now.reason:
        return now.reason or CHANGED
    if file.picture_digest and not now.picture_digest and now.size < file.size:
        return "it ends before its picture does"
    is_metadata_edit = file.picture_digest == now.picture_digest if file.picture_digest else _seems_edited(file, now)
    time_says_nothing = times_are_lost or bool(file.damage)
    is_untouched = same_time(file.mtime_ns, now.mtime_ns) or (time_says_nothing and now.size == file.size)
    return CHANGED if is_untouched and not is_metadata_edit else None


def _seems_edited(file: File, now: Examined) -> bool:
    """Where the picture's digest isn't known. A fault of the disk makes no file longer, nor shorter and yet whole."""
    if now.size == file.size:
        return file.kind in (Kind.IMAGE, Kind.RAW) and now.facts.camera == file.camera and other_shot(file, now)
    return now.size > file.size or file.kind == Kind.SIDECAR or now.picture_digest is not None
