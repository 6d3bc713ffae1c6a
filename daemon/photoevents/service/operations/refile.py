"""`refile`: a correction that gives events back to detection."""

from collections.abc import Sequence

from photoevents.filing.plan import Phase, Step
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.corrections.old_times import reread_old_photos
from photoevents.service.corrections.pin_release import unsettle
from photoevents.service.events.scale import Reselect
from photoevents.service.library import Library
from photoevents.service.operations.correct import apply_correction
from photoevents.service.operations.dry_runs import dry_run
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.upkeep import apply_settings
from photoevents.service.replies import Reply
from photoevents.service.requests import Refile
from photoevents_store import Store
from photoevents_store.files import State


def refile(library: Library, request: Refile) -> Reply:
    """Apply today's detection and templates to all that the user hasn't pinned, or to the folders that they name."""
    with dry_run(library, request.dry_run) as planned_moves:
        take_in_hand_edits(library, everywhere=True)
        apply_settings(library)
        # A reselection reads the whole timeline, which a range shouldn't cost.
        reselect = Reselect.NOW if request.is_whole else Reselect.IF_GROWN
        reply, plan = apply_correction("refile", _refile, library, request, reselect=reselect)
        return reply | {"moved": _moved_files(library.store, plan.steps), "moves": planned_moves()}


def _refile(catalog: Catalog, library: Library, request: Refile) -> None:
    if not request.folders:
        reread_old_photos(catalog, library, request)
    unsettle(catalog, library, request)


def _moved_files(store: Store, steps: Sequence[Step]) -> int:
    """How many files have a new path, also by a new name of their folder."""
    renamed = [step.target for step in steps if step.phase == Phase.FOLDER and step.target]
    below = [folder.id for path in renamed for folder in store.folders.below(path)]
    folders = [*map(store.folders.find, renamed), *below]
    carried = {file.id for file in store.files.in_folders(folders) if file.state == State.PRESENT}
    return len(carried | {step.file for step in steps if step.phase == Phase.FILE and step.file})
