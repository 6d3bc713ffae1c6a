"""A file that has changed at a source's path: is it a newer save of the same photo, and may it take its place?"""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from photoevents.filing.disk import Disk, child
from photoevents.media.facts import Kind, TimeSource
from photoevents.media.shapes import is_scaled_down
from photoevents.service.catalog.arrivals import Arrival
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.folders.file_names import is_numbered, is_users
from photoevents.service.folders.successions import Succession
from photoevents.service.intake.reasons import RETOUCHED
from photoevents.service.intake.summary import Summary
from photoevents.service.reading.checksums import digest_of
from photoevents.service.reading.signatures import same_time
from photoevents.times import to_datetime
from photoevents_store import Store
from photoevents_store.files import File, State
from photoevents_store.versions import Versions
lazy from photoevents.media.picture_digest import picture_digest

_GONE = (State.UNDONE, State.LOST)


def with_earlier_saves(catalog: Catalog, disk: Disk, arrivals: Sequence[Arrival]) -> list[Arrival]:
    """The arrivals, each with the file that it `succeeds`, if any. Anything else at a known path is a new photo."""
    store, result, displaced = catalog.store, list(arrivals), set()
    arriving = {arrival.file.digest for arrival in arrivals}
    for index, arrival in enumerate(arrivals):
        previous = arrival.previous
        if not previous or (previous.digest == arrival.file.digest and previous.state not in _GONE):
            continue
        earlier = _last_save(store, previous)
        if earlier and _is_same_photo(store, disk, arrival.file, earlier, arriving):
            holders = (file for file in (*_holders_of_name(store, earlier), earlier) if file.id not in displaced)
            holder = next((file for file in holders if _may_displace(catalog, disk, arrival.file, file)), None)
            displaced.add((holder or earlier).id)
            result[index] = replace(arrival, succeeds=holder or earlier, displaces=holder is not None)
    return result


def note_retouched(store: Store, successions: Sequence[Succession], summary: Summary) -> None:
    """Say so where the earlier save shows another picture, since what was set aside may be its only copy."""
    newer = store.files.get(succession.file for succession in successions)
    pictures = {(file.photo, file.original_name): file.picture_digest for file in newer if file.kind != Kind.SIDECAR}
    replaced = (f for f in store.files.of_photos({photo for photo, _ in pictures}) if f.replaced_in == summary.action)
    if any(pictures.get((f.photo, f.original_name), f.picture_digest) != f.picture_digest for f in replaced):
        summary.note(RETOUCHED)


def _last_save(store: Store, previous: File) -> File | None:
    """Another source may have brought a newer save of it meanwhile, or `undo` or a backup an earlier one."""
    if previous.photo and previous.state in (State.REPLACED, *_GONE):
        files = store.files.present_by_photo([previous.photo])[previous.photo]
        namesakes = (file for file in files if file.original_name == previous.original_name)
        if previous.state in _GONE:  # what is left of the photo from other sources, such as an export, is no save
            namesakes = (file for file in namesakes if file.origin == previous.origin)
        return max(namesakes, key=lambda file: file.id, default=None)
    stays_away = previous.state == State.DELETED and previous.kind != Kind.SIDECAR
    return previous if previous.photo and (previous.state == State.PRESENT or stays_away) else None


def _holders_of_name(store: Store, earlier: File) -> list[File]:
    """Release 0.1.0 left a sidecar's name to its oldest save, and numbered the later ones."""
    if earlier.kind != Kind.SIDECAR or not is_numbered(earlier):
        return []
    saves = (file for file in store.files.present_by_photo([earlier.photo])[earlier.photo] if not is_numbered(file))
    return [file for file in saves if (file.origin, file.original_name) == (earlier.origin, earlier.original_name)]


def _is_same_photo(store: Store, disk: Disk, new: File, earlier: File, arriving: Container[bytes]) -> bool:
    """Whose sidecar a file is, admission finds out."""
    if new.kind != earlier.kind:
        return False
    # No save changes a picture and keeps both its size and its time. A reformatted or failing card does.
    may_be_retouched = new.size != earlier.size or not same_time(new.mtime_ns, earlier.mtime_ns)
    is_retouched = may_be_retouched and _is_same_shot(new, earlier) and not _is_renamed(store, new, earlier, arriving)
    return new.kind == Kind.SIDECAR or is_retouched or _has_same_picture(store, disk, new, earlier)


def _is_renamed(store: Store, new: File, earlier: File, arriving: Container[bytes]) -> bool:
    """Whether the earlier picture is still in the source, as when the frames of a burst have been renumbered."""
    names = {row.name for _, row in store.sources.of_files([earlier.id]) if row.origin == new.origin}
    return earlier.digest in arriving or bool(names - {new.original_name})


def _is_same_shot(new: File, earlier: File) -> bool:
    if new.seconds is None or not new.time_source == earlier.time_source == TimeSource.METADATA:
        return False
    if new.camera != earlier.camera or new.seconds not in (earlier.seconds, *earlier.earlier_seconds):
        return False
    if new.milliseconds is not None and earlier.milliseconds is not None:
        return new.milliseconds == earlier.milliseconds
    # A clock that was never set starts again on 1 January, so a reused card may repeat both a name and a time.
    return new.edited or to_datetime(new.seconds).timetuple().tm_yday != 1


def _has_same_picture(store: Store, disk: Disk, new: File, earlier: File) -> bool:
    if new.picture_digest is None or earlier.picture_digest or earlier.state != State.PRESENT:
        return new.picture_digest is not None and new.picture_digest == earlier.picture_digest
    try:
        return picture_digest(disk.path(_path_of(store, earlier))) == new.picture_digest
    except OSError:
        return False


def _may_displace(catalog: Catalog, disk: Disk, new: File, earlier: File) -> bool:
    """Never what the user has edited or arranged in the library, nor an original for its smaller copy."""
    store = catalog.store
    if earlier.state != State.PRESENT or is_scaled_down((new.width, new.height), (earlier.width, earlier.height)):
        return False
    (photo,) = store.photos.get([earlier.photo])
    lies_beside = earlier.name == earlier.given_name and is_numbered(earlier)
    if Versions(store.db).edited([earlier.id]) or (is_users(photo, earlier) and not lies_beside):
        return False
    if _is_unchanged(disk.path(_path_of(store, earlier)), earlier):
        return True
    catalog.folders.suspect([store.folders.path(earlier.folder)])
    return False


def _is_unchanged(path: str, file: File) -> bool:
    """An edit may keep a file's size and time, so only its bytes tell."""
    try:
        with open(path, "rb", buffering=0) as content:
            return digest_of(content) == file.digest
    except OSError:
        return False


def _path_of(store: Store, file: File) -> str:
    return child(store.folders.path(file.folder), file.name)
