"""Filling an empty database from the library's folder: a new library, a hand-made one, or a rebuild."""

from photoevents.filing import record as records
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.hand_edits.differences import compare_folders
from photoevents.service.hand_edits.new_files import index_in_place
from photoevents.service.hand_edits.photo_moves import follow_photos
from photoevents.service.hand_edits.placements import deciding_placements
from photoevents.service.hand_edits.recognition import recognise
from photoevents.service.hand_edits.record_replay import restore_files, restore_photos, restore_pins
from photoevents.service.library import Library
from photoevents.service.operations.transaction import propagate, transact
from photoevents_store.photos import DEFAULT_OWNER


def index_library(library: Library) -> None:
    record = records.read(library.disk)
    differences = compare_folders(library, ["."])
    edits = recognise(library, differences)
    # The record names every owner but the default one.
    owner = DEFAULT_OWNER if record.photos else library.settings.owner

    def work(catalog: Catalog) -> None:
        store = catalog.store
        if not library.location.is_new:
            # Clients may hold numbers from the lost feed. No feed gains a change every millisecond.
            store.feed.continue_from(int(library.now() * 1000))
        pinned = (line.event for line in record.photos.values() if line.event)
        catalog.events.reserve_ids(max((*record.events, *pinned), default=0))
        store.folders.set_stamps(differences.stamps | dict.fromkeys(edits.busy_folders))
        placements = deciding_placements(catalog, index_in_place(catalog, library.templates, edits.new, owner))
        restore_files(catalog, record)
        restore_photos(catalog, record, store.photos.get(placements))
        unexplained = restore_pins(catalog, library.templates, record, placements)
        follow_photos(catalog, library.templates, unexplained)
        store.meta.set("indexed", 1)
        propagate(library, catalog)

    transact(library, work)
