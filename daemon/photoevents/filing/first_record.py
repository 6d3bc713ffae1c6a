"""The record as format 1 has it: only what a rebuild can't see in the files. It is read, and never written.

It is JSON Lines. A later line about a photo, file or event replaces an earlier one.
Photos and files are known by their checksums.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from photoevents.filing.disk import Disk
from photoevents.filing.marker import RECORD

Checksum = Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]
EventId = Annotated[int, Meta(ge=1, lt=2**53)]


class Line(Struct, frozen=True, omit_defaults=True, tag_field="about"):
    pass


class PhotosLine(Line, frozen=True, tag="photos"):
    owner: str
    shift_seconds: Annotated[int, Meta(gt=-(2**39), lt=2**39)] = 0
    pin: Literal["anchor", "guest"] | None = None
    event: EventId | None = None
    put_by_hand: bool = False
    checksums: tuple[Checksum, ...] = ()


class FileLine(Line, frozen=True, tag="file"):
    checksum: Checksum
    state: Literal["present", "deleted", "undone", "lost"]
    earlier: tuple[Checksum, ...] = ()


class EventLine(Line, frozen=True, tag="event"):
    id: EventId
    name: str | None = None
    folder_by_hand: bool = False


@dataclass
class Record:
    """The last word on each photo, file and event."""

    photos: dict[bytes, PhotosLine] = field(default_factory=dict)
    files: dict[bytes, FileLine] = field(default_factory=dict)
    events: dict[int, EventLine] = field(default_factory=dict)


def read(disk: Disk) -> Record:
    """An empty record where there is none."""
    record = Record()
    if not disk.exists(RECORD):
        return record
    decoder = msgspec.json.Decoder(PhotosLine | FileLine | EventLine)
    with open(disk.path(RECORD), "rb") as file:
        for text in file:
            try:
                line = decoder.decode(text)
            except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
                continue  # blank, or cut short and then written again
            if isinstance(line, PhotosLine):
                record.photos.update(dict.fromkeys(map(bytes.fromhex, line.checksums), line))
            elif isinstance(line, FileLine):
                for earlier in line.earlier:
                    record.files.pop(bytes.fromhex(earlier), None)
                record.files[bytes.fromhex(line.checksum)] = line
            else:
                record.events[line.id] = line
    return record
