"""Learning the user's taste from the events that they chose: by itself, and on `learn`."""

from dataclasses import asdict, replace
from pathlib import Path

from photoevents.errors import BadInput
from photoevents.service.events.learned import LABELS_CHANGED, Learned, read_learned, write_learned
from photoevents.service.library import Library
from photoevents.service.operations.journal import carry_out_journal
from photoevents.service.operations.upkeep import rescale
from photoevents.service.replies import Reply
from photoevents.service.requests import Learn
lazy from photoevents.analysis.timeline_sources import as_example, read_records
lazy from photoevents.detect.auto import Auto
lazy from photoevents.service.events.chosen_events import lesson_of_chosen_events

# A taste says how coarse the user likes events. Unasked, one is taken up only if it would have helped this often,
# on separate occasions.
_STEADY_OCCASIONS = 3


def run_learn(library: Library, request: Learn) -> Reply:
    """Take up a taste now if cross-validation agrees, or forget the one in use and stop learning."""
    if request.forget:
        _store(library, Learned(off=True))
        rescale(library)
        return {"applied": True, "summary": "Detection is back to its defaults, and learns nothing until `learn`."}
    if library.settings.method != "auto":
        raise BadInput("`learn` tunes the method auto, and the settings choose another.")
    if request.tree:
        lesson = Auto().lesson([as_example(read_records(Path(request.tree)))])
    else:
        lesson = lesson_of_chosen_events(library.store, least_occasions=0)
    before = read_learned(library.store)
    _store(library, Learned(asdict(lesson.taste)) if lesson.accepted else replace(before, off=False))
    if lesson.accepted:
        rescale(library)
    scores = {"events": lesson.events, "f_before": lesson.f_before, "f_after": lesson.f_after}
    return {"applied": lesson.accepted, "summary": lesson.summary, **scores}


def learn_by_itself(library: Library) -> None:
    """After an operation that changed the events that the user chose, learn from them again.

    No event changes yet, so that the next correction finds them as the user saw them.
    """
    store = library.store
    if not store.meta.get(LABELS_CHANGED):
        return
    before = read_learned(store)
    if library.settings.method == "auto" and not before.off:
        enough = len(store.timeline.chosen_events(limit=_STEADY_OCCASIONS)) == _STEADY_OCCASIONS
        lesson = lesson_of_chosen_events(store, least_occasions=_STEADY_OCCASIONS) if enough else None
        if lesson and lesson.accepted:
            _store(library, Learned(asdict(lesson.taste), by_itself=True))
        elif before.by_itself:
            _store(library, Learned())
    store.meta.set(LABELS_CHANGED, None)


def _store(library: Library, learned: Learned) -> None:
    if learned != read_learned(library.store):
        with library.store.transaction():
            write_learned(library.store, learned)
        carry_out_journal(library)
