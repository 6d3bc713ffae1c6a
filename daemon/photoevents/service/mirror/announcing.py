"""One change on the feed for each event that a batch has affected."""

from collections.abc import Iterable
from typing import Any

from photoevents.service.batch import Batch
from photoevents.service.records import event_records
from photoevents_store import Store
from photoevents_store.events import Event


def announce(batch: Batch) -> list[int]:
    """Returns the ids of those events."""
    store, paths_before = batch.store, batch.paths_before
    after = {event.id: event for event in store.events.get(batch.before)}
    records = {record["id"]: record for record in event_records(store, list(after.values()))}
    gone = [event for event in batch.before.values() if event and event.id not in after]
    merged = {new for old, new in batch.flows if old not in after and batch.before.get(old)}
    split = {old for old, new in batch.flows if new in after and batch.before[new] is None}
    changes: list[tuple[str, dict[str, Any] | None]] = [("rescaled", None)] if batch.rescaled else []
    for event in sorted(after.values(), key=lambda event: (event.start, event.id)):
        old = batch.before[event.id]
        if old is None:
            changes.append(("created", records[event.id]))
        elif event.id in batch.altered or _differs(store, old, records[event.id], paths_before):
            kind = "merged" if event.id in merged else "split" if event.id in split else "updated"
            changes.append((kind, records[event.id]))
    changes += [("deleted", record) for record in event_records(store, gone, paths_before)]
    store.feed.add(changes)
    return [record["id"] for _, record in changes if record]


def announce_updates(store: Store, events: Iterable[int]) -> None:
    """For a change outside any batch."""
    store.feed.add(("updated", record) for record in event_records(store, store.events.get(events)))


def _differs(store: Store, old: Event, record: dict[str, Any], paths_before: dict[int, str]) -> bool:
    return event_records(store, [old], paths_before) != [record]
