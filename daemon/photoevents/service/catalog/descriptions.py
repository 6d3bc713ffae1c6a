"""A photo's time, place and camera, from the files that make it up. Nothing here reads or writes."""

from collections.abc import Iterable, Sequence

from photoevents.localtime import needs_offset
from photoevents.media.companions import Member, combine, rank
from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.service.examination import Examined
from photoevents_store.files import File
from photoevents_store.photos import Photo

DESCRIBED_FIELDS = (
    *("digest", "present", "seconds", "clock", "recorded_offset_seconds", "time_source", "lat", "lon", "camera"),
    *("taken", "offset_seconds", "inferred"),
)


def file_row(
    examined: Examined, name: str, key: str, *, origin: int, folder: int, stored_as: str, action: int | None = None
) -> File:
    """The row of a file that arrived as `name`, with that companion key, and now lies in `folder`."""
    facts = examined.facts
    return File(
        digest=examined.digest,
        folder=folder,
        name=stored_as,
        size=examined.size,
        mtime_ns=examined.mtime_ns,
        original_name=name,
        companion_key=key,
        origin=origin,
        action=action,
        kind=int(facts.kind),
        seconds=facts.seconds,
        clock=int(facts.clock),
        offset_seconds=facts.offset_seconds,
        time_source=str(facts.time_source),
        lat=facts.lat,
        lon=facts.lon,
        camera=facts.camera,
    )


def member_of(file: File) -> Member:
    """The file as the rules for companions see it."""
    facts = Facts(
        kind=Kind(file.kind),
        seconds=file.seconds,
        clock=Clock(file.clock),
        offset_seconds=file.offset_seconds,
        time_source=TimeSource(file.time_source),
        lat=file.lat,
        lon=file.lon,
        camera=file.camera,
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


def described(photo: Photo, files: Sequence[File]) -> Photo:
    """The photo as these files have it. A time that depends on the photos around it is only a first guess."""
    if all(file.kind == Kind.SIDECAR for file in files):
        return photo._replace(present=False, taken=None, inferred=False)
    lead = files[0] if len(files) == 1 else lead_of(files)
    said = lead if len(files) == 1 else combine([member_of(file) for file in files])[files.index(lead)]
    photo = photo._replace(
        digest=lead.digest,
        present=True,
        seconds=said.seconds,
        clock=said.clock,
        recorded_offset_seconds=said.offset_seconds,
        time_source=said.time_source,
        lat=said.lat,
        lon=said.lon,
        camera=said.camera,
    )
    facts = facts_of(photo)
    inferred = facts.seconds is not None and (facts.clock == Clock.DAY or needs_offset(facts))
    return photo._replace(taken=facts.seconds, offset_seconds=facts.offset_seconds, inferred=inferred)
