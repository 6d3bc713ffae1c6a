"""The clock corrections in a format 1 record, which count from the time that release 0.1.0 gave each photo.

That release believed a file's metadata over its sidecar, and a video's header over its name. Where today's
rules give another time, the correction changes by as much, so that the photo stays where the user put it.
"""

import os
from contextlib import suppress

from msgspec.structs import replace

from photoevents.filing.disk import child
from photoevents.localtime import local_times
from photoevents.media.extensions import extension_of
from photoevents.media.facts import Facts, Kind, TimeSource
from photoevents.service.catalog.descriptions import facts_of, lead_of, member_of
from photoevents.service.library import Library
from photoevents_store.files import File
from photoevents_store.photos import Photo
lazy from photoevents.media.byte_reader import open_regular
lazy from photoevents.media.reading import read


def shift_by_todays_rules(library: Library, photo: Photo, shift_seconds: int) -> int:
    """The shift that puts a newly indexed photo where this shift put it in release 0.1.0."""
    if not shift_seconds or photo.seconds is None:
        return shift_seconds
    lead = lead_of(library.store.files.present_by_photo([photo.id])[photo.id])
    then = _by_header_alone(library, lead) if lead.kind == Kind.VIDEO else member_of(lead).facts
    if then.seconds is None or then.time_source is not TimeSource.METADATA:
        return shift_seconds
    was = _shown(replace(then, seconds=then.seconds + shift_seconds, offset_seconds=None))
    return shift_seconds + was - _shown(facts_of(replace(photo, shift_seconds=shift_seconds)))


def _shown(facts: Facts) -> int:
    return local_times([facts])[0].seconds or 0


def _by_header_alone(library: Library, video: File) -> Facts:
    path = library.disk.path(child(library.store.folders.path(video.folder), video.name))
    with suppress(OSError), open_regular(path) as file:
        return read(file, f"video.{extension_of(video.name)}", os.fstat(file.fileno()), trust_mtime=False).facts
    return member_of(video).facts
