"""Events that nobody has named take the title of the calendar entry that fits them, until they settle."""

import json
from functools import lru_cache
lazy from statistics import mode

from photoevents.settings import Settings
from photoevents.text import escaped
from photoevents_store import Store
from photoevents_store.events import Event, Hold, NamedBy
lazy from photoevents.service.catalog.catalog import Catalog
lazy from photoevents.titles.calendar_files import read_calendars, version_of
lazy from photoevents.titles.calendars import Calendar


def name_from_calendars(catalog: Catalog, settings: Settings) -> None:
    """Name the touched events that are free to get another folder. Snapshots stay unnamed."""
    store, changes = catalog.store, catalog.changes
    events = [
        event
        for event in store.events.get(changes.events_before)
        if (event.name is None and settings.calendars) or (event.name and event.named_by == NamedBy.CALENDAR)
        if event.hold == Hold.FOLLOWS or (event.hold == Hold.SETTLED and event.id in changes.requested_folders)
    ]
    if not events:
        return
    calendar, problems = _load(tuple(settings.calendars), store.meta.get("calendars"))
    for event in events:
        is_event = event.count >= settings.min_photos
        title = _title_for(store, calendar, event) if is_event else None
        # A calendar that can't be read just now, as in the middle of a sync, takes no name away.
        if title != event.name and (title or not problems or not is_event):
            catalog.events.name(event.id, title, NamedBy.CALENDAR if title else NamedBy.PERSON)


def have_calendars_changed(store: Store, settings: Settings) -> bool:
    """Whether they differ from those that `note_calendars` last saw."""
    return bool(store.meta.get("calendars") != _version(settings))


def note_calendars(store: Store, settings: Settings) -> None:
    """Read the calendars as they are now, and keep what is wrong with them for `calendar_problems`."""
    version = _version(settings)
    _, problems = _load(tuple(settings.calendars), version) if version else (None, {})
    sentences = [f"The calendar {escaped(path)} has a fault: {problem}." for path, problem in problems.items()]
    store.meta.set("calendars", version)
    store.meta.set("calendar_problems", json.dumps(sentences))


def calendar_problems(store: Store) -> list[str]:
    """A sentence for each calendar that couldn't be read whole."""
    return list(json.loads(store.meta.get("calendar_problems", "[]")))


def _version(settings: Settings) -> str | None:
    if not settings.calendars:
        return None
    return version_of(settings.calendars)


@lru_cache(maxsize=1)
def _load(paths: tuple[str, ...], version: str | None) -> tuple[Calendar, dict[str, str]]:
    entries, problems = read_calendars(paths)
    return Calendar(entries), problems


def _title_for(store: Store, calendar: Calendar, event: Event) -> str | None:
    if not (photos := store.outline.sample(event.id)):
        return None
    offsets = [photo.offset_seconds for photo in photos if photo.offset_seconds is not None]
    return calendar.title_for([photo.taken for photo in photos], offset_seconds=mode(offsets) if offsets else None)
