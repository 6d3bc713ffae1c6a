"""From cuts to events: join the owners' segments, respect the pins, and keep the ids stable."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from photoevents.detect import household
from photoevents.detect.timeline import Timeline
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.chat_downloads import place_chat_downloads
from photoevents.service.events.new_evidence import follow_redated, free_redated, reopen, repin_redated
from photoevents.service.events.occasions import beyond_occasions
from photoevents.spans import PAUSE_SECONDS, merged, spans
from photoevents.times import HOUR
from photoevents_store import Store
from photoevents_store.events import Event
from photoevents_store.photos import Pin
from photoevents_store.timeline import Point

LARGE_EVENT_PHOTOS = 500  # reading a smaller one costs about as much as asking whether that is needed


def regroup(catalog: Catalog, *, min_photos: int) -> None:
    """Give every unpinned photo near the catalog's changes its event."""
    store = catalog.store
    free_redated(catalog)
    repin_redated(catalog)
    groups = _changed_groups(catalog)
    evidence = [group for group in groups if any(p.event is None or p.id in catalog.changes.redated for p in group)]
    reopened = [reopen(catalog, group, _enclosing_event(store, group), min_photos=min_photos) for group in evidence]
    if any(reopened):
        groups = _changed_groups(catalog)
    unclaimed = [rest for group in groups if (rest := _join_pinned(catalog, group))]
    for group, event in zip(unclaimed, inherited_ids(store, unclaimed), strict=True):
        catalog.photos.assign(group, event or catalog.events.create())
    place_chat_downloads(catalog, min_photos=min_photos)
    follow_redated(catalog)


def _changed_groups(catalog: Catalog) -> list[list[Point]]:
    """Detection's groups around the changes, but for those that are a large event already."""
    groups = []
    for first, last in _stretches(catalog):
        if event := _lone_large_event(catalog, first, last):
            catalog.photos.assign(catalog.store.photos.unassigned_between(first, last), event)
        else:
            groups += groups_of(catalog.store.timeline.points(first, last))
    return groups


def _lone_large_event(catalog: Catalog, first: int, last: int) -> int | None:
    """The event that is all of the stretch, but for new photos. This spares an arrival the reading of its photos."""
    store, changes = catalog.store, catalog.changes
    events = store.events.touching(first, last)
    # The stored dates of an event that has been touched may be out of date, so its photos could be anywhere.
    if len(events) != 1 or changes.events_before or changes.in_snapshots:
        return None
    (event,) = events
    if event.count < LARGE_EVENT_PHOTOS or event.is_small or event.start < first or event.finish > last:
        return None
    owners = [owner for owner in store.timeline.owners() if store.timeline.after(owner, first - 1) <= last]
    if len(owners) != 1 or store.timeline.segment_start(owners[0], last) > first:
        return None
    return event.id


def _join_pinned(catalog: Catalog, group: list[Point]) -> list[Point]:
    """Give pinned events the free photos beside and between their own. Returns the other free photos."""
    free = [point for point in group if point.pin == Pin.NONE]
    willing = [point for point in free if point.id not in catalog.changes.in_snapshots]
    if anchors := [point for point in group if point.pin.draws_neighbours]:
        apart = beyond_occasions(willing, anchors)
        _join_nearest(catalog, [point for point in willing if point.id not in apart], anchors)
        return [point for point in free if point.id in apart or point.id in catalog.changes.in_snapshots]
    if willing and (event := _enclosing_event(catalog.store, willing)):
        catalog.photos.assign(willing, event)
    else:
        return free
    return [point for point in free if point.id in catalog.changes.in_snapshots]


def _enclosing_event(store: Store, points: list[Point]) -> int | None:
    """Late photos fill a pause in a pinned event. An event that already lay in that pause stays its own."""
    for owner in sorted({point.owner for point in points}):
        event = store.events.enclosing(owner, points[0].taken, points[-1].taken, within=PAUSE_SECONDS)
        if event and all(point.event in (None, event) for point in points):
            return event
    return None


def groups_of(points: Sequence[Point]) -> list[list[Point]]:
    """Detection's events among the photos of whole segments."""
    labels, current = [], {}
    for index, point in enumerate(points):
        if point.cut or point.owner not in current:
            current[point.owner] = index
        labels.append(current[point.owner])
    if len(current) > 1:
        labels = household.join(timeline_of(points), np.array(labels)).tolist()
    groups = defaultdict(list)
    for label, point in zip(labels, points, strict=True):
        groups[label].append(point)
    return list(groups.values())


def timeline_of(points: Sequence[Point]) -> Timeline:
    rows = [(point.owner, point.taken, point.lat, point.lon) for point in points]
    owner, seconds, lat, lon = np.array(rows, dtype=np.float64).reshape(-1, 4).T.copy()
    return Timeline(seconds, lat, lon, owner.astype(np.int64))


def inherited_ids(store: Store, groups: Sequence[Sequence[Point]], *, from_anchored: bool = False) -> list[int | None]:
    """The id that each group keeps. In a split or a merge, the larger part keeps it."""
    shares = Counter((index, point.event) for index, group in enumerate(groups) for point in group if point.event)
    taken = set() if from_anchored else store.events.anchored({event for _, event in shares})
    ids: list[int | None] = [None] * len(groups)
    for index, event in sorted(shares, key=lambda share: (-shares[share], -len(groups[share[0]]), share)):
        if ids[index] is None and event not in taken:
            ids[index] = event
            taken.add(event)
    return ids


def _join_nearest(catalog: Catalog, free: list[Point], anchors: list[Point]) -> None:
    times = [anchor.taken for anchor in anchors]
    joining = defaultdict(list)
    for point in free:
        after = bisect_left(times, point.taken)
        nearest = min(anchors[max(after - 1, 0) : after + 1], key=lambda anchor: abs(anchor.taken - point.taken))
        joining[nearest.event].append(point)
    for event, photos in joining.items():
        catalog.photos.assign(photos, event)


def _stretches(catalog: Catalog) -> list[tuple[int, int]]:
    """Ranges of time around the changes that no segment, and no unpinned event, reaches out of."""
    store = catalog.store
    changed = spans([*catalog.changes.times_to_regroup, *catalog.changes.all_times()], join_within=6 * HOUR)
    reach = household.REACH_SECONDS
    near = {e.id: e for first, last in changed for e in store.events.touching(first - reach, last + reach)}
    stretches = merged(_widened(store, changed))
    # Only these are asked for pins, since finding none takes a look at each photo.
    reaching_out = {event.id: event for event in near.values() if not _lies_within(event, stretches)}
    anchored = store.events.anchored(reaching_out)
    seeds = [(event.start, event.finish) for event in reaching_out.values() if event.id not in anchored]
    return merged([*stretches, *_widened(store, merged(seeds))])


def _lies_within(event: Event, stretches: list[tuple[int, int]]) -> bool:
    following = bisect_left(stretches, (event.start + 1,))
    return following > 0 and event.finish <= stretches[following - 1][1]


def _widened(store: Store, seeds: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    owners, done = store.timeline.owners(), None
    for seed in seeds:
        if done is None or seed[1] > done:
            first, done = whole_segments(store, owners, *seed)
            yield first, done


def whole_segments(store: Store, owners: Sequence[int], first: int, last: int) -> tuple[int, int]:
    """Widen a range until it holds every segment that touches it, or that could join one that does."""
    timeline = store.timeline
    reach = household.REACH_SECONDS if len(owners) > 1 else 0
    while True:
        before = first, last
        for owner in owners:
            for edge in (before[0] - reach, before[1] + reach):
                start = timeline.segment_start(owner, edge)
                end = timeline.segment_end(owner, start)
                if end >= before[0] - reach:
                    first, last = min(first, start), max(last, end)
            earliest = timeline.after(owner, before[0] - reach - 1)
            if earliest <= before[1] + reach:
                first = min(first, timeline.segment_start(owner, earliest))
        if (first, last) == before or not reach:
            return first, last
