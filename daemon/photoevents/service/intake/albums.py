"""What the files of a round bring besides their bytes: their folders' names, their exports' albums, or `--name`."""

import os
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from photoevents.exports.layout import AlbumName, Layout
from photoevents.media.facts import Facts, Kind, TimeSource
from photoevents.service.catalog.albums import add_to_album, note_renamed
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.pins import put
from photoevents.spans import PAUSE_SECONDS
from photoevents.text import one_line
from photoevents.titles.folder_names import is_chosen_name
from photoevents_store import Store
from photoevents_store.albums import Albums, counts_in_album
from photoevents_store.events import NamedBy
from photoevents_store.files import File, State
from photoevents_store.photos import Pin

_BY_TRUST = list(TimeSource)


class Landed(Struct, frozen=True, gc=False):
    """A source's file, and the library's file that stands for it."""

    source: str
    folder: str
    name: str
    file: File
    facts: Facts | None  # none if it didn't need to be read
    is_new: bool


def note_albums(catalog: Catalog, layout: Layout, landed: Sequence[Landed], *, action: int) -> bool:
    """Duplicates count too: the second copy of a photo may be the one that lies in a named or dated folder.

    Returns whether an album has gained a photo, which `undo` can take back even if no file was new.
    """
    _take_out_of_trash(catalog, landed)
    landed = _photos_among(landed)
    files_by_albums = defaultdict(list)
    for each in landed:
        if albums := layout.albums(each.source, each.folder, each.name):
            files_by_albums[albums].append(each.file)
    files_by_album: defaultdict[AlbumName, list[File]] = defaultdict(list)
    for albums, files in files_by_albums.items():
        for album in albums:
            files_by_album[album] += files
    has_gained = False
    for album, files in files_by_album.items():
        if is_chosen_name(album.name, cameras={file.camera for file in files if file.camera}):
            photos = {file.photo for file in files if file.photo}
            if add_to_album(catalog, album.source, album.name, photos, action=action):
                has_gained = True
                if not photos <= catalog.changes.new_photos:
                    _follow_renamed_folder(catalog, album.source, photos)
    _take_better_dates(catalog, [each for each in landed if not each.is_new])
    return has_gained


def _photos_among(landed: Sequence[Landed]) -> list[Landed]:
    return [e for e in landed if e.file.photo and e.file.kind != Kind.SIDECAR and e.file.state == State.PRESENT]


def _follow_renamed_folder(catalog: Catalog, source: str, photos: set[int]) -> None:
    """A folder has been renamed if one beside it has gone, and all of that one's photos are here now."""
    albums, above = Albums(catalog.store.db), os.path.dirname(source)
    new = albums.find(source)
    if new is None or not os.path.isabs(source) or not os.path.isdir(source):
        return
    for old in albums.holding(photos):
        has_gone = os.path.dirname(old.source) == above and not os.path.lexists(old.source)
        is_current = not albums.get([old.renamed_to or 0])
        if has_gone and is_current and all(photo.id in photos for photo in albums.photos_of(old.id)):
            note_renamed(catalog, old, new)


def _take_out_of_trash(catalog: Catalog, landed: Sequence[Landed]) -> None:
    """What was deleted in one service is no trash if the person has kept a copy of it elsewhere."""
    kept = {e.file.photo for e in _photos_among(landed) if not e.is_new and e.facts and not e.facts.trashed}
    kept -= {each.file.photo for each in landed if each.file.kind == Kind.SIDECAR and each.file.trashed}
    if restored := [photo.id for photo in catalog.store.photos.get(kept) if photo.trashed]:
        files = catalog.store.files.of_photos(restored)
        catalog.files.set_facts([replace(file, trashed=False) for file in files if file.trashed])
        catalog.photos.redescribe(restored)


def _take_better_dates(catalog: Catalog, duplicates: list[Landed]) -> None:
    for each in duplicates:
        facts, file = each.facts, each.file
        if facts is None or facts.time_source not in (TimeSource.SIDECAR, TimeSource.FOLDER):
            continue
        if _BY_TRUST.index(facts.time_source) < _BY_TRUST.index(TimeSource(file.time_source)):
            catalog.files.set_time(file.id, facts.seconds, facts.clock, facts.time_source)
            catalog.photos.redescribe([file.photo])


def name_arrivals(catalog: Catalog, landed: Sequence[Landed], name: str, *, action: int | None) -> None:
    """Make the round's new photos one event with those of the import's earlier rounds."""
    store, name = catalog.store, one_line(name)
    photos = store.photos.get({each.file.photo for each in _photos_among(landed) if each.is_new})
    times = [photo.time for photo in photos if counts_in_album(photo)]
    event = _named_so_far(store, name, action, times)
    if event is None and times:
        event = catalog.events.create()
        catalog.events.name(event, name)
    if event is not None:
        put(catalog, [photo for photo in photos if counts_in_album(photo) or photo.taken is None], event, Pin.ANCHOR)


def _named_so_far(store: Store, name: str, action: int | None, times: list[int]) -> int | None:
    """The event that this import has made, or one of that name just then, as from a second card or a first try."""
    if event := Albums(store.db).event_named_by_import(action, name):
        return event
    near = store.events.touching(min(times) - PAUSE_SECONDS, max(times) + PAUSE_SECONDS) if times else []
    return next((event.id for event in near if (event.name, event.named_by) == (name, NamedBy.PERSON)), None)
