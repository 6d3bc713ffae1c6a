"""`import`: file some folders once, and say whether every photo is now safe."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from photoevents.errors import BadInput, Paused
from photoevents.filing.marker import INCOMING
from photoevents.filing.plan import Phase
from photoevents.service.activity import IMPORTING, Progress
from photoevents.service.faults import pausing
from photoevents.service.intake.candidates import Rules, families
from photoevents.service.intake.rounds import Intake
from photoevents.service.intake.scanning import Origin, Skipped, origin_for, refuse_inside_library, walk
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.records import Record
from photoevents.service.requests import Import
from photoevents.service.survey.reconciling import reconcile
from photoevents.service.upkeep import apply_settings, forget_vanished
from photoevents.service.views.state import wrong_clocks
from photoevents_store import CorruptDatabase
from photoevents_store.files import State
from photoevents_store.sources import Verdict


def check_sources(sources: Sequence[str], root: str) -> None:
    for source in sources:
        if not os.path.isabs(source):
            raise BadInput(f"A source must be an absolute path, and {source} isn't.")
        if not os.path.exists(source):
            raise BadInput(f"There is no file or folder {source}.")
        refuse_inside_library(os.path.realpath(source), root)


def run_import(library: Library, request: Import) -> Record:
    check_sources(request.sources, library.location.root)
    origins = [origin_for(s, library.settings, owner=request.owner, mode=request.mode) for s in request.sources]
    rules = Rules(
        retake=(State.UNDONE, State.DELETED) if request.again else (State.UNDONE,),
        reread=(Verdict.ORPHAN, Verdict.INCOMPLETE) if request.incomplete else (Verdict.ORPHAN,),
        take_incomplete=request.incomplete,
    )
    with rehearsal(library, request.dry_run) as moves:
        reconcile(library, everywhere=True)
        apply_settings(library)
        forget_vanished(library)
        summary = _import(library, origins, rules)
        return summary.record() | {"wrong_clocks": wrong_clocks(library.store), "moves": moves()}


def _import(library: Library, origins: list[Origin], rules: Rules) -> Summary:
    skipped, intake = Skipped(), Intake(library, rules)
    listed: dict[str, tuple[Origin, set[str]]] = {}
    for origin in origins:
        for folder, names in walk(origin.path, library.location, skipped):
            listed.setdefault(folder, (origin, set()))[1].update(names)
    summary = intake.summary
    library.activity.progress = Progress(IMPORTING, sum(len(names) for _, names in listed.values()))
    try:
        with pausing():
            groups = (
                families(library.store, origin, folder, names, rules) for folder, (origin, names) in listed.items()
            )
            intake.run((family for group in groups for family in group), reselect=True)
    except Paused as fault:
        if isinstance(fault.__cause__, CorruptDatabase):
            raise fault.__cause__ from None
        library.is_recovered = False
        summary.paused = str(fault)
    finally:
        library.activity.progress = None
    others = summary.counts["ignored"]
    summary.counts["ignored"] += skipped.housekeeping + skipped.links
    for folder, reason in skipped.unreadable.items():
        summary.problem("failed", folder, reason)
    if others:
        summary.note(f"{others} of the ignored files are no photo, video or sidecar, and weren't copied.")
    if skipped.links:
        summary.note(f"{skipped.links} of the ignored files are links, pipes or devices, which are never followed.")
    if any(origin.mode_in(folder) != origin.mode for folder, (origin, _) in listed.items()):
        summary.note(
            "Files in a sync tool's folder were copied, not moved, because a deletion there reaches your other "
            'devices. Only `mode = "move"` in that [[inbox]] setting moves them.'
        )
    return summary


@contextmanager
def rehearsal(library: Library, wanted: bool) -> Iterator[Callable[[], list[Record]]]:
    """If wanted, all that is done inside is only planned. Gives a function that lists the planned moves."""
    if not wanted:
        yield list
        return
    library.rehearsing, settings = True, library.settings
    try:
        with library.store.rehearsal():
            yield lambda: _planned_moves(library)
    finally:
        library.rehearsing = not library.exists
        library.use(settings)


def _planned_moves(library: Library) -> list[Record]:
    return [
        {"from": source.removeprefix(f"{INCOMING}/"), "to": target}
        for phase, source, target, _, _ in library.store.journal.all()
        if phase <= Phase.FILE
    ]
