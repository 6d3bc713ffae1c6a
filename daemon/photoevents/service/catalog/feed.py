"""One change on the feed for each event that a transaction has affected."""

from photoevents.service.catalog.changes import Changes
from photoevents.service.replies import event_replies
from photoevents_store import Store
from photoevents_store.feed import Change


def announce(store: Store, changes: Changes, *, rescaled: bool = False) -> list[int]:
    """Returns the ids of those events."""
    before = changes.events_before
    after = {event.id: event for event in store.events.get(before)}
    shown = {reply["id"]: reply for reply in event_replies(store, list(after.values()))}
    gone = [event for event in before.values() if event and event.id not in after]
    merged = {new for old, new in changes.flows if old not in after and before.get(old)}
    split = {old for old, new in changes.flows if new in after and before[new] is None}
    entries = [Change("rescaled")] if rescaled else []
    for event in sorted(after.values(), key=lambda event: (event.start, event.id)):
        old, reply = before[event.id], shown[event.id]
        if old is None:
            entries.append(Change("created", reply))
            continue
        (old_reply,) = event_replies(store, [old], changes.paths_before)
        if event.id in changes.altered or old_reply != reply:
            kind = "merged" if event.id in merged else "split" if event.id in split else "updated"
            has_moved = old_reply["folder"] != reply["folder"]
            entries.append(Change(kind, reply, was=old_reply["folder"] if has_moved else None))
    entries += [Change("deleted", reply) for reply in event_replies(store, gone, changes.paths_before)]
    store.feed.add(entries)
    return [entry.event["id"] for entry in entries if entry.event]
