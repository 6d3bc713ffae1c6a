"""`refile`: a correction that gives events back to detection."""

from photoevents.service.corrections.unsettling import unsettle
from photoevents.service.library import Library
from photoevents.service.operations.correct import correct
from photoevents.service.operations.dry_runs import dry_run
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.upkeep import apply_settings
from photoevents.service.replies import Reply
from photoevents.service.requests import Refile


def refile(library: Library, request: Refile) -> Reply:
    """Apply today's detection and templates to all that the user hasn't pinned."""
    with dry_run(library, request.dry_run) as planned_moves:
        take_in_hand_edits(library, everywhere=True)
        apply_settings(library)
        # A reselection reads the whole timeline, which a range shouldn't cost.
        reply = correct("refile", unsettle, library, request, reselect=request.is_whole)
        return reply | {"moves": planned_moves()}
