"""One change on the feed for each event that a transaction has affected."""

from photoevents.service.catalog.changes import Changes
from photoevents.service.replies import Reply, event_replies
from photoevents_store import Store


def announce(store: Store, changes: Changes, *, rescaled: bool = False) -> list[int]:
    """Returns the ids of those events."""
    before = changes.events_before
    after = {event.id: event for event in store.events.get(before)}
    shown = {reply["id"]: reply for reply in event_replies(store, list(after.values()))}
    gone = [event for event in before.values() if event and event.id not in after]
    merged = {new for old, new in changes.flows if old not in after and before.get(old)}
    split = {old for old, new in changes.flows if new in after and before[new] is None}
    entries: list[tuple[str, Reply | None]] = [("rescaled", None)] if rescaled else []
    for event in sorted(after.values(), key=lambda event: (event.start, event.id)):
        old = before[event.id]
        if old is None:
            entries.append(("created", shown[event.id]))
        elif event.id in changes.altered or event_replies(store, [old], changes.paths_before) != [shown[event.id]]:
            kind = "merged" if event.id in merged else "split" if event.id in split else "updated"
            entries.append((kind, shown[event.id]))
    entries += [("deleted", reply) for reply in event_replies(store, gone, changes.paths_before)]
    store.feed.add(entries)
    return [reply["id"] for _, reply in entries if reply]
