"""What follows a commit: move the files, write the record, and only then publish the changes.

All of it is read from the database, so the same code finishes the work after a crash.
"""

import errno
import os
from collections.abc import Collection

from photoevents.errors import Paused
from photoevents.filing.disk import parent
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Step
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.record_lines import shorten_record, write_record
from photoevents.service.hand_edits.renamed_targets import carry_out_following
from photoevents.service.library import Library
from photoevents_store import Store
from photoevents_store.record import Write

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

    last_phase = None
    while not last_phase and (steps := list(map(Step._make, store.journal.first_phase()))):
        lost = carry_out_following(library, steps, retarget)
        if lost or store.journal.has_phase_after(steps[0].phase):
            with store.transaction():
                store.journal.finish(steps[0].phase)
                vanished += _note_lost(store, lost)
        else:
            last_phase = steps[0].phase
    _conclude(library, last_phase)
    if vanished:
        raise CopiesVanished(f"{vanished} copies vanished from {library.disk.path(INCOMING)} before they were filed.")


def _conclude(library: Library, last_phase: int | None) -> None:
    """Write the record. One commit then says so, strikes the last phase from the journal, and publishes."""
    store = library.store
    write = _record(library) if store.record.any_unrecorded() else None
    if last_phase or write or store.feed.has_unpublished():
        with store.transaction():
            if last_phase:
                store.journal.finish(last_phase)
            if write:
                store.record.mark_recorded(write)
            store.feed.publish()
    library.activity.on_publish()
    if write:
        shorten_record(store, library.disk, write)


def _record(library: Library) -> Write | None:
    """On a read-only disk nothing has moved, and what we have only learned of it can wait."""
    try:
        return write_record(library.store, library.disk)
    except OSError as error:
        if error.errno != errno.EROFS:
            raise
        return None


def _note_lost(store: Store, lost: Collection[Step]) -> int:
    """Have their folders compared with the database. Returns how many never reached a folder: no user deleted those."""
    store.folders.set_stamps({parent(step.target): None for step in lost if step.target})
    if unfiled := [step.file for step in lost if step.file and step.source.startswith(f"{INCOMING}/")]:
        Catalog(store).files.mark_never_placed(unfiled)
        store.meta.set(VANISHED, len(unfiled))
    return len(unfiled)
