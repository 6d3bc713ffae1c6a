"""Reading a library: its state, its events and its changes. Any thread may, while the writer works."""

import os
from typing import NamedTuple

from photoevents.errors import NotFound
from photoevents.filing import marker
from photoevents.service.activity import Activity
from photoevents.service.catalog.damage import damage_warnings
from photoevents.service.catalog.lookups import event_named, events_at
from photoevents.service.events import learned
from photoevents.service.events.calendar_names import calendar_problems
from photoevents.service.events.wrong_clocks import wrong_clocks
from photoevents.service.location import Location
from photoevents.service.replies import Reply, event_replies, photo_replies
from photoevents.service.requests import ListChanges, ListEvents, ListPhotos, Request, ShowEvent
from photoevents.settings import Settings
from photoevents_store import Store
from photoevents_store.events import Event
from photoevents_store.search import Search
from photoevents_store.sources import Verdict
from photoevents_store.timeline import EARLIEST
lazy from photoevents.service.views.search_terms import terms_of

HELD_LISTED = 1000


class View(NamedTuple):
    """A library as it is at one moment."""

    store: Store
    location: Location
    settings: Settings
    activity: Activity
    pending: int  # counted before that moment, so that 0 means that the store has it all


def status(view: View, _: Request) -> Reply:
    """What the library holds, what its writer is doing, and what needs the user's attention."""
    store, activity = view.store, view.activity
    unfinished = not store.journal.is_empty() or store.feed.has_unpublished()
    undoable, arrival = store.history.undoable(), store.history.undoable(arrival=True)
    held_count, held_files = _held_back(store)
    return {
        "photos": store.meta.get("photos"),
        "events": store.meta.get("events"),
        "pending": max(view.pending, int(unfinished)),
        "held": held_count,
        "scale_minutes": store.meta.get("scale_minutes"),
        "seq": store.feed.published(),
        "library": view.location.root,
        "running": activity.running,
        "inboxes": activity.inboxes,
        "paused": activity.paused,
        "warnings": [
            *dict.fromkeys([*activity.warnings.copy().values(), *_away_disks(view)]),
            *damage_warnings(store, view.location.root),
            *calendar_problems(store),
        ],
        "progress": activity.progress_reply(),
        "held_files": held_files,
        "cards": activity.cards,
        "learned": learned.description(store),
        "wrong_clocks": wrong_clocks(store),
        "undo": undoable and undoable.kind,
        "undo_action": undoable and undoable.id,
        "arrival": arrival and {"action": arrival.id, "files": store.history.file_count(arrival.id)},
    }


def _away_disks(view: View) -> list[str]:
    """A daemon warns of these by itself. Without one, a dead link or a bare mount point shows them."""
    if view.activity.running:
        return []
    paths = [f"{view.location.root}/{folder}" for folder in view.store.folders.second_disks()]
    return [str(marker.away(path)) for path in paths if _is_bare(path)]


def _is_bare(path: str) -> bool:
    try:
        return not os.listdir(path)
    except OSError:
        return os.path.lexists(path)


def _held_back(store: Store) -> tuple[int, list[Reply]]:
    """How many files are held back, and the first of them. One that has gone, as with its card, no longer is."""
    known = [(os.path.join(folder, source.name), source) for folder, source in store.sources.held(HELD_LISTED)]
    listed = [
        {"path": path, "reason": source.reason, "incomplete": source.verdict == Verdict.INCOMPLETE}
        for path, source in known
        if os.path.lexists(path)
    ]
    return store.sources.held_count() - len(known) + len(listed), listed


def events(view: View, request: ListEvents) -> Reply:
    """All events, those that match `q`, or those of a folder."""
    if request.folder:
        in_folder = events_at(view.store, view.location.root, request.folder)
        return {"events": event_replies(view.store, in_folder), "next": None}
    start, _, event = request.after.partition("_")
    after = (int(start), int(event)) if request.after else (EARLIEST, 0)
    found = _page_of_events(view.store, request, after)
    page = found[: request.limit]
    following = f"{page[-1].start}_{page[-1].id}" if len(found) > len(page) else None
    return {"events": event_replies(view.store, page), "next": following}


def _page_of_events(store: Store, request: ListEvents, after: tuple[int, int]) -> list[Event]:
    """With one more than the limit, if there is one."""
    (first, last), limit = request.seconds(), request.limit + 1
    if terms := terms_of(request.q):
        ids = Search(store.db).matching(terms, first, last, after=after, limit=limit)
        return sorted(store.events.get(ids), key=lambda event: (event.start, event.id))
    return store.events.page(first, last, after=after, limit=limit)


def event(view: View, request: ShowEvent) -> Reply:
    """An event with a page of its photos."""
    return _with_photos(view, event_named(view.store, request.id), request)


def current_event(view: View, request: ListPhotos) -> Reply:
    """The newest event, with a page of its photos."""
    if newest := view.store.events.newest():
        return _with_photos(view, newest[0], request)
    raise NotFound("There are no events yet.")


def _with_photos(view: View, event: Event, request: ListPhotos) -> Reply:
    return event_replies(view.store, [event])[0] | _photos(view, event.id, request)


def undated(view: View, request: ListPhotos) -> Reply:
    """How many photos have no date, and a page of them."""
    return {"count": view.store.photos.undated_count()} | _photos(view, None, request)


def _photos(view: View, event: int | None, request: ListPhotos) -> Reply:
    found = view.store.photos.of_event(event, offset=request.after, limit=request.limit + 1)
    return {
        "photos": photo_replies(view.store, view.location.root, found[: request.limit]),
        "next": request.after + request.limit if len(found) > request.limit else None,
    }


def changes(view: View, request: ListChanges) -> Reply:
    """A page of the feed of changes, after the number `since`."""
    found = view.store.feed.since(request.since, request.limit + 1)
    page = found[: request.limit]
    return {"changes": page, "next": page[-1]["seq"] if len(found) > len(page) else None}


def inboxes(view: View, _: Request) -> Reply:
    """Those being watched, or else those that `run` would watch."""
    watched = view.activity.inboxes
    return {"inboxes": list(watched) or [inbox.path for inbox in view.settings.inbox], "watched": bool(watched)}
