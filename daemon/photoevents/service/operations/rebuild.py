"""Bringing the database in line with the library's folder, which is the truth. Whichever is behind catches up."""

from photoevents.filing import first_record
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.feed import announce
from photoevents.service.catalog.record_lines import Standing, standing
from photoevents.service.catalog.record_load import load_record
from photoevents.service.events.summaries import summarise
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.hand_edits.new_files import index_in_place
from photoevents.service.hand_edits.photo_moves import follow_photos
from photoevents.service.hand_edits.placements import deciding_placements
from photoevents.service.hand_edits.recognition import recognise
from photoevents.service.hand_edits.record_replay import restore_files, restore_photos, restore_pins
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import Cause
from photoevents.service.operations.transaction import propagate, transact
from photoevents_store.photos import DEFAULT_OWNER

LOOK_DUE = "look_due"  # the stored `Cause` of differences between the database and the folders


def catch_up(library: Library) -> None:
    """Take in a record that is ahead of the database, or have one that is behind written anew."""
    store = library.store
    if not library.is_recovered:
        store.db.abandon()
        store.record.track()
    found, known = standing(store, library.disk), store.record.last_write()
    if found is Standing.IN_STEP or (found is Standing.ABSENT and known is None):
        return
    library.is_recovered = False
    if found in (Standing.AHEAD, Standing.OTHER):
        _take_record(library, start=known.end if known and found is Standing.AHEAD else 0)
        return
    with store.transaction():
        store.record.begin_again()
        if found is not Standing.SHORTENED:
            store.meta.set(LOOK_DUE, Cause.BACKUP if found is Standing.BEHIND else Cause.LOST_RECORD)


def _take_record(library: Library, *, start: int) -> None:
    """No file is read or moved. An empty database gets every event settled, since our settings may be others."""
    from photoevents.service.events.cuts import update_cuts  # numpy is slow to import

    store = library.store
    with store.transaction():
        catalog, is_rebuild = Catalog(store), not store.meta.get("indexed")
        last, is_whole = load_record(catalog, library.disk, start=start)
        library.reread_layout()
        store.meta.set("recipe", None)
        update_cuts(Catalog(store), library.settings, reselect=True)  # in a catalog of its own, so nothing regroups
        if is_rebuild:
            _begin(library)
            catalog.events.settle(list(catalog.changes.events_before))
        store.record.mark_recorded(last)
        if not is_whole:
            store.record.begin_again()
            catalog.events.review(event.id for event in store.events.page())
            summarise(catalog, settle_at=library.now())
            store.folders.set_stamps(dict.fromkeys(folder.path for folder in store.folders.all()))
        store.meta.set(LOOK_DUE, Cause.REBUILD if is_rebuild or not is_whole else None)
        announce(store, catalog.changes)
    library.on_loss()


def _begin(library: Library) -> None:
    if not library.location.is_new:
        # Clients may hold numbers from the lost feed. No feed gains a change every millisecond.
        library.store.feed.continue_from(int(library.now() * 1000))
    library.store.meta.set("indexed", 1)


def index_library(library: Library) -> None:
    """Read every file of a folder that has no record, or one of format 1, and index it where it lies."""
    record = first_record.read(library.disk)
    differences = compare_folders(library, ["."])
    edits = recognise(library, differences)
    # The record names every owner but the default one.
    owner = DEFAULT_OWNER if record.photos else library.settings.owner

    def work(catalog: Catalog) -> None:
        store = catalog.store
        _begin(library)
        pinned = (line.event for line in record.photos.values() if line.event)
        catalog.events.reserve_ids(max((*record.events, *pinned), default=0))
        store.folders.set_stamps(differences.stamps | dict.fromkeys(edits.busy_folders))
        placements = deciding_placements(catalog, index_in_place(catalog, library.templates, edits.new, owner))
        restore_files(catalog, record)
        restore_photos(catalog, record, store.photos.get(placements))
        unexplained = restore_pins(catalog, library.templates, record, placements)
        follow_photos(catalog, library.templates, unexplained)
        propagate(library, catalog)

    transact(library, work)
