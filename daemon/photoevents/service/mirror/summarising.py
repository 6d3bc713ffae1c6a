"""Each touched event's dates, size and place, and the folder that it should have."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import count

from photoevents.filing.names import numbered
from photoevents.service.batch import Batch
from photoevents.times import DAY
from photoevents_store.events import Event, Hold, Member
from photoevents_store.folders import fold
from photoevents_store.photos import Pin

Position = tuple[float, float]


def summarise(batch: Batch) -> dict[int, str]:
    """Update or delete the touched events. Returns the folder of each event that is free to move."""
    store = batch.store
    homes = _homes(batch)
    events, emptied, folders = [], [], {}
    for event in store.events.get(batch.before):
        if members := store.events.members(event.id):
            event, snapshots = _summarised(batch, event, members, homes)
            events.append(event)
            if snapshots:
                folders[event.id] = snapshots
        else:
            emptied.append(event.id)
    store.events.delete(emptied)
    store.events.save(events)
    return folders | _numbered_folders(batch, events)


def _homes(batch: Batch) -> Callable[[int], list[Position]]:
    @cache
    def lookup() -> Callable[[float], list[Position]]:
        from photoevents.service.mirror.detector import stored_profile  # needs numpy, which a rename doesn't

        profile = stored_profile(batch.store)
        return profile.homes_at if profile else lambda seconds: []

    return lambda seconds: lookup()(seconds)


def place_of(members: Sequence[Member], homes: Callable[[], list[Position]]) -> str | None:
    positions = [(m.lat, m.lon) for m in members if m.lat is not None and m.lon is not None]
    if not positions:
        return None
    from photoevents.places.names import place_name

    return place_name(positions, homes())


def _is_free(batch: Batch, event: Event) -> bool:
    return event.hold == Hold.FOLLOWS or event.id in batch.refold or event.folder is None


def _summarised(
    batch: Batch, event: Event, members: list[Member], homes: Callable[[int], list[Position]]
) -> tuple[Event, str | None]:
    """The event brought up to date, and its Snapshots folder if it should move to one."""
    library = batch.library
    times = [member.taken for member in members if member.taken is not None] or [event.start, event.finish]
    # Photos that the user brought in from other times don't give the folder its dates or its place.
    own = [member for member in members if member.pin != Pin.GUEST and member.taken is not None]
    start, finish = (own[0].taken or 0, own[-1].taken or 0) if own else (times[0], times[-1])
    kept_in = {member.kept_in for member in members}
    unsettled = event.hold == Hold.FOLLOWS or any(member.pin == Pin.NONE for member in members)
    if unsettled and (event.id in batch.grown or event.settle_at is None):
        event = event._replace(settle_at=library.now() + library.settings.settle_days * DAY)
    event = event._replace(
        start=times[0],
        finish=times[-1],
        count=len(members),
        place=place_of(own or members, lambda: homes(start)),
        lies_in=None if None in kept_in else members[len(members) // 2].kept_in,
    )
    if not _is_free(batch, event):
        return event, None
    snapshots = library.templates.snapshots(start)
    if event.folder is None and event.lies_in and kept_in == {batch.store.folders.find(snapshots)}:
        # Indexed where it lay in Snapshots, so late photos belong there too.
        return event._replace(is_small=1, hold=Hold.SETTLED, wanted=None), snapshots
    if chosen := batch.refold.get(event.id):
        return event._replace(wanted=None if event.is_small else chosen), chosen if event.is_small else None
    if event.count < library.settings.min_photos and event.name is None:
        return event._replace(is_small=1, wanted=None), snapshots
    wanted = library.templates.event(start, finish, event.name or event.place)
    return event._replace(is_small=0, wanted=wanted), None


def _numbered_folders(batch: Batch, events: list[Event]) -> dict[int, str]:
    """Events that want one folder are numbered in time order, around the folders that are held."""
    store = batch.store
    wanted = {event.wanted for event in (*events, *batch.before.values()) if event and event.wanted}
    rivals = {event.id: event for event in store.events.wanting(wanted) if _is_free(batch, event)}
    leaving = rivals.keys() | {event.id for event in events if event.is_small and _is_free(batch, event)}
    given: set[str] = set()

    def is_open(folder: str) -> bool:
        return fold(folder) not in given and all(other.id in leaving for other in store.events.at_path(folder))

    folders = {}
    for event in sorted(rivals.values(), key=lambda event: (event.start, event.finish, event.count, event.id)):
        folders[event.id] = next(filter(is_open, (numbered(event.wanted or "", n) for n in count(1))))
        given.add(fold(folders[event.id]))
    return folders
