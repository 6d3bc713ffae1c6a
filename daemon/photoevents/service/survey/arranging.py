"""What it means that photos lie where the user put them: another event, a new one, or only another place."""

from collections import defaultdict

from photoevents.filing.disk import ancestors
from photoevents.service.batch import Batch
from photoevents.service.correct.pinning import gather, gather_companions, join, put
from photoevents.service.survey.founding import found_event
from photoevents.service.survey.landings import Landing, Way
from photoevents.service.survey.meanings import label_of, subject_of
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Kept, Photo, Pin

Homes = dict[int, Landing]


def arrange(batch: Batch, homes: Homes) -> None:
    store = batch.store
    paths = store.folders.paths(home.folder for home in homes.values())
    subjects = {folder: _subject(batch, folder, path) for folder, path in paths.items()}
    by_subject = defaultdict(list)
    for photo, home in homes.items():
        by_subject[subjects[home.folder]].append(photo)
    sources = {photo.event for photo in store.photos.get(p for p, home in homes.items() if home.by_hand)}
    for path in sorted(by_subject, key=lambda path: path.split("/")):  # a folder before those inside it
        _take(batch, path, store.photos.get(by_subject[path]), homes)
    # The user is at work in those folders, so they must not be renamed or dissolved for having shrunk.
    store.events.settle([e.id for e in store.events.get(sources) if not e.is_small and not e.lies_in])
    store.history.spare(photos=homes)


def _subject(batch: Batch, folder: int, path: str) -> str:
    return path if batch.store.events.in_folders([folder]) else subject_of(batch.library.templates, path)


def _take(batch: Batch, path: str, photos: list[Photo], homes: Homes) -> None:
    if event := _event_at(batch, path) or _event_around(batch, path, photos):
        _enter(batch, event, photos, homes)
    elif founded := found_event(batch, path, photos, homes):
        _enter(batch, founded, batch.store.photos.of_event(founded.id), homes)
    elif batch.library.templates.is_snapshots(path):
        _take_snapshots(batch, path, photos, homes)
    elif path == batch.library.templates.undated():
        _take_undated(batch, photos, homes)
    else:
        _keep(batch, photos, homes)


def _event_at(batch: Batch, path: str) -> Event | None:
    events = batch.store.events.in_folders([batch.store.folders.find(path) or 0])
    return next((event for event in events if not event.is_small), None)


def _event_around(batch: Batch, path: str, photos: list[Photo]) -> Event | None:
    """The event that the folder is a part of, as `Wedding/Speeches` is of `Wedding`."""
    label = label_of(batch.library.templates, path)
    for above in ancestors(path):
        if event := _event_at(batch, above):
            own = [member.taken for member in batch.store.events.members(event.id) if member.taken is not None]
            times = [photo.taken for photo in photos if photo.taken is not None]
            overlaps = not own or not times or (own[0] <= max(times) and min(times) <= own[-1])
            return event if overlaps or label is None or any(p.event == event.id for p in photos) else None
    return None


def _enter(batch: Batch, event: Event, photos: list[Photo], homes: Homes) -> None:
    """The photos belong to the event, and lie in its folder or in one below."""
    store = batch.store
    landed = [photo for photo in photos if photo.id in homes]
    strangers = [photo for photo in landed if photo.event != event.id]
    below = [photo for photo in landed if homes[photo.id].folder != event.folder]
    gather(batch, landed)
    join(batch, strangers, event.id)
    gather_companions(batch, [photo for photo in strangers if homes[photo.id].way is Way.MOVED])
    _keep(batch, below, homes, Kept.BY_HAND)
    if strangers or below:
        batch.touch([event.id])
        store.events.settle([event.id])  # so that the photos stay where they were put


def _take_snapshots(batch: Batch, path: str, photos: list[Photo], homes: Homes) -> None:
    store = batch.store
    folder = store.folders.id_of(path)
    own = {event.id for event in store.events.in_folders([folder])}
    by_event, kept = defaultdict(list), []
    for photo in photos:
        home = homes[photo.id]
        if home.folder != folder or home.way in (Way.FOUND, Way.RECORDED) or photo.taken is None:
            kept.append(photo)
        elif photo.event in own or home.way is Way.RESTORED:
            gather(batch, [photo])
        else:
            by_event[photo.event].append(photo)
    _keep(batch, kept, homes)
    batch.apart.update(p.id for p in kept if homes[p.id].way is Way.FOUND and homes[p.id].folder == folder)
    for demoted in by_event.values():  # the user says that they are no part of their event
        event = batch.new_event()
        store.events.update([event], folder=folder, hold=Hold.BY_HAND, is_small=1)
        gather(batch, demoted)
        put(batch, demoted, event, Pin.GUEST)


def _take_undated(batch: Batch, photos: list[Photo], homes: Homes) -> None:
    store = batch.store
    folder = store.folders.find(batch.library.templates.undated())
    at_home = {photo.id: photo for photo in photos if photo.taken is None and homes[photo.id].folder == folder}
    gather(batch, list(at_home.values()))
    batch.assign(((photo.id, photo.event) for photo in at_home.values()), None)
    store.photos.update(at_home, pin=Pin.NONE)
    _keep(batch, [photo for photo in photos if photo.id not in at_home], homes)


def _keep(batch: Batch, photos: list[Photo], homes: Homes, why: Kept | None = None) -> None:
    """They stay in their events, and lie where they are."""
    alike = defaultdict(list)
    for photo in photos:
        home = homes[photo.id]
        alike[why or home.keeps(photo.kept), home.folder].append(photo.id)
    for (kept, folder), ids in alike.items():
        batch.store.photos.update(ids, kept=kept, kept_in=folder)
