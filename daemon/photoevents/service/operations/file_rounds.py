"""From source files to filed photos, round by round, for `import` and for the watcher."""

from collections.abc import Iterable

from photoevents.errors import Paused
from photoevents.exports.layout import Layout
from photoevents.filing.marker import INCOMING
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.plan import Wishes
from photoevents.service.intake.albums import name_arrivals
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.library_copies import check_copies, count_duplicates, note_new_copies
from photoevents.service.intake.newer_saves import note_retouched
from photoevents.service.intake.outcomes import Stored, store_round
from photoevents.service.intake.rounds import Reader, Round
from photoevents.service.intake.source_removal import remove_round_sources
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.operations.away_disks import store_around_away_disks
from photoevents.service.operations.repairs import repair_copies
from photoevents.service.operations.transaction import propagate
from photoevents.service.reading.jobs import Outcome
from photoevents.service.reading.workers import Workers


def file_families(
    library: Library, families: Iterable[list[Candidate]], rules: Rules, summary: Summary, *, reselect: bool = False
) -> None:
    """File them all, and count them in the summary. With `reselect`, end at a freshly selected scale."""
    layout = Layout()
    with Workers(library.disk) as workers:
        reader = Reader(library, workers, rules, layout, copies=not library.is_dry_run)
        for round_, is_last in reader.read_ahead(families):
            while again := _file_round(library, round_, rules, layout, summary, reselect=reselect and is_last):
                round_ = reader.start(again)
    for path, problem in layout.problems.items():
        summary.note(f"{path}: {problem}.")
    if summary.waits_for:  # as a pause, so that a daemon tries those files again
        raise summary.waits_for


def _file_round(
    library: Library, round_: Round, rules: Rules, layout: Layout, summary: Summary, *, reselect: bool
) -> list[Candidate]:
    """The stages, in the order of docs/promises.md. Returns the files that turn out to need copying after all."""
    candidates, copies = round_.candidates, round_.wait(library.activity)
    if copies:
        library.disk.sync(copies | {INCOMING})
    repair_copies(library, candidates)

    def work(ready: list[Candidate], catalog: Catalog) -> Stored:
        stored = store_round(catalog, library.disk, ready, rules, layout, action=summary.action, now=library.now())
        library.store.sources.save(stored.source_files)
        if rules.name:
            name_arrivals(catalog, stored.landed, rules.name, action=stored.summary.action)
        propagate(library, catalog, reselect=reselect, wishes=Wishes(successions=stored.successions))
        return stored

    stored = store_around_away_disks(library, candidates, work, summary)
    summary.absorb(stored.summary)
    note_retouched(library.store, stored.successions, summary)
    if library.is_dry_run:
        summary.counts.update("repaired" if file.damage else "duplicate" for _, file in stored.duplicates)
        return stored.again
    for copy in copies - stored.used_copies:
        library.disk.remove(copy)
    note_new_copies(library, stored)
    checked = check_copies(library, stored)
    doubted = count_duplicates(library.store, stored, checked.doubts, summary)
    doubted += remove_round_sources(library, candidates, stored, checked.read_back, summary)
    library.activity.check_not_interrupted()
    _pause_if_full(library, candidates)
    return stored.again + doubted


def _pause_if_full(library: Library, candidates: list[Candidate]) -> None:
    for candidate in candidates:
        if candidate.examined and candidate.examined.outcome == Outcome.NO_ROOM:
            library.check()
            raise Paused(f"Cannot file {candidate.path}: {candidate.examined.reason}. Nothing is lost.")
