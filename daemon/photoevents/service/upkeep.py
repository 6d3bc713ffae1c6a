"""What comes before and around every operation: recovery, indexing, settling, and changed settings."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from photoevents.errors import BadInput, Paused
from photoevents.filing.disk import child
from photoevents.filing.marker import INCOMING
from photoevents.service.batch import Batch
from photoevents.service.correct.settling import settle
from photoevents.service.faults import pausing
from photoevents.service.intake.releasing import release_sources
from photoevents.service.library import Library
from photoevents.service.mirror import selection
from photoevents.service.mirror.finishing import VANISHED, CopiesVanished, finish
from photoevents.service.survey.indexing import index
from photoevents.service.survey.reconciling import operate, reconcile
from photoevents_store import CorruptDatabase, StoreError

T = TypeVar("T")


def perform(library: Library, operation: Callable[[], T]) -> T:
    """Run an operation on a library that is ready for it. A fault of the disk becomes `Paused`."""
    with pausing():
        with suppress(CorruptDatabase):  # the second attempt rebuilds it first
            return _attempt(library, operation)
        return _attempt(library, operation)


def _attempt(library: Library, operation: Callable[[], T]) -> T:
    try:
        library.check()
        library.mend_database()
        with library.store.db.explained():
            _recover(library)
            _follow_settings(library)
            settle(library)
            return operation()
    except BaseException as error:
        library.is_recovered = library.is_recovered and isinstance(error, BadInput)
        if isinstance(error, OSError):
            library.check()  # a missing disk is the better explanation
        raise
    finally:
        if not library.is_recovered and not library.store.is_unfit():
            # Give a full disk its room back now. If that fails too, recovery will.
            with suppress(OSError, StoreError, Paused), library.store.db.explained():
                _drop_unplanned_copies(library)


def _recover(library: Library) -> None:
    if library.is_recovered:
        return
    store = library.store
    if library.exists:
        _drop_unplanned_copies(library)  # first, since the plan may need the room that they take
        interrupted = not store.journal.is_empty()
        with suppress(CopiesVanished):  # their sources remain, and will be copied again
            finish(library)
        library.disk.make_folder(INCOMING)
        if interrupted or store.meta.get(VANISHED):
            reconcile(library, everywhere=True)
            store.meta.set(VANISHED, None)
        release_sources(library)
    if not store.meta.get("indexed"):
        index(library)
    library.is_recovered = True


def _drop_unplanned_copies(library: Library) -> None:
    """No committed plan refers to them, so their sources remain. A NAS may keep a folder of its own there."""
    if not library.exists:
        return
    library.store.db.abandon()
    library.check()
    planned = {source for _, source, *_ in library.store.journal.all()}
    for name in library.disk.names(INCOMING) or ():
        if (path := child(INCOMING, name)) not in planned and not os.path.isdir(library.disk.path(path)):
            library.disk.remove(path)


def apply_settings(library: Library) -> None:
    """For the operations that file: they bring the library in line with the settings that they were given."""
    library.adopt_settings()
    _follow_settings(library)


def _follow_settings(library: Library) -> None:
    """Events that haven't settled follow new templates and a new granularity."""
    store, settings, layout = library.store, library.settings, library.layout
    outdated = bool(store.meta.get("photos")) and selection.is_outdated(store, settings)

    def work(batch: Batch) -> None:
        batch.touch(store.events.following())
        batch.reselect = outdated
        store.meta.set("layout", layout)

    if outdated or store.meta.get("layout") != layout:
        settle(library)
        operate(library, work)


def rescale(library: Library) -> None:
    def work(batch: Batch) -> None:
        batch.reselect = True

    operate(library, work)


def forget_vanished(library: Library) -> None:
    """Held-back files that are no longer there aren't held back."""
    sources = library.store.sources
    if gone := [source for folder, source in sources.held() if not os.path.lexists(f"{folder}/{source.name}")]:
        with library.store.transaction():
            sources.forget(gone)
