"""Telling an accident from a decision: whoever deletes everything at once hasn't chosen to be rid of each photo."""

import os
import re

from photoevents import system
from photoevents.filing.disk import ancestors
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.hand_edits.earlier_saves import saves_before
from photoevents.service.hand_edits.lost_pins import pins_of
from photoevents.service.hand_edits.recognition import Edits
from photoevents.service.library import Deletion, Library
from photoevents_store.files import File, State
from photoevents_store.lost_pins import LostPins

_YEAR = re.compile(r"(19|20)\d\d")
# Guesses. A daemon sees a long deletion piece by piece, and a few single files are no start of one.
_PAUSE_SECONDS, _FEW_FILES, _SHARE_LEFT = 10, 20, 0.1


def deletion_with(library: Library, edits: Edits, vanished: set[str]) -> Deletion:
    """The deletion under way or a new one, with these files and folders. Ask before their photos are taken out."""
    last = library.deletion if library.now() - library.deletion.at < _PAUSE_SECONDS else Deletion()
    gone = edits.gone
    if len(edits.moved) >= len(gone):  # those folders have only been renamed
        vanished = set()
    if not (vanished or len(gone) >= _FEW_FILES or (gone and last.files)):
        return last
    events = [photo.event for photo in library.store.photos.get({file.photo for file in gone}) if photo.event]
    return Deletion(
        at=library.now(),
        files=(*last.files, *(file.id for file in gone)),
        photos=last.photos + len(events),
        events=last.events.union(events),
        pins=(*last.pins, *pins_of(library.store, gone)),
        took_a_year=last.took_a_year or any(map(_YEAR.fullmatch, vanished)),
    )


def is_everything(library: Library, deletion: Deletion) -> bool:
    """Whether it has taken all the years' folders, or several events and nearly all the dated photos."""
    store = library.store
    if deletion.took_a_year and not any(map(_YEAR.fullmatch, library.disk.names(".") or ())):
        return True
    most_left = _SHARE_LEFT * deletion.photos
    return len(deletion.events) > 1 and store.meta.get("photos") - store.photos.undated_count() <= most_left


def loss_of(library: Library, gone: list[File]) -> Deletion:
    """Files that nobody decided to delete. Ask before their photos are taken out."""
    return Deletion(files=tuple(file.id for file in gone), pins=tuple(pins_of(library.store, gone)))


def is_rolled_back(library: Library, edits: Edits) -> bool:
    """Whether files have gone because older folders were copied over the library's, without the record.

    Such a copy gives all files new times, or else its folders old ones. A deletion makes its folder's time new.
    """
    if not edits.gone or edits.times_are_lost:
        return bool(edits.gone)
    disk, last_seen = library.disk, library.store.sources.checked_times(file.id for file in edits.gone)
    seen_in = {file.folder: last_seen[file.id] for file in edits.gone if file.id in last_seen}
    for folder, path in library.store.folders.paths(seen_in).items():
        nearest = disk.path(next(filter(disk.exists, (path, *ancestors(path)))))
        if os.stat(nearest).st_mtime_ns < seen_in[folder] and system.keeps_change_times(nearest):
            return True
    return False


def on_abandoned_disks(library: Library, gone: list[File]) -> list[File]:
    """Those that lay on a second disk whose link or mount point has been removed."""
    folders = library.store.folders
    tops = [top for top in folders.second_disks() if not library.disk.exists(top)]
    abandoned = {*map(folders.find, tops), *(below.id for top in tops for below in folders.below(top))}
    return [file for file in gone if file.folder in abandoned]


def take_loss(catalog: Catalog, loss: Deletion) -> bool:
    """Its files only seem to have been deleted, so any source may bring them again. Returns whether there are any."""
    if lost := catalog.store.files.in_states(loss.files, [State.DELETED]):
        earlier = saves_before(catalog.store, catalog.store.files.get(lost))
        catalog.files.set_state([*lost, *earlier], State.LOST)
        LostPins(catalog.store.db).add(loss.pins)
    return bool(lost)
