"""For `refile`: giving today's times to the photos that release 0.1.0 filed. An upgrade alone changes none."""

import os
from itertools import batched

from msgspec.structs import asdict, replace

from photoevents.filing.disk import child
from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import TIME_FIELDS
from photoevents.service.library import Library
from photoevents.service.requests import Range
from photoevents.times import DAY
from photoevents_store.clocks import Clocks
from photoevents_store.files import File, State
lazy from photoevents.media.byte_reader import open_regular
lazy from photoevents.media.reading import read

_PHOTOS_AT_ONCE = 2000


def reread_old_photos(catalog: Catalog, library: Library, period: Range) -> None:
    """Read the metadata of their files again, once. A file that can't be read keeps what is known of it."""
    store = catalog.store
    ids = Clocks(store.db).timed_by_old_rules(*period.seconds(), with_undated=period.is_whole)
    for some in batched(ids, _PHOTOS_AT_ONCE, strict=False):
        library.check_not_stopping()
        photos = store.photos.get(some)
        files = [file for file in store.files.of_photos(photo.id for photo in photos) if file.state == State.PRESENT]
        folders = store.folders.paths(file.folder for file in files)
        catalog.files.set_facts(
            [_reread(file, library.disk.path(child(folders[file.folder], file.name))) for file in files]
        )
        catalog.photos.end_old_rules(photos)


def _reread(file: File, path: str) -> File:
    try:
        with open_regular(path) as opened:
            # The name that it came with may hold a date. Its modification time was judged when it came.
            reading = read(opened, file.original_name, os.fstat(opened.fileno()), trust_mtime=False)
    except OSError:
        return file
    facts = reading.facts
    if reading.problem or facts.kind != file.kind:
        return file
    known = {name: value for name, value in asdict(facts).items() if value is not None}
    if _gives_time(facts, file):
        known |= {"offset_seconds": facts.offset_seconds}
    else:
        known = {name: value for name, value in known.items() if name not in TIME_FIELDS}
    known["earlier_seconds"] = (*file.earlier_seconds, *facts.earlier_seconds)
    return replace(file, **known)


def _gives_time(facts: Facts, file: File) -> bool:
    """Not if an editor has stripped the file since, or if its modification time added the time of day."""
    if facts.seconds is None:
        return False
    if facts.clock is Clock.DAY and file.seconds is not None and file.seconds // DAY == facts.seconds // DAY:
        return False
    is_stripped = file.time_source == TimeSource.METADATA != facts.time_source and facts.kind is not Kind.VIDEO
    return not is_stripped
