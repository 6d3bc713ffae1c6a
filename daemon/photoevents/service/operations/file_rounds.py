"""From source files to filed photos, round by round, for `import` and for the watcher."""

from collections.abc import Iterable

from photoevents.errors import Paused
from photoevents.filing.marker import INCOMING
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.examination import Outcome
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.outcomes import Stored, check_copies, store_round
from photoevents.service.intake.rounds import Reader, Round
from photoevents.service.intake.source_removal import remove_round_sources
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import transact_around_hand_edits
from photoevents.service.operations.transaction import propagate
from photoevents.service.workers import Workers


def file_families(
    library: Library, families: Iterable[list[Candidate]], rules: Rules, summary: Summary, *, reselect: bool = False
) -> None:
    """File them all, and count them in the summary. With `reselect`, end at a freshly selected scale."""
    with Workers(library.disk) as workers:
        reader = Reader(library, workers, rules, copies=not library.is_dry_run)
        for round_, is_last in reader.read_ahead(families):
            if again := _file_round(library, round_, rules, summary, reselect=reselect and is_last):
                _file_round(library, reader.start(again), rules, summary, reselect=reselect and is_last)


def _file_round(library: Library, round_: Round, rules: Rules, summary: Summary, *, reselect: bool) -> list[Candidate]:
    """The stages, in the order of docs/promises.md. Returns the files that turn out to need copying after all."""
    candidates, copies = round_.candidates, round_.wait(library.activity.progress)
    if copies:
        library.disk.sync(copies | {INCOMING})

    def work(catalog: Catalog) -> Stored:
        stored = store_round(catalog, candidates, rules, action=summary.action, now=library.now())
        if not library.is_dry_run:
            catalog.folders.suspect(check_copies(library.store, library.disk, stored))
        library.store.sources.save(stored.source_files)
        propagate(library, catalog, reselect=reselect)
        return stored

    stored = transact_around_hand_edits(library, work)
    summary.absorb(stored.summary)
    for copy in copies - stored.used_copies:
        library.disk.remove(copy)
    if not library.is_dry_run:
        remove_round_sources(library, candidates, stored, summary)
    for candidate in candidates:
        if candidate.examined and candidate.examined.outcome == Outcome.NO_ROOM:
            library.check()
            raise Paused(f"Cannot file {candidate.path}: {candidate.examined.reason}. Nothing is lost.")
    return stored.again
