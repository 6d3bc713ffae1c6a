"""Each touched event's dates, size, place, reason and parts, and when it will settle."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from msgspec.structs import replace

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events import scale
from photoevents.service.events.boundaries import parts_of, reason_of
from photoevents.service.events.learned import LABELS_CHANGED, read_learned
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.parts import decode_parts, encode_parts
lazy from photoevents.places.names import place_name
lazy from photoevents.places.towns import Position
lazy from photoevents.service.events.detector import stored_profile

type HomesAt = Callable[[float], list[Position]]
type Places = dict[tuple[int, int], str | None]  # by a part's first and last time

_FEW_ARRIVALS = 100


def summarise(catalog: Catalog, *, settle_at: float) -> None:
    """Update the touched events, and delete the empty ones. Those that have grown get a new time to settle."""
    store, events, emptied = catalog.store, [], []
    _settle_in_snapshots(catalog)
    homes = cache(lambda: _homes(store))
    for event in store.events.get(catalog.changes.events_before):
        count, start, finish = store.outline.extent(event.id)
        if not count:
            emptied.append(event.id)
            continue
        if start is not None and finish is not None:
            event = replace(event, start=start, finish=finish)
        needs_time = event.id in catalog.changes.grown or event.settle_at is None
        if needs_time and (event.hold == Hold.FOLLOWS or store.outline.has_unpinned(event.id)):
            event = replace(event, settle_at=settle_at)
        event = replace(event, count=count)
        lies_in = middle_folder(store, event) if store.outline.is_all_kept(event.id) else None
        # A settled event's parts may be folders, so only a change of its own photos changes them.
        if event.hold == Hold.FOLLOWS or event.reason is None or event.id in catalog.changes.altered:
            name_place = partial(_place_of_part, store, event.id, homes, _undisturbed_places(catalog, event))
            event = replace(event, parts=encode_parts(parts_of(store, event.id, name_place)))
        event = replace(event, place=place_of(store, event.id, homes), reason=reason_of(store, event.id))
        events.append(replace(event, lies_in=lies_in))
    catalog.events.delete(emptied)
    catalog.events.save_derived(events)
    _note_new_labels(catalog)


def middle_folder(store: Store, event: Event) -> int | None:
    """The folder in which the event's middle photo is kept."""
    return store.photos.of_event(event.id, offset=event.count // 2, limit=1)[0].kept_in


def place_of(store: Store, event: int, homes: Callable[[], HomesAt | None] = lambda: None) -> str | None:
    """The name of where the event took place, unless that is home."""
    return _place_name(store, event, homes, store.outline.positions(event))


def _undisturbed_places(catalog: Catalog, event: Event) -> Places:
    """After a few arrivals, the places of the parts that none fell in still hold. A reselection may move home."""
    times = catalog.changes.times
    if not times or not scale.is_stale(catalog.store) or sum(map(len, times.values())) > _FEW_ARRIVALS:
        return {}
    arrivals = catalog.changes.all_times()
    return {
        (part.start, part.finish): part.place
        for part in decode_parts(event.parts)
        if not any(part.start <= time <= part.finish for time in arrivals)
    }


def _place_of_part(
    store: Store, event: int, homes: Callable[[], HomesAt | None], known: Places, start: int, finish: int
) -> str | None:
    if (start, finish) in known:
        return known[start, finish]
    return _place_name(store, event, homes, store.outline.positions_between(event, start, finish))


def _place_name(
    store: Store, event: int, homes: Callable[[], HomesAt | None], positions: Sequence[Position]
) -> str | None:
    if not positions:
        return None
    homes_at, (start, _) = homes(), store.outline.span(event)
    return place_name(positions, homes_at(start) if homes_at else [])


def _homes(store: Store) -> HomesAt | None:
    profile = stored_profile(store)
    return profile.homes_at if profile else None


def _note_new_labels(catalog: Catalog) -> None:
    """Arrivals teach something only if they come pinned. A correction may also take the last pins off an event."""
    store, changes = catalog.store, catalog.changes
    if changes.times:
        has_news = store.timeline.any_chosen_photo(changes.photos)
    else:
        has_news = store.timeline.any_chosen_event(changes.events_before) or read_learned(store).by_itself
    if has_news:
        store.meta.set(LABELS_CHANGED, 1)


def _settle_in_snapshots(catalog: Catalog) -> None:
    """A new event that was found lying in a Snapshots folder stays there, and late photos belong there too."""
    in_snapshots = catalog.changes.in_snapshots
    new_events = [event for event, before in catalog.changes.events_before.items() if before is None]
    for event in new_events if in_snapshots else ():
        photos = catalog.store.photos.of_event(event)
        if all(photo.id in in_snapshots for photo in photos) and len({photo.kept_in for photo in photos}) == 1:
            catalog.photos.gather(photos)
            catalog.events.take_folder(event, photos[0].kept_in, Hold.SETTLED, is_small=True)
            catalog.events.settle([event])
