"""Which files are one photo, and what they tell about each other. No I/O."""

from collections.abc import Sequence
from typing import NamedTuple

from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.media.filenames import TAKEOUT_STEM_LENGTH, companion_key, split_name, with_suffix
from photoevents.times import DAY, HOUR, MINUTE

__all__ = ["Member", "combine", "companion_key", "group", "pairing", "rank", "with_suffix"]

# A Live Photo's video starts some seconds before its still, and a night shot takes about ten.
TOLERANCE_SECONDS = 15
_ZONE_STEP_SECONDS, _MAX_ZONE_SECONDS = 15 * MINUTE, 14 * HOUR

_STATED = (TimeSource.METADATA, TimeSource.SIDECAR, TimeSource.COMPANION)
# What a pairing rests on. Each weighs more than all the lesser ones together.
_SAME_FOLDER, _SAME_TIME, _NAMED = 1, 2, 4


class Member(NamedTuple):
    name: str
    facts: Facts  # the file's own
    origin: int  # equal for files that came from the same folder


def pairing(newcomer: Member, photo: Sequence[Member]) -> int:
    """0 if the newcomer isn't part of the photo, else a score that is higher for a better match."""
    media = [member for member in photo if not _is_sidecar(member)]
    if not _is_sidecar(newcomer) and any(_exclude_each_other(newcomer, member) for member in media):
        return 0
    return max((_affinity(newcomer, member) for member in media or photo), default=0)


def _is_sidecar(member: Member) -> bool:
    return member.facts.kind is Kind.SIDECAR


def _exclude_each_other(one: Member, other: Member) -> bool:
    if one.name.casefold() == other.name.casefold() or _cameras_differ(one.facts, other.facts):
        return True
    both_dated = one.facts.time_source in _STATED and other.facts.time_source in _STATED
    return both_dated and not _times_agree(one.facts, other.facts)


def _affinity(one: Member, other: Member) -> int:
    if not _bases_match(one.name, other.name):
        return 0
    same_time = _is_exact(one.facts) and _is_exact(other.facts) and _times_agree(one.facts, other.facts)
    score = _SAME_TIME * (same_time and not _cameras_differ(one.facts, other.facts))
    score += _SAME_FOLDER * (one.origin == other.origin)
    if not score or _is_sidecar(one) == _is_sidecar(other):
        return score
    sidecar, described = (one, other) if _is_sidecar(one) else (other, one)
    if _names(sidecar, described):
        return score + _NAMED
    # One that names another file, and was taken at another time, waits for that file.
    is_for_another = split_name(sidecar.name).describes and _is_exact(one.facts) and _is_exact(other.facts)
    return 0 if is_for_another and not same_time else score


def _bases_match(one: str, other: str) -> bool:
    """Long names share a key by their beginning, but only Takeout's sidecars are really cut short."""
    first, second = split_name(one), split_name(other)
    length = TAKEOUT_STEM_LENGTH if "json" in (first.extension, second.extension) else None
    is_cut = any(name.extension == "json" and not name.describes for name in (first, second))
    return first.shared == second.shared or (is_cut and first.shared[:length] == second.shared[:length])


def _names(sidecar: Member, described: Member) -> bool:
    """Whether the sidecar's name holds the other's extension, or is of a sort made for its kind."""
    name = split_name(sidecar.name)
    if name.describes:
        return name.describes == split_name(described.name).extension
    return name.extension in ("thm", "lrv", "lrf", "srt", "xml") and described.facts.kind is Kind.VIDEO


def _cameras_differ(one: Facts, other: Facts) -> bool:
    """A video may name only the make, or only the model, of the camera that a still names in full."""
    if not one.camera or not other.camera:
        return False
    first, second = set(one.camera.casefold().split()), set(other.camera.casefold().split())
    if Kind.VIDEO in (one.kind, other.kind) or Kind.SIDECAR in (one.kind, other.kind):
        return not (first <= second or second <= first)
    return first != second


def _is_exact(facts: Facts) -> bool:
    return facts.clock is not Clock.DAY and facts.time_source in (*_STATED, TimeSource.NAME)


def _times_agree(one: Facts, other: Facts) -> bool:
    if one.seconds is None or other.seconds is None:
        return False
    apart = abs(one.seconds - other.seconds)
    if Clock.DAY in (one.clock, other.clock):
        return apart < DAY
    if apart <= TOLERANCE_SECONDS:
        return True
    first, second = _known_offset(one), _known_offset(other)
    if first is not None and second is not None:
        return abs(one.seconds - first - other.seconds + second) <= TOLERANCE_SECONDS
    # Between UTC and a wall clock of unknown offset lies some whole number of quarter hours.
    off_step = abs((apart + _ZONE_STEP_SECONDS // 2) % _ZONE_STEP_SECONDS - _ZONE_STEP_SECONDS // 2)
    return one.clock != other.clock and apart - off_step <= _MAX_ZONE_SECONDS and off_step <= TOLERANCE_SECONDS


def _known_offset(facts: Facts) -> int | None:
    return 0 if facts.clock is Clock.UTC else facts.offset_seconds


def rank(member: Member) -> tuple[Kind, bool, bool, str]:
    """A sort key whose minimum is the photo's lead: the original still, then edits, raw, video, sidecars."""
    name = split_name(member.name)
    return member.facts.kind, name.is_edit, name.extension == "json", member.name


def group(members: Sequence[Member]) -> list[list[Member]]:
    """The photos that these files make, each with its lead first, whatever order the files are given in."""
    by_key: dict[str, list[list[Member]]] = {}
    for member in sorted(members, key=_joining_order):
        photos = by_key.setdefault(companion_key(member.name), [])
        scores = [pairing(member, photo) for photo in photos]
        if any(scores):
            photos[scores.index(max(scores))].append(member)
        else:
            photos.append([member])
    return [sorted(photo, key=rank) for photos in by_key.values() for photo in photos]


def _joining_order(member: Member) -> tuple[object, ...]:
    """Files that know their time found the photos, so that the others can choose among all of them."""
    facts = member.facts
    return (
        _is_sidecar(member),
        facts.time_source not in _STATED,
        rank(member),
        member.origin,
        facts.seconds or 0,
    )


def combine(members: Sequence[Member]) -> list[Facts]:
    """Each member's facts, in the order given, once the others have filled in what it doesn't know."""
    if len(members) == 1:
        return [members[0].facts]
    ranked = sorted(members, key=lambda member: (rank(member), member.origin, repr(member.facts)))
    return [_completed(member, ranked) for member in members]


def _completed(member: Member, ranked: list[Member]) -> Facts:
    # A sidecar that names this very file speaks for it before one that is for a companion.
    others = sorted(ranked, key=lambda other: not (_is_sidecar(other) and _names(other, member)))
    witnesses = [member.facts, *(other.facts for other in others)]
    timed = _most_trusted(witnesses)
    is_borrowed = timed is not member.facts and timed.time_source is not TimeSource.SIDECAR
    placed = next((facts for facts in witnesses if facts.lat is not None), member.facts)
    return timed._replace(
        kind=member.facts.kind,
        time_source=TimeSource.COMPANION if is_borrowed else timed.time_source,
        lat=placed.lat,
        lon=placed.lon,
        camera=next((facts.camera for facts in witnesses if facts.camera), None),
    )


def _most_trusted(witnesses: list[Facts]) -> Facts:
    """The first is the file itself. Another file's own metadata counts as a companion's."""
    own, order = witnesses[0], list(TimeSource)

    def distrust(facts: Facts) -> int:
        is_companions = facts is not own and facts.time_source is TimeSource.METADATA
        return order.index(TimeSource.COMPANION if is_companions else facts.time_source)

    best, *rest = sorted(witnesses, key=distrust)
    if best.clock is Clock.DAY:
        return next((facts for facts in rest if _is_exact(facts) and _times_agree(best, facts)), best)
    return best
