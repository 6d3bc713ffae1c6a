"""What time and the settings bring about: settling, reselecting the scale, and following new templates."""

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.feed import announce
from photoevents.service.events import scale
from photoevents.service.events.calendar_names import have_calendars_changed, note_calendars
from photoevents.service.events.scale import Reselect
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import transact_around_hand_edits
from photoevents.service.operations.transaction import propagate, transact


def settle(library: Library) -> None:
    """Pin the events that have been quiet for long enough, because catalogs and backups point at their paths."""

    def work(catalog: Catalog) -> None:
        catalog.events.settle(due)
        announce(library.store, catalog.changes)

    if due := library.store.events.due_to_settle(library.now()):
        transact(library, work)


def apply_settings(library: Library) -> None:
    """For the operations that file: they bring the library in line with the settings that they were given."""
    library.adopt_settings()
    follow_settings(library)


def follow_settings(library: Library) -> None:
    """Events that haven't settled follow new templates, calendars and granularity."""
    store, layout = library.store, library.layout
    outdated = bool(store.meta.get("photos")) and scale.is_outdated(store, library.settings)

    def work(catalog: Catalog) -> None:
        catalog.events.review(store.events.following())
        store.meta.set("layout", layout)
        note_calendars(store, library.settings)
        propagate(library, catalog, reselect=Reselect.NOW if outdated else Reselect.IF_GROWN)

    if outdated or store.meta.get("layout") != layout or have_calendars_changed(store, library.settings):
        settle(library)
        transact_around_hand_edits(library, work)


def rescale(library: Library) -> None:
    """Select the scale again, if the timeline has changed since the last time."""
    transact_around_hand_edits(library, lambda catalog: propagate(library, catalog, reselect=Reselect.NOW))
