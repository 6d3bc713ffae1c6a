"""From source files to filed photos, round by round, for `import` and for the watcher."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from photoevents.errors import Paused
from photoevents.exports.layout import Layout
from photoevents.filing.disk import Disk
from photoevents.filing.marker import INCOMING
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.scale import Reselect
from photoevents.service.folders.plan import Wishes
from photoevents.service.intake.albums import name_arrivals
from photoevents.service.intake.candidates import Candidate, Rules
from photoevents.service.intake.library_copies import check_copies, count_duplicates, note_new_copies
from photoevents.service.intake.newer_saves import note_retouched
from photoevents.service.intake.outcomes import store_round
from photoevents.service.intake.rounds import Reader, Round
from photoevents.service.intake.source_removal import remove_round_sources
from photoevents.service.intake.summary import Summary
from photoevents.service.intake.tally import Stored
from photoevents.service.library import Library
from photoevents.service.operations.away_disks import store_around_away_disks
from photoevents.service.operations.repairs import repair_copies
from photoevents.service.operations.transaction import propagate
from photoevents.service.reading.jobs import Outcome
from photoevents.service.reading.workers import Workers

_WORTH_UNCACHING_BYTES = 1 << 18


def file_families(
    library: Library, families: Iterable[list[Candidate]], rules: Rules, summary: Summary, *, is_import: bool = False
) -> None:
    """File them all, and count them in the summary. An import ends at a freshly selected scale."""
    layout = Layout()
    with Workers(library.disk) as workers:
        reader = Reader(library, workers, rules, layout, copies=not library.is_dry_run)
        for round_, is_last in reader.read_ahead(families):
            reselect = Reselect.IF_GROWN
            if is_import:
                reselect = Reselect.IF_WORTH_IT if is_last else Reselect.IF_GROWN_MUCH
            while again := _file_round(library, round_, rules, layout, summary, reselect=reselect):
                round_ = reader.start(again)
    for path, problem in layout.problems.items():
        summary.note(f"{path}: {problem}.")
    if summary.waits_for:  # as a pause, so that a daemon tries those files again
        raise summary.waits_for


def _file_round(
    library: Library, round_: Round, rules: Rules, layout: Layout, summary: Summary, *, reselect: Reselect
) -> list[Candidate]:
    """The stages, in the order of docs/promises.md. Returns the files that turn out to need copying after all."""
    candidates, copies = round_.candidates, round_.wait(library.activity)

    def work(ready: list[Candidate], catalog: Catalog) -> Stored:
        stored = store_round(catalog, library.disk, ready, rules, layout, action=summary.action, now=library.now())
        library.store.sources.save(stored.source_files)
        if rules.name:
            name_arrivals(catalog, stored.landed, rules.name, action=stored.summary.action)
        propagate(library, catalog, reselect=reselect, wishes=Wishes(successions=stored.successions))
        synced.result()  # the plan may be made while the copies are on their way to the disk, but not committed
        return stored

    with ThreadPoolExecutor(1) as background:
        synced = background.submit(_sync_copies, library.disk, candidates, copies)
        repair_copies(library, candidates, synced)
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


def _sync_copies(disk: Disk, candidates: list[Candidate], copies: set[str]) -> None:
    if copies:
        disk.sync(copies | {INCOMING})
        disk.uncache(_large_copies(candidates))  # or a card would push all other programs' files out of memory


def _large_copies(candidates: list[Candidate]) -> Iterator[str]:
    """A hard link is left out, since it shares its memory with its source."""
    for candidate in candidates:
        is_copied = candidate.examined and candidate.examined.copied and not candidate.examined.linked
        if is_copied and candidate.staged and candidate.size > _WORTH_UNCACHING_BYTES:
            yield candidate.staged


def _pause_if_full(library: Library, candidates: list[Candidate]) -> None:
    for candidate in candidates:
        if candidate.examined and candidate.examined.outcome == Outcome.NO_ROOM:
            library.check()
            raise Paused(f"Cannot file {candidate.path}: {candidate.examined.reason}. Nothing is lost.")
