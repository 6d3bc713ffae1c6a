"""`import`: file some folders once, and say whether every photo is now safe."""

from itertools import chain

from photoevents.errors import Paused
from photoevents.service.activity import IMPORTING, Progress
from photoevents.service.events.wrong_clocks import wrong_clocks
from photoevents.service.faults import pausing
from photoevents.service.intake.candidates import Rules, families, forget_vanished
from photoevents.service.intake.sources import Listing, check_sources, source_for
from photoevents.service.intake.summary import Summary
from photoevents.service.library import Library
from photoevents.service.operations.dry_runs import dry_run
from photoevents.service.operations.file_rounds import file_families
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.upkeep import apply_settings
from photoevents.service.replies import Reply
from photoevents.service.requests import Import
from photoevents_store import CorruptDatabase
from photoevents_store.files import State
from photoevents_store.sources import Verdict


def run_import(library: Library, request: Import) -> Reply:
    check_sources(request.sources, library.location.root)
    sources = [source_for(path, library.settings, owner=request.owner, mode=request.mode) for path in request.sources]
    rules = Rules(
        retake=(State.UNDONE, State.DELETED) if request.again else (State.UNDONE,),
        reread=(Verdict.ORPHAN, Verdict.INCOMPLETE) if request.incomplete else (Verdict.ORPHAN,),
        take_incomplete=request.incomplete,
    )
    with dry_run(library, request.dry_run) as planned_moves:
        take_in_hand_edits(library, everywhere=True)
        apply_settings(library)
        forget_vanished(library.store)
        listing = Listing(sources, library.location)
        summary = _file_until_paused(library, listing, rules)
        summary.add_unread(listing)
        return summary.reply() | {"wrong_clocks": wrong_clocks(library.store), "moves": planned_moves()}


def _file_until_paused(library: Library, listing: Listing, rules: Rules) -> Summary:
    summary, folders = Summary(), listing.folders.items()
    by_folder = (families(library.store, source, folder, names, rules) for folder, (source, names) in folders)
    library.activity.progress = Progress(IMPORTING, sum(len(names) for _, (_, names) in folders))
    try:
        with pausing():
            file_families(library, chain.from_iterable(by_folder), rules, summary, reselect=True)
    except Paused as fault:
        if isinstance(fault.__cause__, CorruptDatabase):
            raise fault.__cause__ from None
        library.is_recovered = False
        summary.paused = str(fault)
    finally:
        library.activity.progress = None
    return summary
