"""Bringing the database in line with the library's folder, which is the truth. Whichever is behind catches up."""

import os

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
from photoevents.service.hand_edits.record_replay import restore_decisions, restore_files, restore_photos, restore_pins
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import Cause, take_in_hand_edits
from photoevents.service.operations.transaction import propagate, transact
from photoevents_store import Store
from photoevents_store.photos import DEFAULT_OWNER
lazy from photoevents.service.events.cuts import update_cuts

LOOK_DUE = "look_due"  # the stored `Cause` of differences between the database and the folders


def catch_up(library: Library) -> None:
    """Take in a record that is ahead of the database, or have one that is behind written anew."""
    store, root = library.store, os.fsencode(library.location.root)
    if not library.is_recovered:
        store.db.abandon()
        store.record.track()
    found, known = standing(store, library.disk), store.record.last_write()
    last_root = store.meta.get("root")
    if found is not Standing.IN_STEP and (found is not Standing.ABSENT or known):
        library.is_recovered = False
        is_clone = last_root not in (None, root)  # a backup where it lies, which isn't ours to bring up to date
        if found is Standing.ABSENT and is_clone:
            library.start_over("it is an older copy of the one that its database was made for")
            catch_up(library)
            return
        if found in (Standing.AHEAD, Standing.OTHER) or (found is Standing.BEHIND and is_clone):
            _take_record(library, start=known.end if known and found is Standing.AHEAD else 0)
        else:
            _renew_record(store, {Standing.BEHIND: Cause.BACKUP, Standing.ABSENT: Cause.LOST_RECORD}.get(found))
    if last_root != root:
        store.meta.set("root", root)


def _renew_record(store: Store, cause: Cause | None) -> None:
    """Have the record written anew from the database, and with a `cause` the folders compared with it too."""
    with store.transaction():
        store.record.begin_again()
        if cause:
            store.meta.set(LOOK_DUE, cause)


def _take_record(library: Library, *, start: int) -> None:
    """No file is read or moved. An empty database gets every event settled, since our settings may be others."""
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
    """Note that an empty database now stands for the library."""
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
        restore_photos(catalog, library, record, store.photos.get(placements))
        unexplained = restore_pins(catalog, library.templates, record, placements)
        follow_photos(catalog, library.templates, unexplained)
        propagate(library, catalog)

    transact(library, work)


def take_first_record(library: Library) -> None:
    """Before an upgraded database replaces the format 1 record, take what another computer has added to that."""
    store, record = library.store, first_record.read(library.disk)

    def disagreeing() -> list[int]:
        """The photos to which the record gives another owner or another clock correction."""
        photos = store.record.decided_photos() if record.photos else ()
        return [
            photo
            for digest, photo, owner, shift_seconds in photos
            if (line := record.photos.get(digest)) and (line.owner, line.shift_seconds) != (owner, shift_seconds)
        ]

    def work(catalog: Catalog) -> None:
        restore_files(catalog, record)
        restore_decisions(catalog, [(photo, record.photos[photo.digest]) for photo in store.photos.get(disagreeing())])
        propagate(library, catalog)

    named = {*record.files, *record.photos}
    if disagreeing() or store.record.any_unknown(named):
        take_in_hand_edits(library, everywhere=True, cause=Cause.REBUILD)
        transact(library, work)
