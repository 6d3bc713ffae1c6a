"""Filing a round while a second disk is away: the files that belong there wait, and the others go on."""

from collections.abc import Callable
from functools import partial

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.reasons import DISK_AWAY
from photoevents.service.intake.summary import Summary
from photoevents.service.intake.tally import Stored
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import transact_around_hand_edits
from photoevents.service.operations.transaction import DiskAway

type Storing = Callable[[list[Candidate], Catalog], Stored]


def store_around_away_disks(library: Library, candidates: list[Candidate], store: Storing, summary: Summary) -> Stored:
    """Commit what `store` makes of the candidates, without those that must wait. The summary names them."""
    while True:
        try:
            return transact_around_hand_edits(library, partial(store, candidates))
        except DiskAway as fault:
            waiting = [candidate for candidate in candidates if candidate.staged in fault.sources]
            if not waiting:
                raise
            summary.waits_for = fault
            for candidate in waiting:
                summary.problem("held", candidate.path, DISK_AWAY)
            candidates = [candidate for candidate in candidates if candidate.staged not in fault.sources]
