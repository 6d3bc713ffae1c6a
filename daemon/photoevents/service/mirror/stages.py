"""From a change in the database to folders that mirror it: the stages that every operation ends with."""

from collections.abc import Callable
from typing import TypeVar

from photoevents.service.batch import Batch
from photoevents.service.library import Library
from photoevents.service.mirror import selection
from photoevents.service.mirror.announcing import announce
from photoevents.service.mirror.clocks import check_clocks
from photoevents.service.mirror.finishing import finish
from photoevents.service.mirror.placing import place
from photoevents.service.mirror.retiming import retime
from photoevents.service.mirror.summarising import summarise

T = TypeVar("T")


def transact(library: Library, work: Callable[[Batch], T], *, careful: bool = False) -> T:
    """Do the work and plan all that follows from it in one transaction; then carry the plan out."""
    with library.store.transaction():
        batch = Batch(library, careful=careful)
        result = work(batch)
        conclude(batch)
    finish(library)
    return result


def conclude(batch: Batch) -> list[int]:
    """Run the stages, and leave the batch empty. Returns the events that have changed."""
    store = batch.store
    batch.reselect = batch.reselect and (
        bool(batch.moments) or selection.is_stale(store) or selection.is_outdated(store, batch.library.settings)
    )
    if batch.moments or batch.to_regroup or batch.reselect:
        from photoevents.service.mirror import cutting, grouping  # numpy is slow to import

        retime(batch)
        if batch.moments or batch.reselect:
            cutting.cut(batch)
        grouping.regroup(batch)
    changed = []
    if batch.before or batch.photos or batch.rescaled:
        place(batch, summarise(batch))
        check_clocks(batch)
        changed = announce(batch)
    store.journal.add(batch.steps)
    batch.clear()
    return changed
