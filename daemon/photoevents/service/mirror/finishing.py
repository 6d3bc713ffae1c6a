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
from photoevents.service.library import Library
from photoevents.service.mirror.recording import write_record
from photoevents_store.files import NEVER_PLACED

VANISHED = "copies_vanished"  # the stored count of those that no survey has taken in yet


class CopiesVanished(Paused):
    """Something emptied the folder where copies wait, so their photos aren't filed after all."""


def finish(library: Library) -> None:
    if library.rehearsing:
        return
    store, vanished = library.store, 0

    def retarget(step: Step) -> None:
        with store.transaction():
            store.journal.retarget(step.file or 0, step.target or "")
            store.files.update([step.file or 0], name=os.path.basename(step.target or ""))

    while steps := list(map(Step._make, store.journal.first_phase())):
        lost = carry_out(library.disk, steps, retarget)
        with store.transaction():
            store.journal.finish(steps[0].phase)
            vanished += _note_lost(library, lost)
            if store.journal.is_empty() and not store.decisions.any_unrecorded():
                store.feed.publish()
    if store.decisions.any_unrecorded() or store.feed.has_unpublished():
        write_record(library)
        with store.transaction():
            store.decisions.mark_recorded()
            store.feed.publish()
    library.activity.on_publish()
    if vanished:
        raise CopiesVanished(f"{vanished} copies vanished from {library.disk.path(INCOMING)} before they were filed.")


def _note_lost(library: Library, lost: Collection[Step]) -> int:
    """Have the next survey look for them. Returns how many never reached a folder: no user deleted those."""
    store = library.store
    store.folders.set_stamps({parent(step.target or ""): None for step in lost})
    if unfiled := [step.file or 0 for step in lost if step.source.startswith(f"{INCOMING}/")]:
        store.files.update(unfiled, size=NEVER_PLACED)
        store.meta.set(VANISHED, len(unfiled))
    return len(unfiled)
