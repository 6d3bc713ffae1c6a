"""The photos that a request names, by id or by the path of one of their files."""

import os
from collections.abc import Iterable

from photoevents.errors import NotFound
from photoevents.service.batch import Batch
from photoevents.service.survey.surveying import is_surveyed
from photoevents_store.files import State
from photoevents_store.photos import Photo


def photos_named(batch: Batch, names: Iterable[int | str]) -> list[Photo]:
    listings: dict[str, dict[str, int | None]] = {}
    ids = [name if isinstance(name, int) else _photo_at(batch, name, listings) for name in names]
    photos = [photo for photo in batch.store.photos.get(set(ids)) if photo.present]
    if unknown := set(ids) - {photo.id for photo in photos}:
        raise NotFound(f"There is no photo {min(unknown)}.")
    return photos


def _photo_at(batch: Batch, path: str, listings: dict[str, dict[str, int | None]]) -> int:
    store, root = batch.store, batch.library.location.root
    folder, name = os.path.split(os.path.join(root, path))
    folder = os.path.relpath(os.path.realpath(folder), root)
    if folder not in listings:
        files = store.files.in_folders([store.folders.find(folder) or 0])
        listings[folder] = {file.name: file.photo for file in files if file.state == State.PRESENT}
    if photo := listings[folder].get(name):
        return photo
    if is_surveyed(folder) and os.path.exists(os.path.join(root, folder, name)):
        batch.suspect({folder})
    raise NotFound(f"{path} is no photo in the library.")
