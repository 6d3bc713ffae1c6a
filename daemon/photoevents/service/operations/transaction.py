"""The frame of every change to a library: one transaction that plans, and then the journal that carries it out."""

from collections.abc import Callable
from typing import NamedTuple

from photoevents.errors import BadInput, Paused
from photoevents.filing import marker
from photoevents.filing.disk import is_within
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.feed import announce
from photoevents.service.events import scale
from photoevents.service.events.calendar_names import name_from_calendars
from photoevents.service.events.inferred_times import infer_times
from photoevents.service.events.occasions import pin_occasions
from photoevents.service.events.scale import Reselect
from photoevents.service.events.search_words import update_search_words
from photoevents.service.events.summaries import summarise
from photoevents.service.events.wrong_clocks import flag_wrong_clocks
from photoevents.service.folders.plan import Plan, Wishes, plan_moves
from photoevents.service.library import Library
from photoevents.service.operations.journal import carry_out_journal
from photoevents.times import DAY
lazy from photoevents.service.events.cuts import update_cuts
lazy from photoevents.service.events.members import regroup

_NO_WISHES = Wishes()


class Disturbed(Exception):
    """Folders aren't as the database has them. Take in their hand edits, then try the transaction again."""

    def __init__(self, folders: set[str]) -> None:
        self.folders = folders


class DiskAway(Paused):
    """The plan needs a second disk that isn't there. It would hold up all later plans, so it isn't committed."""

    def __init__(self, folder: str, sources: set[str]) -> None:
        super().__init__(*marker.away(folder).args)
        self.sources = sources  # of the steps that need it


class Effects(NamedTuple):
    events: list[int]  # those that have changed
    plan: Plan


def transact[T](library: Library, work: Callable[[Catalog], T], *, careful: bool = False) -> T:
    """Commit the work, which ends with `propagate`. If `careful`, work that meets hand edits is `Disturbed`."""
    with library.store.transaction():
        catalog = Catalog(library.store)
        suspects = catalog.changes.suspect_folders if careful and not library.is_dry_run else ()
        try:
            result = work(catalog)
        except BadInput:
            if not suspects:  # else a photo that a request names may only be new to us
                raise
        if suspects:
            raise Disturbed(set(suspects))
        if not library.is_dry_run:
            update_search_words(library.store, catalog.changes)
            _check_deliverable(library)
    if not library.is_dry_run:
        carry_out_journal(library)
    return result


def _check_deliverable(library: Library) -> None:
    for folder in library.disk.away():
        library.disk.check()  # if the whole library has gone, its second disks seem to be away too
        steps = ((source, target or source) for _, source, target, _, _ in library.store.journal.all())
        if sources := {paths[0] for paths in steps if any(is_within(path, folder) for path in paths)}:
            raise DiskAway(library.disk.path(folder), sources)


def propagate(
    library: Library, catalog: Catalog, *, reselect: Reselect = Reselect.IF_GROWN, wishes: Wishes = _NO_WISHES
) -> Effects:
    """From the catalog's changes to times, cuts, events, a plan of moves in the journal, and the feed."""
    store, settings, changes, rescaled = library.store, library.settings, catalog.changes, False
    infer_times(catalog)
    pin_occasions(catalog, min_photos=settings.min_photos)
    is_due = scale.is_due(store, settings, reselect, has_changes=bool(changes.times))
    if changes.times or changes.times_to_regroup or is_due:
        if changes.times or is_due:
            rescaled = update_cuts(catalog, settings, reselect=is_due)
        regroup(catalog, min_photos=settings.min_photos)
    if not (changes.events_before or changes.photos or rescaled):
        return Effects([], Plan())
    summarise(catalog, settle_at=library.now() + settings.settle_days * DAY)
    name_from_calendars(catalog, settings)
    plan = plan_moves(catalog, library.disk, library.templates, min_photos=settings.min_photos, wishes=wishes)
    store.journal.add(plan.steps)
    flag_wrong_clocks(store, changes, now=library.now())
    return Effects(announce(store, changes, rescaled=rescaled), plan)
