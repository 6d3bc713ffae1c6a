"""Bringing the database in line with what the user has done in the library."""

from collections.abc import Callable, Iterable
from enum import StrEnum

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.hand_edits.earlier_saves import take_older_saves
from photoevents.service.hand_edits.file_edits import (
    look_again,
    take_damage,
    take_deletions,
    take_edits,
    take_moves,
)
from photoevents.service.hand_edits.folder_moves import follow_folders
from photoevents.service.hand_edits.losses import (
    deletion_with,
    is_everything,
    is_rolled_back,
    loss_of,
    on_abandoned_disks,
    take_loss,
)
from photoevents.service.hand_edits.lost_pins import give_pins_back
from photoevents.service.hand_edits.new_files import index_in_place
from photoevents.service.hand_edits.photo_moves import follow_photos
from photoevents.service.hand_edits.placements import deciding_placements
from photoevents.service.hand_edits.recognition import recognise
from photoevents.service.library import Deletion, Library
from photoevents.service.operations.transaction import Disturbed, propagate, transact
from photoevents_store.lost_pins import LostPins


class Cause(StrEnum):
    """Why the folders differ from the database."""

    HAND = "hand"  # the user has moved, edited and deleted files
    REBUILD = "rebuild"  # the same, but what is missing or edited waits for the next look, so that `verify` can name it
    LOST_RECORD = "lost record"  # the same, but what is missing has been lost with the record
    BACKUP = "backup"  # they are as they once were: what is missing is lost, and what lies elsewhere goes back


def take_in_hand_edits(
    library: Library, folders: Iterable[str] = (), *, everywhere: bool = False, cause: Cause = Cause.HAND
) -> None:
    """Look at these folders, or `everywhere` at all whose modification time has changed."""
    if not (differences := compare_folders(library, folders, everywhere=everywhere)):
        return
    store, templates = library.store, library.templates
    edits = recognise(library, differences)
    deletion = deletion_with(library, edits, differences.vanished) if cause is Cause.HAND else Deletion()
    is_accident = cause in (Cause.BACKUP, Cause.LOST_RECORD) or is_rolled_back(library, edits)
    loss = loss_of(library, edits.gone if is_accident else on_abandoned_disks(library, edits.gone))

    def work(catalog: Catalog) -> bool:
        """Returns whether files have been lost that sources may bring again."""
        if cause is not Cause.BACKUP:
            follow_folders(catalog, templates, edits, differences.vanished)
        store.folders.set_stamps(differences.stamps | dict.fromkeys(edits.busy_folders))
        vanished = set(filter(None, map(store.folders.find, differences.vanished)))
        moves = take_moves(catalog, edits, vanished)
        placements = [] if cause is Cause.BACKUP else moves
        take_damage(catalog, edits)
        lost_saves = is_accident and take_older_saves(catalog, edits)
        if cause is not Cause.REBUILD:
            take_edits(catalog, edits)
            placements += take_deletions(catalog, edits.gone)
        placements += index_in_place(catalog, templates, edits.new, library.settings.owner)
        is_loss = take_loss(catalog, deletion if is_everything(library, deletion) else loss)
        follow_photos(catalog, templates, deciding_placements(catalog, placements))
        if not (cause is Cause.REBUILD and edits.gone):  # or the next look wouldn't see that whole years have gone
            catalog.folders.drop_unused(vanished)
        if cause is Cause.REBUILD:
            look_again(store, edits.gone + [file for file, _, _ in edits.edited])
        propagate(library, catalog)
        return is_loss or lost_saves

    if transact(library, work):
        library.deletion = Deletion()
        library.on_loss()
    elif not library.is_dry_run:
        library.deletion = deletion


def restore_lost_pins(library: Library) -> None:
    """After an operation that may have filed lost photos again."""

    def work(catalog: Catalog) -> None:
        give_pins_back(catalog)
        propagate(library, catalog)

    if LostPins(library.store.db).may_be_back():
        transact_around_hand_edits(library, work)


def transact_around_hand_edits[T](library: Library, work: Callable[[Catalog], T]) -> T:
    """`transact`, but if the work meets hand edits, take those in first and do it again."""
    try:
        return transact(library, work, careful=True)
    except Disturbed as disturbed:
        take_in_hand_edits(library, disturbed.folders)
    return transact(library, work)
