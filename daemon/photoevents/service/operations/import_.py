"""`import`: file some folders or zips once, and say whether every photo is now safe."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from photoevents.errors import Paused
from photoevents.service.activity import IMPORTING, Progress
from photoevents.service.events.calendar_names import calendar_problems
from photoevents.service.events.wrong_clocks import wrong_clocks
from photoevents.service.faults import pausing
from photoevents.service.intake.candidates import Rules, families_across, forget_vanished
from photoevents.service.intake.listing import Listing
from photoevents.service.intake.sources import check_name, check_sources, source_for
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

_NOTHING_NAMED = "Nothing new was filed, so no event was named. The command `rename` names one that is there."


def run_import(library: Library, request: Import) -> Reply:
    """A pause ends the import early, and is part of its reply."""
    check_sources(request.sources, library.location.root)
    check_name(request.name)
    sources = [
        source_for(path, library.settings, owner=request.owner, mode=request.mode, ignore=request.ignore)
        for path in request.sources
    ]
    summary, store = Summary(), library.store
    with _stoppable(library, request.ticket), dry_run(library, request.dry_run) as planned_moves:
        take_in_hand_edits(library, everywhere=True)
        apply_settings(library)
        forget_vanished(store)
        listing = Listing(sources, library.location, store, summary)
        _file_until_paused(library, listing, _rules(library, request), summary)
        if request.name and not (summary.counts["filed"] or summary.paused):
            summary.note(_NOTHING_NAMED)
        for sentence in calendar_problems(store):
            summary.note(sentence)
        details = {"sources": request.sources, "wrong_clocks": wrong_clocks(store), "moves": planned_moves()}
        return summary.reply() | details


def _rules(library: Library, request: Import) -> Rules:
    """A card that is filed without anyone's asking doesn't bring back what was undone, as a watched inbox doesn't."""
    asked_for = () if request.arrival else (State.UNDONE,)
    inboxes = [*(inbox.path for inbox in library.settings.inbox), *library.activity.inboxes]
    return Rules(
        retake=(State.UNDONE, State.DELETED) if request.again else asked_for,
        reread=(Verdict.ORPHAN, Verdict.INCOMPLETE) if request.incomplete else (Verdict.ORPHAN,),
        take_incomplete=request.incomplete,
        is_arrival=request.arrival or {*map(os.path.realpath, request.sources)} <= {*map(os.path.realpath, inboxes)},
        name=request.name,
    )


@contextmanager
def _stoppable(library: Library, ticket: str | None) -> Iterator[None]:
    """Once it has been stopped, not even the next start removes the sources that were due."""
    activity = library.activity
    activity.ticket = ticket
    try:
        activity.check_not_interrupted()
        yield
    finally:
        was_stopped, activity.ticket = activity.is_interrupted, None
        activity.stopped_tickets.discard(ticket or "")
        if was_stopped:
            with library.store.transaction():
                library.store.sources.call_off_removals()


def _file_until_paused(library: Library, listing: Listing, rules: Rules, summary: Summary) -> None:
    by_folder = (families_across(library.store, parts, rules, archives=listing.archives) for parts in listing.by_tree())
    progress = Progress(IMPORTING, sum(map(len, listing.names.values())))
    try:
        with pausing(), library.activity.showing(progress):
            file_families(library, chain.from_iterable(by_folder), rules, summary, is_import=True)
    except Paused as fault:
        if isinstance(fault.__cause__, CorruptDatabase):
            raise fault.__cause__ from None
        library.is_recovered = False
        summary.paused = str(fault)
