"""What comes before every operation: finishing interrupted work, indexing the library, and upkeep."""

import os
from collections.abc import Callable
from contextlib import suppress

from photoevents.errors import BadInput, Busy, Paused
from photoevents.filing.disk import child
from photoevents.filing.marker import INCOMING
from photoevents.media.filenames import KEY_VERSION, companion_key
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.search_words import update_search_words
from photoevents.service.faults import pausing
from photoevents.service.hand_edits.second_disks import survey_disks
from photoevents.service.intake.source_removal import remove_sources
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import Cause, restore_lost_pins, take_in_hand_edits
from photoevents.service.operations.journal import VANISHED, CopiesVanished, carry_out_journal
from photoevents.service.operations.learn import learn_by_itself
from photoevents.service.operations.rebuild import LOOK_DUE, catch_up, index_library, take_first_record
from photoevents.service.operations.upkeep import follow_settings, settle
from photoevents_store import CorruptDatabase, StoreError
from photoevents_store.companion_keys import CompanionKeys


def perform[T](library: Library, operation: Callable[[], T]) -> T:
    """Run an operation on a library that is ready for it. A fault of the disk becomes `Paused`."""
    with pausing():
        with suppress(CorruptDatabase):  # the second attempt rebuilds it first
            return _attempt(library, operation)
        return _attempt(library, operation)


def _attempt[T](library: Library, operation: Callable[[], T]) -> T:
    try:
        library.check()
        library.mend_database()
        with library.store.db.explained():
            if library.exists:
                library.disk_lock.take()
                catch_up(library)
                survey_disks(library)
            _recover(library)
            follow_settings(library)
            settle(library)
            result = operation()
            if library.is_recovered:  # or else the operation was paused
                restore_lost_pins(library)
            learn_by_itself(library)
            return result
    except BaseException as error:
        library.is_recovered = library.is_recovered and isinstance(error, BadInput)
        if isinstance(error, OSError):
            library.check()  # a missing disk is the better explanation
        raise
    finally:
        _finish(library)


def _finish(library: Library) -> None:
    """Clear up after a fault, and let other computers have their turn."""
    try:
        if not library.is_recovered and not library.store.is_unfit():
            # Give a full disk its room back now. If that fails too, recovery will.
            with suppress(OSError, StoreError, Paused, Busy), library.store.db.explained():
                _drop_unplanned_copies(library)
    finally:
        if library.activity.running:
            library.disk_lock.rest()
        else:
            library.disk_lock.release()


def _recover(library: Library) -> None:
    """Finish what a crash or a fault has cut short, and index a library that the database doesn't know yet."""
    if library.is_recovered:
        return
    store = library.store
    if library.exists:
        _drop_unplanned_copies(library)  # first, since the plan may need the room that they take
        with store.transaction():
            CompanionKeys(store.db).renew(companion_key, version=KEY_VERSION)
    if library.exists and store.meta.get("indexed"):  # or else the record would be replaced before it is read
        interrupted = not store.journal.is_empty()
        if not (interrupted or store.record.last_write()):
            take_first_record(library)
        with suppress(CopiesVanished):  # their sources remain, and will be copied again
            carry_out_journal(library)
        library.disk.make_folder(INCOMING)
        cause = store.meta.get(LOOK_DUE)
        if cause or interrupted or store.meta.get(VANISHED):
            take_in_hand_edits(library, everywhere=True, cause=Cause(cause or Cause.HAND))
            store.meta.set(VANISHED, None)
            store.meta.set(LOOK_DUE, None)
        remove_sources(library)
    if not store.meta.get("indexed"):
        index_library(library)
    with store.transaction():
        update_search_words(store, Catalog(store).changes)  # after an upgrade, no event has any
    library.is_recovered = True


def _drop_unplanned_copies(library: Library) -> None:
    """No committed plan refers to them, so their sources remain. A NAS may keep a folder of its own there."""
    if not library.exists:
        return
    library.store.db.abandon()
    library.check()
    library.disk_lock.take()  # or they may be another computer's
    planned = {source for _, source, *_ in library.store.journal.all()}
    for name in library.disk.names(INCOMING) or ():
        if (path := child(INCOMING, name)) not in planned and not os.path.isdir(library.disk.path(path)):
            library.disk.remove(path)
