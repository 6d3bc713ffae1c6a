"""Copying the user's new decisions from the database into the library's plain record."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Literal

import msgspec

from photoevents.filing import record
from photoevents.filing.disk import Disk
from photoevents.filing.record import EventLine, FileLine, PhotosLine
from photoevents.media.facts import Kind
from photoevents_store import Store
from photoevents_store.events import Hold
from photoevents_store.files import State
from photoevents_store.photos import Kept, Pin

PIN_NAMES: dict[int, Literal["anchor", "guest"]] = {Pin.ANCHOR: "anchor", Pin.GUEST: "guest"}
STATE_NAMES: dict[int, Literal["present", "deleted", "undone", "lost"]] = {
    State.PRESENT: "present",
    State.DELETED: "deleted",
    State.UNDONE: "undone",
    State.LOST: "lost",
}


def write_record(store: Store, disk: Disk) -> None:
    record.append(disk, chain(_event_lines(store), _photo_lines(store), _file_lines(store)))


def _event_lines(store: Store) -> Iterator[EventLine]:
    for event in store.events.get(store.decisions.unrecorded("event")):
        yield EventLine(event.id, event.name, event.hold == Hold.BY_HAND)


def _photo_lines(store: Store) -> Iterator[PhotosLine]:
    owners = store.photos.owners()
    checksums = defaultdict(list)
    # Where the same content has been deleted and has come back, the present photo has the last word.
    photos = sorted(store.photos.get(store.decisions.unrecorded("photo")), key=lambda photo: photo.present)
    for photo in {photo.digest: photo for photo in photos}.values():
        pin = PIN_NAMES.get(photo.pin)
        event = photo.event if pin else None
        line = PhotosLine(owners[photo.owner], photo.shift_seconds, pin, event, photo.kept == Kept.BY_HAND)
        checksums[line].append(photo.digest.hex())
    for line, listed in checksums.items():
        yield msgspec.structs.replace(line, checksums=tuple(listed))


def _file_lines(store: Store) -> Iterator[FileLine]:
    files = store.files.get(store.decisions.unrecorded("file"))
    # Where a photo and its spare copy were deleted together, the photo has the last word.
    for file in sorted(files, key=lambda file: file.state != State.LOST):
        # A sidecar's content says nothing without its photo: many are alike.
        if file.kind != Kind.SIDECAR:
            earlier = tuple(digest.hex() for digest in store.decisions.earlier_digests(file.id))
            yield FileLine(file.digest.hex(), STATE_NAMES[file.state], earlier)
