"""`regroup`: the correction behind the light table's slider, whose dry run tells what becomes of folders and names."""

from photoevents.service.corrections import event_changes
from photoevents.service.library import Library
from photoevents.service.operations.correct import correct
from photoevents.service.operations.dry_runs import dry_run
from photoevents.service.replies import Reply, event_replies
from photoevents.service.requests import ApplyRegroup


def regroup(library: Library, request: ApplyRegroup) -> Reply:
    """The reply also has all the events of the range, as they were `before` and as they are `after`."""
    store, (first, last) = library.store, request.seconds()
    with dry_run(library, request.dry_run):
        events = store.outline.touching(first, last)
        if events:  # one that reaches out of the range is regrouped whole
            first, last = events[0].start, max(event.finish for event in events)
        before = event_replies(store, store.outline.touching(first, last))
        reply = correct("regroup", event_changes.regroup, library, request)
        return reply | {"before": before, "after": event_replies(store, store.outline.touching(first, last))}
