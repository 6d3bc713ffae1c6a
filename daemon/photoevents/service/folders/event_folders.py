"""The folder that each touched event should have, if it is free to get another."""

import os
from collections.abc import Iterator, Mapping
from itertools import count

from msgspec.structs import replace

from photoevents.filing.names import Templates, numbered, unnumbered
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.changes import Changes
from photoevents.service.events.sizes import belongs_in_snapshots
from photoevents.service.folders.whose import whose_event
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.folders import fold


def choose_folders(
    catalog: Catalog, templates: Templates, *, min_photos: int, preferred: Mapping[int, str]
) -> dict[int, str]:
    """The paths, by event. An event keeps the number of its `preferred` path, even if a lower one is free."""
    store, changes = catalog.store, catalog.changes
    events, snapshots = [], {}
    for event in store.events.get(changes.events_before):
        if _is_free(changes, event):
            requested = changes.requested_folders.get(event.id)
            is_small = event.is_small if requested else belongs_in_snapshots(store, event, min_photos)
            folder = requested or template_folder(store, templates, replace(event, is_small=is_small))
            if is_small:
                snapshots[event.id] = folder
            events.append(replace(event, is_small=is_small, wanted=None if is_small else _as_text(folder)))
    catalog.events.save_derived(events)
    return snapshots | _numbered_folders(store, changes, events, preferred)


def template_folder(store: Store, templates: Templates, event: Event) -> str:
    """The folder that the templates give the event, before any number."""
    start, finish = store.outline.span(event.id)
    if event.is_small:
        return templates.snapshots(start, whose_event(store, templates.snapshots_folder, event.id))
    whose = whose_event(store, templates.event_folder, event.id)
    return templates.event(start, finish, event.name or event.place, whose)


def _as_text(folder: str) -> str:
    """`Event.wanted` is stored as text, and a folder that the user made needn't be UTF-8."""
    return os.fsencode(folder).decode(errors="replace")


def _is_free(changes: Changes, event: Event) -> bool:
    return event.hold == Hold.FOLLOWS or event.id in changes.requested_folders or event.folder is None


def _numbered_folders(
    store: Store, changes: Changes, free: list[Event], preferred: Mapping[int, str]
) -> dict[int, str]:
    """Events that want one folder are numbered in time order, around the folders that are held."""
    wanted = {event.wanted for event in (*free, *changes.events_before.values()) if event and event.wanted}
    rivals = {event.id: event for event in store.events.wanting(wanted) if _is_free(changes, event)}
    leaving = rivals.keys() | {event.id for event in free if event.is_small}
    given: set[str] = set()

    def is_open(folder: str) -> bool:
        return fold(folder) not in given and all(other.id in leaving for other in store.events.at_path(folder))

    folders = {}
    for event in sorted(rivals.values(), key=lambda event: (event.start, event.finish, event.count, event.id)):
        folder = changes.requested_folders.get(event.id) or event.wanted or ""
        folders[event.id] = next(filter(is_open, _choices(folder, preferred.get(event.id))))
        given.add(fold(folders[event.id]))
    return folders


def _choices(wanted: str, preferred: str | None) -> Iterator[str]:
    if preferred and unnumbered(preferred) == wanted:
        yield preferred
    yield from (numbered(wanted, number) for number in count(1))
