"""Making one photo of a smaller or recompressed copy and its original, once their looks have shown them to be that."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from msgspec.structs import replace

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
lazy from photoevents.thumbnails.copies import find_originals, looks_of
lazy from photoevents.thumbnails.glances import glances_of, is_glance, may_show

type Suspects = Mapping[Picture, Set[Picture]]  # each with those that it may be a copy of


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


def _originals(store: Store, disk: Disk, suspects: Suspects) -> dict[int, int]:
    """By file, the one that shows the same shot."""
    files = store.files.get(picture.id for picture in set(suspects).union(*suspects.values()))
    folders = store.folders.paths(file.folder for file in files)
    # In a dry run, a new file's name is its source's whole path.
    paths = {file.id: os.path.join(disk.root, folders[file.folder], file.name) for file in files}
    looks = _looks(Versions(store.db), suspects, paths, edited={file.id for file in files if file.edited})
    found = find_originals(
        {paths[copy.id]: sorted(paths[other.id] for other in others) for copy, others in suspects.items()},
        {path: looks.get(file, b"") for file, path in paths.items()},
    )
    ids = {path: file for file, path in paths.items()}
    return {ids[copy]: ids[original] for copy, original in found.items()}


def _looks(versions: Versions, suspects: Suspects, paths: Mapping[int, str], *, edited: Set[int]) -> dict[int, bytes]:
    """By file, but for the originals that a glance rules out. Both are stored, so neither is taken twice."""
    looks = versions.looks(paths)

    def take(job: Callable[[list[str]], Sequence[bytes | None]], files: Iterable[int]) -> None:
        there = [file for file in sorted(files) if os.path.exists(paths[file])]
        answers = zip(there, job([paths[file] for file in there]), strict=True)
        fresh = {file: answer for file, answer in answers if answer is not None}
        versions.save_looks(fresh)
        looks.update(fresh)

    copies = {copy.id for copy in suspects}
    take(glances_of, paths.keys() - looks.keys() - copies - edited)  # an edit may keep its original's thumbnail
    take(looks_of, (file for file in paths if file not in looks or (file in copies and is_glance(looks[file]))))
    rivals = defaultdict(list)
    for copy, others in suspects.items():
        if not is_glance(look := looks.get(copy.id, b"")):
            for other in others:
                rivals[other.id].append(look)
    take(looks_of, (file for file in rivals if is_glance(looks.get(file, b"")) and may_show(looks[file], rivals[file])))
    return {file: look for file, look in looks.items() if not is_glance(look)}


def _join(catalog: Catalog, copy: Photo, original: Photo, *, is_original_new: bool) -> None:
    """A copy that was here first lives on as the photo, unless all that we knew of it came from a wrong date."""
    store = catalog.store
    is_in_place = copy.time_source == TimeSource.METADATA or copy.pin == Pin.GUEST
    heir, gone = (copy, original) if is_original_new and is_in_place else (original, copy)

    def joined(file: File) -> File:
        is_copy = file.is_copy or (file.photo == copy.id and file.kind == Kind.IMAGE)
        if file.photo == gone.id and file.state == State.PRESENT and not file.kept and is_users(gone, file):
            file = replace(file, kept=Kept.BY_HAND if gone.kept == Kept.BY_HAND else Kept.INDEXED)
        return replace(file, photo=heir.id, is_copy=is_copy)

    inherit_albums(catalog, gone.id, heir.id)
    catalog.files.save_versions([joined(file) for file in store.files.of_photos([copy.id, original.id])])
    if heir.owner != original.owner:
        catalog.photos.set_owner([heir], original.owner)
    catalog.photos.redescribe([heir.id, gone.id])
