"""Each touched event's dates, size and place, and the folder that it should have."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count

from photoevents.filing.names import numbered, unnumbered
from photoevents.service.batch import Batch
from photoevents.times import DAY
from photoevents_store.events import Event, Hold, Member
from photoevents_store.folders import fold
from photoevents_store.photos import Kept, Pin

Position = tuple[float, float]


def summarise(batch: Batch) -> dict[int, str]:
    """Update or delete the touched events. Returns the folder of each event that is free to move."""
    store = batch.store
    homes = _homes(batch)
    events, emptied, folders = [], [], {}
    _settle_in_snapshots(batch)
    for event in store.events.get(batch.before):
        if not (members := store.events.members(event.id)):
            emptied.append(event.id)
            continue
        event = _with_settling_time(batch, _summarised(event, members, homes), members)
        if _is_free(batch, event):
            event, snapshots = _with_wanted_folder(batch, event, members)
            if snapshots:
                folders[event.id] = snapshots
        events.append(event)
    store.events.delete(emptied)
    store.events.save(events)
    return folders | _numbered_folders(batch, events)


def _settle_in_snapshots(batch: Batch) -> None:
    """A new event that was found lying in a Snapshots folder stays there, and late photos belong there too."""
    store = batch.store
    for event in [event for event, before in batch.before.items() if before is None] if batch.apart else ():
        photos = store.photos.of_event(event)
        if all(photo.id in batch.apart for photo in photos) and len({photo.kept_in for photo in photos}) == 1:
            store.photos.update([photo.id for photo in photos], kept=Kept.NO, kept_in=None)
            store.events.update([event], folder=photos[0].kept_in, is_small=1)
            store.events.settle([event])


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


def _own(members: list[Member]) -> list[Member]:
    """Photos that the user brought in from other times don't give the folder its dates or its place."""
    return [member for member in members if member.pin != Pin.GUEST] or members


def _range_of(members: list[Member], event: Event) -> tuple[int, int]:
    times = [member.taken for member in members if member.taken is not None]
    return (times[0], times[-1]) if times else (event.start, event.finish)


def _summarised(event: Event, members: list[Member], homes: Callable[[int], list[Position]]) -> Event:
    start, finish = _range_of(members, event)
    own = _own(members)
    place = place_of(own, lambda: homes(_range_of(own, event)[0]))
    lies_in = members[len(members) // 2].kept_in if all(member.kept_in for member in members) else None
    return event._replace(start=start, finish=finish, count=len(members), place=place, lies_in=lies_in)


def _with_settling_time(batch: Batch, event: Event, members: list[Member]) -> Event:
    unsettled = event.hold == Hold.FOLLOWS or any(member.pin == Pin.NONE for member in members)
    if unsettled and (event.id in batch.grown or event.settle_at is None):
        return event._replace(settle_at=batch.library.now() + batch.library.settings.settle_days * DAY)
    return event


def _with_wanted_folder(batch: Batch, event: Event, members: list[Member]) -> tuple[Event, str | None]:
    """Also gives the Snapshots folder, if the event belongs in one."""
    library = batch.library
    start, finish = _range_of(_own(members), event)
    if chosen := batch.refold.get(event.id):
        return event._replace(wanted=None if event.is_small else chosen), chosen if event.is_small else None
    if event.count < library.settings.min_photos and event.name is None:
        return event._replace(is_small=1, wanted=None), library.templates.snapshots(start)
    return event._replace(is_small=0, wanted=library.templates.event(start, finish, event.name or event.place)), None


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
        folders[event.id] = next(filter(is_open, _choices(batch, event)))
        given.add(fold(folders[event.id]))
    return folders


def _choices(batch: Batch, event: Event) -> Iterator[str]:
    """An undo gives an event the number that it had, even if a lower one is free by now."""
    wanted, former = event.wanted or "", batch.returns.folders.get(event.id)
    if former and unnumbered(former) == wanted:
        yield former
    yield from (numbered(wanted, number) for number in count(1))
