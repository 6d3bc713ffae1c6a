"""A photo's time, place and camera, from the files that make it up."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from photoevents.localtime import needs_offset
from photoevents.media.companions import Member, combine, rank
from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.service.batch import Batch
from photoevents_store import Store
from photoevents_store.files import File, State
from photoevents_store.photos import Kept, Photo, Pin


def member_of(file: File) -> Member:
    facts = Facts(
        Kind(file.kind),
        file.seconds,
        Clock(file.clock),
        file.offset_seconds,
        TimeSource(file.time_source),
        file.lat,
        file.lon,
        file.camera,
    )
    return Member(file.original_name, facts, file.origin)


def facts_of(photo: Photo) -> Facts:
    """What the photo's files say, with its clock corrected."""
    seconds = None if photo.seconds is None else photo.seconds + photo.shift_seconds
    # The user's correction gives the local time, whatever zone the camera thought it was in.
    offset = None if photo.shift_seconds else photo.recorded_offset_seconds
    source = TimeSource(photo.time_source)
    return Facts(Kind.IMAGE, seconds, Clock(photo.clock), offset, source, photo.lat, photo.lon, photo.camera)


def lead_of(files: Iterable[File]) -> File:
    return min(files, key=lambda file: (rank(member_of(file)), file.digest))


def present_files(store: Store, photos: Iterable[int]) -> dict[int, list[File]]:
    files: defaultdict[int, list[File]] = defaultdict(list)
    for file in store.files.of_photos(photos):
        if file.state == State.PRESENT and file.photo is not None:
            files[file.photo].append(file)
    return files


def blank_photo(photo: int, owner: int, shift_seconds: int) -> Photo:
    return Photo(photo, owner, b"", 0, None, 0, None, "", None, None, None, None, None, 0, shift_seconds)


def described(photo: Photo, files: Sequence[File]) -> Photo:
    """The photo as these files have it. An inferred time is a first guess, which `retime` settles."""
    if all(file.kind == Kind.SIDECAR for file in files):
        return photo._replace(present=0, taken=None, inferred=0)
    lead = files[0] if len(files) == 1 else lead_of(files)
    said: Sequence[object] = lead[-7:]
    if len(files) > 1:
        said = combine([member_of(file) for file in files])[files.index(lead)][1:]
    photo = Photo._make((*photo[:2], lead.digest, 1, *said, *photo[11:]))
    facts = facts_of(photo)
    inferred = facts.seconds is not None and (facts.clock == Clock.DAY or needs_offset(facts))
    return Photo._make((*photo[:11], facts.seconds, facts.offset_seconds, int(inferred), *photo[14:]))


def redescribe(batch: Batch, ids: Iterable[int | None]) -> None:
    """Bring these photos in line with their files and their clock corrections."""
    store = batch.store
    old = store.photos.get(set(ids))
    files = present_files(store, [photo.id for photo in old])
    new = [described(photo, files[photo.id]) for photo in old]
    store.photos.describe(new)
    batch.note_times(old + new)
    gone = [photo for photo in new if not photo.present]
    undated = [photo for photo in new if photo.taken is None and photo.pin <= Pin.SETTLED]
    batch.assign(((photo.id, photo.event) for photo in gone + undated), None)
    store.photos.update([photo.id for photo in gone + undated], pin=Pin.NONE)
    store.photos.update([photo.id for photo in gone], kept=Kept.NO, kept_in=None)
    # A deleted photo's sidecars stay in its folder, as the user left them.
    store.files.update([file.id for photo in gone for file in files[photo.id]], state=State.LOST)
