"""A correction is one transaction that `undo` can take back."""

from collections.abc import Callable

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.scale import Reselect
from photoevents.service.folders.plan import Plan
from photoevents.service.hand_edits.differences import edited_folders
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import transact_around_hand_edits
from photoevents.service.operations.transaction import propagate
from photoevents.service.replies import Reply, changed_events
from photoevents.service.requests import Request

type Change[R: Request] = Callable[[Catalog, Library, R], Reply | None]  # it may add to the reply


def correct[R: Request](kind: str, change: Change[R], library: Library, request: R) -> Reply:
    """The reply has the events that have changed, oldest first, and the `action` by which `undo` knows it."""
    reply, _ = apply_correction(kind, change, library, request)
    return reply


def apply_correction[R: Request](
    kind: str, change: Change[R], library: Library, request: R, *, reselect: Reselect = Reselect.IF_GROWN
) -> tuple[Reply, Plan]:
    """As `correct`, with the plan that has been carried out."""
    history = library.store.history

    def work(catalog: Catalog) -> tuple[Reply, Plan]:
        action = history.begin(kind, library.now())
        with history.recording(action):
            details = change(catalog, library, request) or {}
            # A correction must start from what the user sees.
            catalog.folders.suspect(edited_folders(library, catalog.changes.paths_before.values()))
            events, plan = propagate(library, catalog, reselect=reselect)
        history.add_leftovers(action, plan.leftovers)
        return changed_events(library.store, events) | {"action": action} | details, plan

    return transact_around_hand_edits(library, work)
