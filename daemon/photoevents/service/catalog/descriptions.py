"""A photo's time, place and camera, from the files that make it up. Nothing here reads or writes."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec.structs import asdict, replace

from photoevents.localtime import needs_offset
from photoevents.media.companions import Member, combine, rank
from photoevents.media.facts import Clock, Facts, Genre, Kind, TimeSource
from photoevents.media.shared_facts import repeats
from photoevents.service.reading.jobs import Examined
from photoevents.times import DAY
from photoevents_store.files import File
from photoevents_store.photos import Photo

DESCRIBED_FIELDS = (
    *("digest", "present", "seconds", "clock", "recorded_offset_seconds", "time_source", "lat", "lon", "camera"),
    *("milliseconds", "genre", "trashed"),
    *("taken", "offset_seconds", "inferred", "shift_seconds", "offered_shift_seconds"),
)

TIME_FIELDS = ("seconds", "clock", "offset_seconds", "time_source", "written", "milliseconds")
_facts_in_row = attrgetter(*Facts.__struct_fields__)  # a file's row has a column of the same name for each


def file_row(
    examined: Examined, name: str, key: str, *, origin: int, folder: int, stored_as: str, action: int | None = None
) -> File:
    """The row of a file that arrived as `name`, with that companion key, and now lies in `folder`."""
    return File(
        digest=examined.digest,
        picture_digest=examined.picture_digest,
        folder=folder,
        name=stored_as,
        size=examined.size,
        mtime_ns=examined.mtime_ns,
        original_name=name,
        companion_key=key,
        origin=origin,
        action=action,
        **asdict(examined.facts),
    )


def with_new_facts(file: File, facts: Facts, photo: Photo | None) -> File:
    """The row of a file that has been saved again, and now says this.

    An editor that strips the metadata takes nothing from it. A changed time is a person's correction, so the
    times that it replaces are remembered: a sidecar that still gives one of them mustn't bring it back.
    """
    file = replace(file, width=facts.width, height=facts.height, duration_seconds=facts.duration_seconds)
    if facts.lat is not None:
        file = replace(file, lat=facts.lat, lon=facts.lon)
    if file.kind == Kind.SIDECAR:
        return replace((file if facts.seconds is None else _with_time(file, facts)), trashed=facts.trashed)
    # A program that converts a video, or strips a photo, leaves only the time at which it did so.
    is_resaved = facts.written and not file.written and file.time_source == TimeSource.METADATA
    if facts.time_source is not TimeSource.METADATA or is_resaved:
        return file
    replaced = {*file.earlier_seconds, *facts.earlier_seconds}
    if facts.seconds != file.seconds:
        replaced.update(seconds for seconds in (file.seconds, photo.seconds if photo else None) if seconds is not None)
    return replace(_with_time(file, facts), earlier_seconds=tuple(sorted(replaced - {facts.seconds})))


def _with_time(file: File, facts: Facts) -> File:
    return replace(file, **{name: getattr(facts, name) for name in TIME_FIELDS})


def member_of(file: File) -> Member:
    """The file as the rules for companions see it."""
    facts = replace(
        Facts(*_facts_in_row(file)),
        kind=Kind(file.kind),
        clock=Clock(file.clock),
        time_source=TimeSource(file.time_source),
        genre=Genre(file.genre),
    )
    return Member(file.original_name, facts, file.origin, file.size, is_copy=file.is_copy)


def facts_of(photo: Photo) -> Facts:
    """What the photo's files say, with its clock corrected."""
    seconds = None if photo.seconds is None else photo.seconds + photo.shift_seconds
    # The user's correction gives the local time, whatever zone the camera thought it was in.
    offset = None if photo.shift_seconds else photo.recorded_offset_seconds
    source = TimeSource(photo.time_source)
    return Facts(Kind.IMAGE, seconds, Clock(photo.clock), offset, source, photo.lat, photo.lon, photo.camera)


def needs_no_event(photo: Photo) -> bool:
    """Whether it is undated, a screenshot or from a trash, and so has a folder of another kind."""
    return photo.taken is None or photo.trashed or photo.genre == Genre.SCREENSHOT


def lead_of(files: Iterable[File]) -> File:
    """The best original among one photo's files."""
    return min(files, key=lambda file: (rank(member_of(file)), file.digest))


def described(photo: Photo, files: Sequence[File]) -> Photo:
    """The photo as these files have it. A time that depends on the photos around it is only a first guess."""
    if all(file.kind == Kind.SIDECAR for file in files):
        return replace(photo, present=False, taken=None, inferred=False, offered_shift_seconds=0)
    lead = files[0] if len(files) == 1 else lead_of(files)
    said = lead if len(files) == 1 else combine([member_of(file) for file in files])[files.index(lead)]
    now = replace(
        photo,
        digest=lead.digest,
        present=True,
        seconds=said.seconds,
        clock=said.clock,
        recorded_offset_seconds=said.offset_seconds,
        time_source=said.time_source,
        lat=said.lat,
        lon=said.lon,
        camera=said.camera,
        milliseconds=said.milliseconds,
        genre=said.genre,
        trashed=said.trashed,
        offered_shift_seconds=0,
    )
    if photo.shift_seconds and photo.taken is not None and (now.seconds, now.clock) != (photo.seconds, photo.clock):
        now = replace(now, shift_seconds=_shift_after_change(photo, now, files))
    facts = facts_of(now)
    if photo.inferred and _was_inferred_from(photo, facts):
        return now
    inferred = facts.seconds is not None and (facts.clock == Clock.DAY or needs_offset(facts))
    return replace(now, taken=facts.seconds, offset_seconds=facts.offset_seconds, inferred=inferred)


def _shift_after_change(before: Photo, now: Photo, files: Sequence[File]) -> int:
    """The files of a shifted photo give another time now. The person's latest word stands.

    A correction in a file or a sidecar replaces the shift. After any other change, such as a better original,
    or a sidecar that goes back to the camera's time, the photo stays where the person put it.
    """
    if now.seconds is None or before.seconds is None:
        return 0
    said, had_said = (facts_of(replace(photo, shift_seconds=0)) for photo in (now, before))
    is_fixed = any(before.seconds in file.earlier_seconds for file in files)
    if is_fixed or (said.time_source is TimeSource.SIDECAR and not repeats(said, had_said)):
        return 0
    offset = (before.offset_seconds or 0) if said.clock is Clock.UTC else 0
    return before.time - offset - now.seconds


def _was_inferred_from(photo: Photo, facts: Facts) -> bool:
    """Whether the time that its neighbours gave it is still a reading of what its files say."""
    if photo.taken is None or facts.seconds is None or photo.clock != facts.clock:
        return False
    if facts.clock is Clock.DAY:
        return photo.taken // DAY == facts.seconds // DAY
    offset = 0 if facts.clock is Clock.UTC else facts.offset_seconds
    if offset is None or photo.offset_seconds is None:
        return False
    return photo.taken - photo.offset_seconds == facts.seconds - offset
