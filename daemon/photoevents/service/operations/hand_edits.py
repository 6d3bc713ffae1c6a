"""Bringing the database in line with what the user has done in the library."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.hand_edits.file_edits import take_damage, take_deletions, take_edits, take_moves
from photoevents.service.hand_edits.folder_moves import follow_folders
from photoevents.service.hand_edits.new_files import index_in_place
from photoevents.service.hand_edits.photo_moves import follow_photos
from photoevents.service.hand_edits.placements import deciding_placements
from photoevents.service.hand_edits.recognition import recognise
from photoevents.service.library import Library
from photoevents.service.operations.transaction import Disturbed, propagate, transact

T = TypeVar("T")


def take_in_hand_edits(library: Library, folders: Iterable[str] = (), *, everywhere: bool = False) -> None:
    """Look at these folders, or `everywhere` at all whose modification time has changed."""
    if not (differences := compare_folders(library, folders, everywhere=everywhere)):
        return
    store, templates, edits = library.store, library.templates, recognise(library, differences)

    def work(catalog: Catalog) -> None:
        follow_folders(catalog, templates, edits, differences.vanished)
        store.folders.set_stamps(differences.stamps | dict.fromkeys(edits.busy_folders))
        vanished = set(filter(None, map(store.folders.find, differences.vanished)))
        placements = take_moves(catalog, edits, vanished)
        take_edits(catalog, edits)
        take_damage(catalog, edits)
        placements += take_deletions(catalog, edits.gone)
        placements += index_in_place(catalog, templates, edits.new, library.settings.owner)
        follow_photos(catalog, templates, deciding_placements(catalog, placements))
        catalog.folders.drop_unused(vanished)
        propagate(library, catalog)

    transact(library, work)


def transact_around_hand_edits(library: Library, work: Callable[[Catalog], T]) -> T:
    """`transact`, but if the work meets hand edits, take those in first and do it again."""
    try:
        return transact(library, work, careful=True)
    except Disturbed as disturbed:
        take_in_hand_edits(library, disturbed.folders)
    return transact(library, work)
