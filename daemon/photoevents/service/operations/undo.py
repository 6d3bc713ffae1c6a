"""Taking back the last import or correction."""

import os

from photoevents.errors import BadInput
from photoevents.filing.marker import UNDONE
from photoevents.filing.plan import REPLACED
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.corrections.reversal import affected_folders, reverse, what_stays
from photoevents.service.events.occasions import take_back_albums
from photoevents.service.folders.name_clashes import Clashes, give_names_back
from photoevents.service.folders.successions import without_way_back
from photoevents.service.hand_edits.differences import edited_folders
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import take_in_hand_edits, transact_around_hand_edits
from photoevents.service.operations.transaction import propagate, transact
from photoevents.service.replies import Reply, changed_events
from photoevents.service.requests import Undo
from photoevents_store.history import Action, History


def undo(library: Library, request: Undo) -> Reply:
    """Returns what has been taken back, the events that have changed, and what was `kept` and why."""
    store = library.store
    action = _chosen(store.history, request)
    take_in_hand_edits(library, edited_folders(library, affected_folders(store, action.id)))
    staying = {file.id: file.name for file in without_way_back(store, library.disk, action.id)}
    imported = store.history.file_count(action.id) - len(staying)
    kept = what_stays(store, action.id)
    kept += [f"Kept {name}, because its earlier save is no longer in {REPLACED}." for name in staying.values()]

    def work(catalog: Catalog) -> tuple[list[int], Clashes]:
        take_back_albums(catalog, action.id, min_photos=library.settings.min_photos)
        wishes = reverse(catalog, action.id, staying)
        store.history.drop(action.id)
        events, plan = propagate(library, catalog, wishes=wishes)
        return events, Clashes({**wishes.file_names, **plan.clashes.names}, plan.clashes.suffixes)

    changed, former = transact_around_hand_edits(library, work)
    if former.names:  # a name can be taken only now that the file which held it has left
        transact(library, lambda catalog: store.journal.add(give_names_back(catalog, library.disk, former)))
    undone = library.disk.path(UNDONE)
    kept_in = undone if os.path.isdir(undone) else None
    return {"undone": action.kind, "files": imported, "kept_in": kept_in, "kept": kept} | changed_events(store, changed)


def _chosen(history: History, request: Undo) -> Action:
    action = history.undoable(arrival=request.arrival)
    if request.action and request.action != (action and action.id):
        raise BadInput("That is no longer the last change, so nothing was undone.")
    if action:
        return action
    if request.arrival:
        raise BadInput("There is no arrival to undo.")
    advice = " `photoevents undo --arrival` takes back the last arrival." if history.undoable(arrival=True) else ""
    raise BadInput(f"There is nothing to undo.{advice}")
