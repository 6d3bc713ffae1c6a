"""Why a source's file stays behind, and what to do about it, in the words that the user sees."""

import shlex

NO_PICTURES = "it holds no pictures or sound"
UNKNOWN = "it is no photo, video or sound that we know, but may hold some. Copy it yourself if you want it"
LINK = "it is a link, pipe or device, which is never followed"
IGNORED = "the setting `ignore` leaves it out"
ORPHAN = "it is a sidecar, and its photo isn't here"
ORPHAN_FOOTAGE = "it is the small copy of a video that isn't here"
DELETED = "you deleted it from the library"
UNDONE = "you undid its import"
EDITED = "you have edited the library's copy of it"
REPLACED = "a newer save of it has taken its place in the library"
COPY_DAMAGED = "the library's copy of it is damaged; keep this file, and import it again"
COPY_MISSING = "the library's copy of it is gone or can't be read; keep this file, and run `photoevents verify`"
COPY_AWAY = "the library's copy of it lies on a disk that isn't connected"
DISK_AWAY = "it belongs on a disk that isn't connected"
CHANGED = "it has changed since it was copied"

ZIP_STAYS = "A zip is never removed. Delete it yourself once you are satisfied."
RETOUCHED = (
    "Some pictures had changed since they were filed, and their newer saves have taken their places. The earlier "
    "pictures are kept in .photoevents/replaced in the library."
)
SYNC_FOLDER = (
    "Files in a sync tool's folder were copied, not moved, because a deletion there reaches your other "
    'devices. Only `mode = "move"` in that [[inbox]] setting moves them.'
)


def hidden(path: str, *, is_folder: bool) -> str:
    """For a hidden, temporary or recovered file that may hold pictures, or for one below such a folder."""
    where = "lies in a hidden or recovered folder" if is_folder else "is hidden or temporary"
    return f"it {where}, and may hold pictures or sound. {_import_command(path)} takes it in"


def unopened_zip(path: str) -> str:
    """For a zip inside a source, which is only read on request."""
    return f"it is a zip, and may hold pictures or sound. {_import_command(path)} takes it in"


def _import_command(path: str) -> str:
    return f"`photoevents import {shlex.quote(path)}`"
