"""What follows a commit: move the files, write the record, and only then publish the changes.

All of it is read from the database, so the same code finishes the work after a crash.
"""

import os
from collections.abc import Collection

from photoevents.errors import Paused
from photoevents.filing.disk import parent
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Step
from photoevents.filing.steps import carry_out
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.record_lines import write_record
from photoevents.service.library import Library
from photoevents_store import Store

VANISHED = "copies_vanished"  # the stored count of those that still pass for filed


class CopiesVanished(Paused):
    """Something emptied the folder where copies wait, so their photos aren't filed after all."""


def carry_out_journal(library: Library) -> None:
    store, vanished = library.store, 0

    def retarget(step: Step) -> None:
        if step.file and step.target:
            with store.transaction():
                store.journal.retarget(step.file, step.target)
                Catalog(store).files.rename(step.file, os.path.basename(step.target))

    while steps := list(map(Step._make, store.journal.first_phase())):
        lost = carry_out(library.disk, steps, retarget)
        with store.transaction():
            store.journal.finish(steps[0].phase)
            vanished += _note_lost(store, lost)
            if store.journal.is_empty() and not store.decisions.any_unrecorded():
                store.feed.publish()
    if store.decisions.any_unrecorded() or store.feed.has_unpublished():
        write_record(store, library.disk)
        with store.transaction():
            store.decisions.mark_recorded()
            store.feed.publish()
    library.activity.on_publish()
    if vanished:
        raise CopiesVanished(f"{vanished} copies vanished from {library.disk.path(INCOMING)} before they were filed.")


def _note_lost(store: Store, lost: Collection[Step]) -> int:
    """Have their folders compared with the database. Returns how many never reached a folder: no user deleted those."""
    store.folders.set_stamps({parent(step.target): None for step in lost if step.target})
    if unfiled := [step.file for step in lost if step.file and step.source.startswith(f"{INCOMING}/")]:
        Catalog(store).files.mark_never_placed(unfiled)
        store.meta.set(VANISHED, len(unfiled))
    return len(unfiled)
