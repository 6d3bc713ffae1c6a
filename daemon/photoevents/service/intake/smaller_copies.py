"""Making one photo of a smaller or recompressed copy and its original, once their looks have shown them to be that."""

import os
from collections.abc import Mapping, Set

from photoevents.filing.disk import Disk
from photoevents.media.facts import Kind, TimeSource
from photoevents.service.catalog.albums import inherit_albums
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.file_names import is_users
from photoevents.service.intake.suspected_copies import suspected_copies
from photoevents_store import Store
from photoevents_store.files import File, State
from photoevents_store.photos import Kept, Photo, Pin
from photoevents_store.versions import Picture, Versions


def join_copies(catalog: Catalog, disk: Disk, *, first_file: int, first_photo: int) -> bool:
    """The files and photos from these ids on are new. Returns whether any have been joined."""
    store = catalog.store
    suspects = suspected_copies(Versions(store.db), first_file)
    originals = _originals(store, disk, suspects) if suspects else {}
    for pair in sorted(originals.items()):
        files = store.files.by_id(pair)  # an earlier pair may have given them other photos
        copy, original = (store.photos.get([files[file].photo])[0] for file in pair)
        if copy.id != original.id:
            _join(catalog, copy, original, is_original_new=copy.id < first_photo <= original.id)
    return bool(originals)


def _originals(store: Store, disk: Disk, suspects: Mapping[Picture, Set[Picture]]) -> dict[int, int]:
    """By file, the one that shows the same shot. A look is stored, so each picture is decoded for it only once."""
    from photoevents.thumbnails.copies import find_originals, looks_of  # slow to import

    versions = Versions(store.db)
    files = store.files.get(picture.id for picture in set(suspects).union(*suspects.values()))
    folders = store.folders.paths(file.folder for file in files)
    # In a dry run, a new file's name is its source's whole path.
    paths = {file.id: os.path.join(disk.root, folders[file.folder], file.name) for file in files}
    looks = versions.looks(paths)
    unseen = [file for file, path in paths.items() if file not in looks and os.path.exists(path)]
    fresh = dict(zip(unseen, looks_of([paths[file] for file in unseen]), strict=True))
    versions.save_looks(fresh)
    looks |= fresh
    found = find_originals(
        {paths[copy.id]: sorted(paths[other.id] for other in others) for copy, others in suspects.items()},
        {path: looks.get(file, b"") for file, path in paths.items()},
    )
    ids = {path: file for file, path in paths.items()}
    return {ids[copy]: ids[original] for copy, original in found.items()}


def _join(catalog: Catalog, copy: Photo, original: Photo, *, is_original_new: bool) -> None:
    """A copy that was here first lives on as the photo, unless all that we knew of it came from a wrong date."""
    store = catalog.store
    is_in_place = copy.time_source == TimeSource.METADATA or copy.pin == Pin.GUEST
    heir, gone = (copy, original) if is_original_new and is_in_place else (original, copy)

    def joined(file: File) -> File:
        is_copy = file.is_copy or (file.photo == copy.id and file.kind == Kind.IMAGE)
        if file.photo == gone.id and file.state == State.PRESENT and not file.kept and is_users(gone, file):
            file = file._replace(kept=Kept.BY_HAND if gone.kept == Kept.BY_HAND else Kept.INDEXED)
        return file._replace(photo=heir.id, is_copy=is_copy)

    inherit_albums(catalog, gone.id, heir.id)
    catalog.files.save_versions([joined(file) for file in store.files.of_photos([copy.id, original.id])])
    if heir.owner != original.owner:
        catalog.photos.set_owner([heir], original.owner)
    catalog.photos.redescribe([heir.id, gone.id])
