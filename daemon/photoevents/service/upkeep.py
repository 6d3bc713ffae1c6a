"""What comes before and around every operation: recovery, indexing, settling, and changed settings."""

import os
from collections.abc import Callable
from typing import TypeVar

from photoevents.errors import BadInput
from photoevents.filing.disk import child
from photoevents.filing.marker import INCOMING
from photoevents.service.batch import Batch
from photoevents.service.faults import pausing
from photoevents.service.intake.releasing import release_sources
from photoevents.service.library import Library
from photoevents.service.mirror import selection
from photoevents.service.mirror.finishing import finish
from photoevents.service.survey.indexing import index
from photoevents.service.survey.reconciling import operate, reconcile
from photoevents_store import CorruptDatabase

T = TypeVar("T")


def perform(library: Library, operation: Callable[[], T]) -> T:
    """Run an operation on a library that is ready for it. A fault of the disk becomes `Paused`."""
    with pausing():
        try:
            return _attempt(library, operation)
        except CorruptDatabase as error:
            library.replace_database(error)
        return _attempt(library, operation)


def _attempt(library: Library, operation: Callable[[], T]) -> T:
    try:
        with library.store.db.explained():
            library.check()
            _recover(library)
            _follow_settings(library)
            settle(library)
            return operation()
    except BaseException as error:
        library.is_recovered = library.is_recovered and isinstance(error, BadInput)
        if isinstance(error, OSError):
            library.check()  # a missing disk is the better explanation
        raise


def _recover(library: Library) -> None:
    if library.is_recovered:
        return
    if library.exists:
        interrupted = not library.store.journal.is_empty()
        finish(library)
        library.disk.make_folder(INCOMING)
        for name in library.disk.names(INCOMING) or ():  # no plan refers to them, and their sources remain
            library.disk.remove(child(INCOMING, name))
        if interrupted:
            reconcile(library, everywhere=True)
        release_sources(library)
    if not library.store.meta.get("indexed"):
        index(library)
    library.is_recovered = True


def _follow_settings(library: Library) -> None:
    """Events that haven't settled follow new templates and a new granularity."""
    store, settings = library.store, library.settings
    layout = f"{settings.min_photos} {settings.event_folder} {settings.snapshots_folder}"
    outdated = bool(store.meta.get("photos")) and selection.is_outdated(store, settings)

    def work(batch: Batch) -> None:
        batch.touch(store.events.following())
        batch.reselect = outdated
        store.meta.set("layout", layout)

    if outdated or store.meta.get("layout") != layout:
        settle(library)
        operate(library, work)


def settle(library: Library) -> None:
    """Pin the events that have been quiet for long enough."""
    if due := library.store.events.due_to_settle(library.now()):
        with library.store.transaction():
            library.store.events.settle(due)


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
