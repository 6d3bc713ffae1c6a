"""Reading one photo: its record, its place in its event, and the files that can show it."""

import os

from photoevents.errors import NotFound
from photoevents.media.facts import Kind
from photoevents.service.replies import Reply, photo_replies
from photoevents.service.views.requests import ShowPhoto
from photoevents.service.views.state import View
from photoevents_store.files import State
from photoevents_store.photos import Photo


def photo(view: View, request: ShowPhoto) -> Reply:
    """`index` is the `after` at which its event lists it."""
    row = _photo(view, request.id)
    return photo_replies(view.store, view.location.root, [row])[0] | {"index": view.store.photos.index_of(row)}


def pictures(view: View, request: ShowPhoto) -> Reply:
    """The photo's files that may hold a picture, its lead file first."""
    row = _photo(view, request.id)
    files = [
        file
        for file in view.store.files.of_photos([row.id])
        # A .THM sidecar is the camera's own thumbnail of a video.
        if file.state == State.PRESENT and (file.kind <= Kind.RAW or file.name.lower().endswith(".thm"))
    ]
    files.sort(key=lambda file: (file.digest != row.digest, file.kind, file.name))
    folders = view.store.folders.paths(file.folder for file in files)
    return {
        "pictures": [
            {
                "path": os.path.join(view.location.root, folders[file.folder], file.name),
                "size": file.size,
                "checksum": file.digest.hex(),
            }
            for file in files
        ]
    }


def _photo(view: View, photo: int) -> Photo:
    for row in view.store.photos.get([photo]):
        if row.present:
            return row
    raise NotFound(f"There is no photo {photo}.")
