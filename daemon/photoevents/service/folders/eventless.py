"""The folders of photos that have no event: screenshots, those from an export's trash, and undated ones."""

from collections.abc import Iterable, Mapping
from functools import cache

from msgspec.structs import replace

from photoevents.filing.names import TRASHED, Templates
from photoevents.media.facts import Genre
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import needs_no_event
from photoevents.service.folders.whose import whose_photos
from photoevents.times import DAY
from photoevents_store import Store
from photoevents_store.photos import Photo, Pin


def eventless_folders(store: Store, templates: Templates, photos: Iterable[Photo]) -> dict[int, str]:
    """By photo, where it belongs for as long as it is in no event."""
    undated, screenshots = cache(templates.undated), cache(templates.screenshots)

    def folder_of(photo: Photo) -> str:
        if photo.trashed:
            return TRASHED
        if photo.taken is None:
            return undated(photo.undated_in, whose_photos(store, templates.undated_folder, [photo]))
        if photo.genre == Genre.SCREENSHOT:
            midnight = photo.taken - photo.taken % DAY
            return screenshots(midnight, whose_photos(store, templates.screenshots_folder, [photo]))
        return templates.snapshots(photo.taken, whose_photos(store, templates.snapshots_folder, [photo]))

    return {photo.id: folder_of(photo) for photo in photos}


def take_belonging(
    catalog: Catalog, templates: Templates, photos: list[Photo], lie_in: Mapping[int, int]
) -> list[Photo]:
    """Of photos that were found in these folders, leave to us those that we would put there. Returns the others."""
    store = catalog.store
    paths = store.folders.paths(lie_in[photo.id] for photo in photos)
    subfolders = {folder: templates.below_undated(path) or None for folder, path in paths.items()}
    found = [replace(photo, undated_in=subfolders[lie_in[photo.id]]) for photo in photos if needs_no_event(photo)]
    folders = eventless_folders(store, templates, found)
    belonging = {photo.id: photo for photo in found if folders[photo.id] == paths[lie_in[photo.id]]}
    taken = list(belonging.values())
    catalog.photos.save_filing(taken)
    catalog.photos.gather(taken)
    catalog.photos.assign(taken, None)
    catalog.photos.pin(taken, Pin.NONE)
    return [photo for photo in photos if photo.id not in belonging]
