"""Taking back the last import or correction."""

import os

from photoevents.errors import BadInput
from photoevents.filing.marker import UNDONE
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.corrections.reversal import affected_folders, reverse
from photoevents.service.folders.name_clashes import Clashes, give_names_back
from photoevents.service.hand_edits.differences import edited_folders
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import take_in_hand_edits, transact_around_hand_edits
from photoevents.service.operations.transaction import propagate, transact
from photoevents.service.replies import Reply, changed_events
from photoevents.service.requests import Request


def undo(library: Library, _: Request) -> Reply:
    store = library.store
    if (action := store.history.last()) is None:
        raise BadInput("There is nothing to undo.")
    take_in_hand_edits(library, edited_folders(library, affected_folders(store, action.id)))
    imported = len(store.files.of_action(action.id))

    def work(catalog: Catalog) -> tuple[list[int], Clashes]:
        wishes = reverse(catalog, action.id)
        store.history.drop(action.id)
        events, plan = propagate(library, catalog, wishes=wishes)
        return events, Clashes({**wishes.file_names, **plan.clashes.names}, plan.clashes.suffixes)

    changed, former = transact_around_hand_edits(library, work)
    if former.names:  # a name can be taken only now that the file which held it has left
        transact(library, lambda catalog: store.journal.add(give_names_back(catalog, library.disk, former)))
    undone = library.disk.path(UNDONE)
    kept_in = undone if os.path.isdir(undone) else None
    return {"undone": action.kind, "files": imported, "kept_in": kept_in} | changed_events(store, changed)
