"""A named folder whose photos form one run in time becomes an event."""

from collections import Counter

from photoevents.filing.names import Fit, Templates, safe_part
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.pins import put
from photoevents.service.events.summaries import place_of
from photoevents.service.hand_edits.folder_labels import label_of, main_run
from photoevents.service.hand_edits.placements import Placements, Way
from photoevents.titles.folder_names import is_chosen_name
from photoevents_store import Store
from photoevents_store.events import Event, Hold, NamedBy
from photoevents_store.photos import Kept, Photo, Pin


def event_from_folder(
    catalog: Catalog, templates: Templates, path: str, placed: list[Photo], placements: Placements
) -> Event | None:
    """Make the folder an event's, now that these photos have been `placed` in it. None if it is no event."""
    store = catalog.store
    if (label := label_of(templates, path)) is None:
        return None
    folder = store.folders.find(path)
    if all((placements[photo.id].folder, placements[photo.id].way) == (folder, Way.RECORDED) for photo in placed):
        return None  # it was no event before the rebuild either
    # A running daemon sees a slow move photo by photo, so those that came before count too.
    earlier = [photo for photo in store.photos.kept_in(folder) if photo.id not in placements]
    photos = placed + earlier
    by_hand = any(placements[photo.id].by_hand for photo in placed)
    if label.name and not (label.is_dated or by_hand or is_chosen_name(label.name)):
        return None  # a heap such as "iPhone backup", however few days it holds so far
    inside = _run_of(templates, path, label, photos, by_hand)
    if not inside or not (label.is_dated or label.name is None or _stands_out(store, inside, by_hand)):
        return None
    event = _whole_event(store, photos) or catalog.events.create()
    catalog.photos.gather(earlier)
    put(catalog, list(set(photos) - set(inside)), event, Pin.GUEST)
    put(catalog, inside, event, Pin.ANCHOR if by_hand else Pin.SETTLED)
    if not by_hand and _holds_no_decision(store, templates, event, label):
        hold, name = Hold.SETTLED, None
    else:
        hold, name = Hold.BY_HAND, label.name
        catalog.photos.pin(inside, Pin.ANCHOR)
    catalog.events.take_folder(event, store.folders.id_of(path), hold)
    is_found = name is not None and not by_hand and not label.is_dated
    catalog.events.name(event, name, NamedBy.FOLDER if is_found else NamedBy.PERSON)
    store.history.spare(photos=[photo.id for photo in photos], events=[event])
    return store.events.get([event])[0]


def dissolve_if_outgrown(catalog: Catalog, path: str, placed: list[Photo], placements: Placements) -> None:
    """A heap that is still being copied into the library looks like one occasion at first, and then no longer does."""
    store = catalog.store
    arriving = [photo for photo in placed if placements[photo.id].way is Way.NEW]
    for event in store.events.in_folders([store.folders.find(path)]) if arriving else ():
        if (event.named_by, event.hold) != (NamedBy.FOLDER, Hold.BY_HAND) or not event.folder:
            continue
        members = store.photos.of_event(event.id)
        if not main_run(photo.time for photo in (*members, *arriving) if photo.taken is not None):
            catalog.photos.keep([photo for photo in members if not photo.kept], Kept.INDEXED, event.folder)
            catalog.photos.pin(members, Pin.NONE)
            catalog.photos.regroup(members)
            catalog.photos.assign([photo for photo in members if photo.taken is None], None)
            catalog.events.name(event.id, None)
            catalog.events.take_folder(event.id, None, Hold.FOLLOWS)


def _run_of(templates: Templates, path: str, label: Fit, photos: list[Photo], by_hand: bool) -> list[Photo]:
    """The photos of the event's own time; none if the folder has no such time."""
    dated = [photo for photo in photos if photo.taken is not None]
    times = [photo.time for photo in dated]
    if label.is_dated and times and path.startswith(templates.event(min(times), max(times), label.name)):
        return dated  # its name gives just these dates, however long the pauses
    run = main_run(times, is_deliberate=by_hand or label.is_dated)
    return [photo for photo in dated if run[0] <= photo.time <= run[1]] if run else []


def _stands_out(store: Store, inside: list[Photo], by_hand: bool) -> bool:
    """False for a pick: one photo that was set aside, or a few with many others between them."""
    times, most = [photo.time for photo in inside], 2 * len(inside)
    is_lone = by_hand and len(inside) == 1
    return not is_lone and store.timeline.count(min(times), max(times), limit=most + 1) <= most


def _whole_event(store: Store, photos: list[Photo]) -> int | None:
    """The largest event that has come here with all its photos keeps its id."""
    counts = Counter(photo.event for photo in photos)
    whole = [event for event in store.events.get(counts) if event.count == counts[event.id]]
    return max(whole, key=lambda event: event.count).id if whole else None


def _holds_no_decision(store: Store, templates: Templates, event: int, label: Fit) -> bool:
    """Whether the name is only dates, or what we would have called it ourselves."""
    if label.name is None:
        return True
    place = place_of(store, event)
    is_ours = label.is_dated or "{dates}" not in templates.event_folder
    return is_ours and place is not None and label.name == safe_part(place)
