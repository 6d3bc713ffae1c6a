"""Reading one photo: its record, its place in its event, and the files that can show it."""

import os

from photoevents.errors import NotFound
from photoevents.service.replies import Reply, in_order, is_version, photo_replies
from photoevents.service.requests import ShowFile, ShowPhoto
from photoevents.service.views.state import View
from photoevents_store.photos import Photo


def photo(view: View, request: ShowPhoto) -> Reply:
    """`index` is the `after` at which its event lists it."""
    row = _photo(view, request.id)
    return photo_replies(view.store, view.location.root, [row])[0] | {"index": view.store.photos.index_of(row)}


def files(view: View, request: ShowFile) -> Reply:
    """The photo's files that can be shown, its lead file first; or only the `version` that is asked for."""
    row = _photo(view, request.id)
    present = view.store.files.present_by_photo([row.id])[row.id]
    # A .THM sidecar is the camera's own thumbnail of a video.
    shown = [file for file in in_order(row, present) if is_version(row, file) or file.name.lower().endswith(".thm")]
    folders = view.store.folders.paths(file.folder for file in shown)
    return {
        "files": [
            {
                "path": os.path.join(view.location.root, folders[file.folder], file.name),
                "size": file.size,
                "checksum": file.digest.hex(),
                "seconds": file.duration_seconds,
            }
            for file in shown
            if request.version in ("", file.digest.hex())
        ]
    }


def _photo(view: View, photo: int) -> Photo:
    for row in view.store.photos.get([photo]):
        if row.present:
            return row
    raise NotFound(f"There is no photo {photo}.")
