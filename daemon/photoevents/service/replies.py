"""Events and photos as the socket and `--json` show them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from photoevents.media.facts import Kind
from photoevents.media.filenames import split_name
from photoevents.times import format_offset, format_time, to_datetime
from photoevents_store import Store
from photoevents_store.events import Event, Hold
from photoevents_store.files import File
from photoevents_store.parts import Part, decode_parts
from photoevents_store.photos import Photo, Pin

type Reply = dict[str, Any]


def event_replies(store: Store, events: Sequence[Event], paths: Mapping[int | None, str] | None = None) -> list[Reply]:
    """`paths` stands in for the folders' present paths, by their ids, to show events as they were."""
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
            "reason": event.reason,
            "parts": [_part_reply(part, event) for part in decode_parts(event.parts)],
        }
        for event in events
    ]


def changed_events(store: Store, ids: Iterable[int]) -> Reply:
    """The reply to a correction: these events, oldest first."""
    return {"events": event_replies(store, sorted(store.events.get(ids), key=lambda event: (event.start, event.id)))}


def _part_reply(part: Part, event: Event) -> Reply:
    return {
        "start": format_time(part.start),
        "end": format_time(part.finish),
        "count": part.count,
        "index": part.index,
        "place": part.place,
        "reason": part.reason or event.reason,
    }


def _plain_name(event: Event) -> str:
    return "Snapshots" if event.is_small else event.place or to_datetime(event.start).date().isoformat()


def photo_replies(store: Store, root: str, photos: Sequence[Photo]) -> list[Reply]:
    """What `inspect` shows of each photo's lead file, with its id, its owner, its companions and its versions."""
    present = store.files.present_by_photo(photo.id for photo in photos)
    folders = store.folders.paths(file.folder for files in present.values() for file in files)
    owners = store.photos.owners()

    def path_of(file: File) -> str:
        return "/".join(part for part in (root, folders[file.folder], file.name) if part != ".")

    def reply(photo: Photo) -> Reply:
        lead, *companions = files = in_order(photo, present[photo.id])
        return {
            "id": photo.id,
            "path": path_of(lead),
            "taken": format_time(photo.taken),
            "utc_offset": format_offset(photo.offset_seconds),
            "lat": photo.lat and round(photo.lat, 6),
            "lon": photo.lon and round(photo.lon, 6),
            "camera": photo.camera,
            "time_source": photo.time_source,
            "event": photo.event,
            "owner": owners[photo.owner],
            "pinned": photo.pin > Pin.SETTLED,
            "companions": [path_of(file) for file in companions],
            "checksum": photo.digest.hex(),
            "versions": [
                {"path": path_of(file), "checksum": file.digest.hex(), "kind": _kind(file), "role": _role(photo, file)}
                for file in files
                if is_version(photo, file)
            ],
        }

    return [reply(photo) for photo in photos]


def in_order(photo: Photo, files: Iterable[File]) -> list[File]:
    """A photo's files by name, after its lead file."""
    return sorted(files, key=lambda file: (file.digest != photo.digest, file.name))


def is_version(photo: Photo, file: File) -> bool:
    """Whether the file shows the photo, as a sidecar or a voice memo beside it doesn't."""
    return file.digest == photo.digest or file.kind in (Kind.IMAGE, Kind.RAW, Kind.VIDEO)


def _kind(file: File) -> str:
    return Kind(file.kind).name.lower()


def _role(photo: Photo, file: File) -> str:
    if file.digest == photo.digest:  # the best that the photo has, whatever made it
        return "original"
    name = split_name(file.name)
    is_edit = file.edited or name.edit_mark or name.cut_edit_of
    return "copy" if file.is_copy else "edit" if is_edit else "original"
