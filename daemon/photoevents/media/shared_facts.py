"""What the files of one photo tell each other: a missing time, place or camera, and a person's correction."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from photoevents.media import headers
from photoevents.media.agreement import TOLERANCE_SECONDS, cameras_differ, is_exact, times_agree
from photoevents.media.facts import Clock, Facts, Genre, Kind, TimeSource
from photoevents.media.filenames import split_name
from photoevents.media.members import Member, described_file, is_for_version, names_file, rank
from photoevents.media.stamps import Stamp
from photoevents.media.zones import MAX_OFFSET_SECONDS, offset_between
from photoevents.times import DAY, MINUTE

_EDITABLE = ("xmp", "json")  # the sidecars in which people correct a date. Cameras write the others.
_ORDER_OF_TRUST = list(TimeSource)


def combine(members: Sequence[Member]) -> list[Facts]:
    """Each member's facts, in the order given, once the others have filled in or corrected them."""
    if len(members) == 1:
        return [members[0].facts]
    ranked = sorted(members, key=lambda member: (rank(member), member.origin, repr(member.facts)))
    corrections = list(_corrections(ranked))
    return [_completed(member, ranked, corrections) for member in members]


def _corrects(sidecar: Facts, file: Facts) -> bool:
    """Whether a sidecar's time is a person's correction of the time that the file itself states."""
    if sidecar.seconds is None or file.seconds is None or file.time_source is not TimeSource.METADATA:
        return False
    # Saving a file again only ever makes its time of writing later.
    if sidecar.written and sidecar.seconds >= file.seconds - DAY:
        return False
    return not cameras_differ(sidecar, file) and not repeats(sidecar, file)


def repeats(sidecar: Facts, file: Facts) -> bool:
    """Whether a sidecar only gives a time that the file has or had, perhaps rounded or in another zone."""
    times = () if file.seconds is None else (file.seconds, *file.earlier_seconds)
    return any(_restates(sidecar, file, seconds) for seconds in times)


def _restates(sidecar: Facts, file: Facts, seconds: int) -> bool:
    assert sidecar.seconds is not None
    ahead = seconds - sidecar.seconds
    if sidecar.clock is Clock.DAY:
        reach = MAX_OFFSET_SECONDS if file.clock is Clock.UTC else 0
        return -reach <= ahead < DAY + reach
    if file.clock is Clock.DAY:
        return False  # it adds the time of day, at least
    tolerance = MINUTE if sidecar.seconds % MINUTE == 0 else TOLERANCE_SECONDS  # XMP may leave the seconds out
    if file.clock is Clock.UTC and sidecar.clock is Clock.LOCAL and sidecar.offset_seconds != 0:
        return abs(ahead) < tolerance  # an editor copied the header. Any other time is the local one.
    if sidecar.clock is Clock.UTC or sidecar.offset_seconds == 0:
        tolerance = TOLERANCE_SECONDS + (file.duration_seconds or 0 if file.written else 0)
        return offset_between(seconds, sidecar.seconds, within_seconds=tolerance) is not None
    return abs(ahead) < tolerance


def _corrections(ranked: list[Member]) -> Iterator[tuple[Member, Facts]]:
    """Each file whose time a person corrected, with the time that they gave it. Sidecars come first."""
    media = [member for member in ranked if not member.is_sidecar]
    for sidecar in ranked[len(media) :]:
        file = _file_of(sidecar, media)
        is_editable = split_name(sidecar.name).extension in _EDITABLE
        if file and is_editable and is_for_version(sidecar, file) and _corrects(sidecar.facts, file.facts):
            yield file, sidecar.facts
    for file in media:
        others = [
            other.facts for other in media if other is not file and other.facts.time_source is TimeSource.METADATA
        ]
        was_theirs = (replace(file.facts, seconds=seconds) for seconds in file.facts.earlier_seconds)
        if any(times_agree(earlier, other) for earlier in was_theirs for other in others):
            yield file, file.facts


def _file_of(sidecar: Member, media: list[Member]) -> Member | None:
    """The file that a sidecar is for. It may have come with a duplicate of that file, from another folder."""
    as_if_beside = (described_file(replace(sidecar, origin=file.origin), media) for file in media)
    return described_file(sidecar, media) or next(filter(None, as_if_beside), None)


def _completed(member: Member, ranked: list[Member], corrections: list[tuple[Member, Facts]]) -> Facts:
    # A sidecar that names this very file speaks for it before one that is for a companion.
    others = sorted(ranked, key=lambda other: not (other.is_sidecar and names_file(other, member)))
    witnesses = [member.facts, *(other.facts for other in others)]
    timed = _corrected(member, corrections) or _with_camera_sidecar(member, others) or _most_trusted(witnesses)
    is_borrowed = timed.kind is not Kind.SIDECAR and timed is not member.facts and timed in witnesses
    placed = next((facts for facts in witnesses if facts.lat is not None), member.facts)
    camera = next((facts.camera for facts in witnesses if facts.camera), None)
    return replace(
        member.facts,
        seconds=timed.seconds,
        clock=timed.clock,
        offset_seconds=timed.offset_seconds,
        time_source=TimeSource.COMPANION if is_borrowed else timed.time_source,
        written=timed.written,
        milliseconds=timed.milliseconds,
        lat=placed.lat,
        lon=placed.lon,
        camera=camera,
        genre=Genre.PHOTO if member.facts.genre is Genre.CHAT and camera else member.facts.genre,
        trashed=_is_trashed(ranked),
    )


def _corrected(member: Member, corrections: list[tuple[Member, Facts]]) -> Facts | None:
    """The file's own correction, else one of an original of the photo. An edit's is for that edit alone."""
    own = [facts for file, facts in corrections if file.name == member.name]
    # A video that was converted needs a correction that says nothing against its still.
    shared = [facts for file, facts in corrections if not (file.is_marked_edit or file.facts.written)]
    if not own and any(facts.kind is Kind.SIDECAR and repeats(facts, member.facts) for facts in shared):
        return None
    return next(iter(own + shared), None)


def _with_camera_sidecar(member: Member, others: list[Member]) -> Facts | None:
    """A video's header beside the local time in its THM or XML file."""
    video = member.facts
    if video.kind is not Kind.VIDEO or not video.written or video.seconds is None:
        return None
    cameras_own = (other for other in others if other.is_sidecar and split_name(other.name).extension not in _EDITABLE)
    for sidecar in cameras_own:
        facts = sidecar.facts
        if facts.seconds is not None and facts.clock is Clock.LOCAL and not facts.written:
            header = Stamp(video.seconds, video.clock, video.offset_seconds)
            start = Stamp(facts.seconds, facts.clock, facts.offset_seconds)
            stamp = headers.reconciled(header, start, video.duration_seconds or 0)
            return replace(video, written=False, **stamp._asdict()) if stamp else facts
    return None


def _most_trusted(witnesses: list[Facts]) -> Facts:
    """The first is the file itself. Another file's own metadata counts as a companion's."""
    own = witnesses[0]

    def distrust(facts: Facts) -> int:
        is_companions = facts is not own and facts.time_source is TimeSource.METADATA
        return _ORDER_OF_TRUST.index(TimeSource.COMPANION if is_companions else facts.time_source)

    best, *rest = sorted(witnesses, key=distrust)
    if best.clock is Clock.DAY:
        return next((facts for facts in rest if is_exact(facts) and times_agree(best, facts)), best)
    return best


def _is_trashed(ranked: list[Member]) -> bool:
    """Only if every export of its lead says so: it may have been restored since, or only a copy deleted.

    A photo that has also come from a folder without trash is one that the person has kept.
    """
    lead, media = ranked[0], [member for member in ranked if not member.is_sidecar]
    origins_of_trash = {member.origin for member in ranked if member.facts.trashed}
    if any(member.origin not in origins_of_trash for member in media):
        return False
    exported = (member for member in ranked if split_name(member.name).extension == "json")
    of_lead = [sidecar for sidecar in exported if _file_of(sidecar, media) == lead]
    return lead.facts.trashed or (bool(of_lead) and all(sidecar.facts.trashed for sidecar in of_lead))
