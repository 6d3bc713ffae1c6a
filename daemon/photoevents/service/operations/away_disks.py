"""Filing a round while a second disk is away: the files that belong there wait, and the others go on."""

from collections.abc import Callable
from functools import partial

from photoevents.filing import marker
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.outcomes import Stored
from photoevents.service.intake.reasons import DISK_AWAY
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import transact_around_hand_edits

Storing = Callable[[list[Candidate], Catalog], Stored]


class _Undeliverable(Exception):
    """The plan takes these copies to the folder of a disk that is away."""

    def __init__(self, copies: set[str], folder: str) -> None:
        self.copies, self.folder = copies, folder


def store_around_away_disks(library: Library, candidates: list[Candidate], store: Storing, summary: Summary) -> Stored:
    """Commit what `store` makes of the candidates, without those that must wait. The summary names them."""
    while True:
        try:
            return transact_around_hand_edits(library, partial(_store_if_deliverable, library, candidates, store))
        except _Undeliverable as fault:
            summary.waits_for = marker.away(library.disk.path(fault.folder))
            for candidate in candidates:
                if candidate.staged in fault.copies:
                    summary.problem("held", candidate.path, DISK_AWAY)
            candidates = [candidate for candidate in candidates if candidate.staged not in fault.copies]


def _store_if_deliverable(library: Library, candidates: list[Candidate], store: Storing, catalog: Catalog) -> Stored:
    stored = store(candidates, catalog)
    for folder in library.disk.away():
        going_there = {step[1] for step in library.store.journal.all() if (step[2] or "").startswith(f"{folder}/")}
        if copies := going_there & stored.used_copies:
            raise _Undeliverable(copies, folder)
    return stored
