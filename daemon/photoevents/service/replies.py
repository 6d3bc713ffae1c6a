"""Events and photos as the socket and `--json` show them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from photoevents.times import format_offset, format_time, to_datetime
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Photo, Pin

Reply = dict[str, Any]


def event_replies(store: Store, events: Sequence[Event], paths: Mapping[int | None, str] | None = None) -> list[Reply]:
    if paths is None:
        paths = store.folders.paths(event.shown_folder for event in events)
    return [
        {
            "id": event.id,
            "name": event.name or _plain_name(event),
            "start": format_time(event.start),
            "end": format_time(event.finish),
            "count": event.count,
            "folder": paths.get(event.shown_folder),
            "place": event.place,
            "named": event.name is not None,
            "snapshots": event.is_small,
            "settled": event.hold != Hold.FOLLOWS,
        }
        for event in events
    ]


def changed_events(store: Store, ids: Iterable[int]) -> Reply:
    """The reply to a correction."""
    return {"events": event_replies(store, sorted(store.events.get(ids), key=lambda event: (event.start, event.id)))}


def _plain_name(event: Event) -> str:
    return "Snapshots" if event.is_small else event.place or to_datetime(event.start).date().isoformat()


def photo_replies(store: Store, root: str, photos: Sequence[Photo]) -> list[Reply]:
    """What `inspect` shows of each photo's lead file, with its id, its owner and its companions' paths."""
    files = [file for file in store.files.of_photos([photo.id for photo in photos]) if not file.state]
    folders, owners = store.folders.paths(file.folder for file in files), store.photos.owners()
    leads = {(photo.id, photo.digest) for photo in photos}
    paths: dict[int | None, list[str]] = {}
    for file in sorted(files, key=lambda file: ((file.photo, file.digest) not in leads, file.name)):
        folder = folders[file.folder]
        paths.setdefault(file.photo, []).append("/".join(p for p in (root, folder, file.name) if p != "."))
    return [
        {
            "id": photo.id,
            "path": paths[photo.id][0],
            "taken": format_time(photo.taken),
            "utc_offset": format_offset(photo.offset_seconds),
            "lat": photo.lat and round(photo.lat, 6),
            "lon": photo.lon and round(photo.lon, 6),
            "camera": photo.camera,
            "time_source": photo.time_source,
            "event": photo.event,
            "owner": owners[photo.owner],
            "pinned": photo.pin > Pin.SETTLED,
            "companions": paths[photo.id][1:],
            "checksum": photo.digest.hex(),
        }
        for photo in photos
    ]
