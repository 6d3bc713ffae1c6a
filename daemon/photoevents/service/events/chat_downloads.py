"""Pictures saved from a messenger join an event of their day. They are on no track, so they make and bridge none."""

from collections import defaultdict
from functools import cache

from photoevents.media.facts import Genre
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.sizes import belongs_in_snapshots
from photoevents.spans import merged
from photoevents.times import DAY
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Photo, Pin


def place_chat_downloads(catalog: Catalog, *, min_photos: int) -> None:
    """On the days of all changed times and events. Those of a day without an event make a small one of their own."""
    store, changes = catalog.store, catalog.changes
    if not store.photos.has_genre(Genre.CHAT):
        return
    days = [(time // DAY, time // DAY) for time in {*changes.all_times(), *changes.times_to_regroup}]
    days += [(event.start // DAY, event.finish // DAY) for event in changes.events_before.values() if event]
    days += [(start // DAY, finish // DAY) for start, finish in map(store.outline.span, changes.grown) if start]
    by_day: defaultdict[int, list[Photo]] = defaultdict(list)
    for first, last in merged(days, join_within=1):
        for photo in store.photos.of_genre(Genre.CHAT, first * DAY, (last + 1) * DAY - 1):
            if photo.pin <= Pin.SETTLED:
                by_day[photo.time // DAY].append(photo)

    @cache
    def is_small(event: int) -> bool:
        return belongs_in_snapshots(store, store.events.get([event])[0], min_photos)

    grown = store.events.get(changes.grown if by_day else ())
    emerged = {event.id for event in grown if _has_emerged(store, event, min_photos) and not is_small(event.id)}
    for day, photos in by_day.items():
        shots = _events_on(store, day)
        if shots := [(time, event) for time, event in shots if not is_small(event)] or shots:
            _join_nearest(catalog, photos, shots, emerged)
        else:
            _make_their_own(catalog, photos)


def _events_on(store: Store, day: int) -> list[tuple[int, int]]:
    """The (time, event) of the day's photos; or, on a trip's day without any, of the trip's photo before it."""
    first, last = day * DAY, (day + 1) * DAY - 1
    points = [point for point in store.timeline.points(first, last) if point.pin != Pin.GUEST]
    if not points:
        for owner in store.timeline.owners():
            before, after = store.timeline.before(owner, first), store.timeline.after(owner, last)
            later = {point.event for point in store.timeline.points(after, after) if point.pin != Pin.GUEST}
            points += [point for point in store.timeline.points(before, before) if point.event in later]
    return [(point.taken, point.event) for point in points if point.event]


def _join_nearest(catalog: Catalog, photos: list[Photo], shots: list[tuple[int, int]], emerged: set[int]) -> None:
    """A download that has settled in Snapshots leaves them only for an event that late photos have brought."""
    in_snapshots = {event.id for event in catalog.store.events.get({photo.event for photo in photos}) if event.is_small}
    for photo in photos:
        _, nearest = min((abs(time - photo.time), event) for time, event in shots)
        if photo.pin == Pin.NONE or (nearest in emerged and photo.event in in_snapshots):
            catalog.photos.pin([photo], Pin.NONE)
            catalog.photos.assign([photo], nearest)


def _has_emerged(store: Store, event: Event, min_photos: int) -> bool:
    """Whether the event is still taking shape, or has just gained an event's worth of photos."""
    count, _, _ = store.outline.extent(event.id)
    return event.hold == Hold.FOLLOWS or count - event.count >= min_photos


def _make_their_own(catalog: Catalog, photos: list[Photo]) -> None:
    """They share an event that holds nothing else, which one of them may have already."""
    ids = {photo.id for photo in photos}
    events = sorted(filter(None, {photo.event for photo in photos}))
    own = (event for event in events if all(photo.id in ids for photo in catalog.store.photos.of_event(event)))
    if free := [photo for photo in photos if photo.pin == Pin.NONE]:
        catalog.photos.assign(free, next(own, None) or catalog.events.create())
