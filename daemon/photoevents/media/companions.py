"""Which files are one photo: a shared name proposes it, and their times and cameras decide. No I/O."""

from collections.abc import Sequence

from msgspec.structs import replace

from photoevents.media.agreement import STATED, cameras_differ, same_moment, times_agree
from photoevents.media.facts import Facts, Kind, TimeSource
from photoevents.media.filenames import companion_key, split_name, with_suffix
from photoevents.media.members import Member, rank, same_base, sidecar_tie, with_sidecars
from photoevents.media.shapes import is_scaled_down
from photoevents.media.shared_facts import combine
from photoevents.times import DAY

__all__ = ["Member", "combine", "companion_key", "group", "pairing", "rank", "with_sidecars", "with_suffix"]

_SAME_FOLDER, _SAME_TIME = 1, 2  # what a pairing rests on
_YEAR_SECONDS = 365 * DAY


def pairing(newcomer: Member, photo: Sequence[Member]) -> int:
    """0 if the newcomer isn't part of the photo, else a score that is higher for a better match."""
    if not any(_names_fit(newcomer, member) for member in photo):  # as in a numbered series, which shares a key
        return 0
    media = [member for member in with_sidecars(photo) if not member.is_sidecar]
    if not newcomer.is_sidecar and any(_exclude_each_other(newcomer, member) for member in media):
        return 0
    return max((_affinity(newcomer, member) for member in media or photo), default=0)


def _names_fit(one: Member, other: Member) -> bool:
    name, other_name = split_name(one.name), split_name(other.name)
    return (
        same_base(name, other_name)
        or name.shared in (other_name.duplicate_of, other_name.cut_edit_of)
        or other_name.shared in (name.duplicate_of, name.cut_edit_of)
    )


def _exclude_each_other(one: Member, other: Member) -> bool:
    if cameras_differ(one.facts, other.facts):
        return True
    if one.name.casefold() == other.name.casefold() and not _is_resaved(one, other):
        return True
    if _was_saved_later(one, other) or _was_saved_later(other, one):
        return False
    pairs = [(first, second) for first in _accounts(one) for second in _accounts(other)]
    stated = [pair for pair in pairs if pair[0].time_source in STATED and pair[1].time_source in STATED]
    # A voice memo is spoken some time after its photo.
    if stated and Kind.SOUND not in (one.facts.kind, other.facts.kind):
        return not any(times_agree(*pair) for pair in stated)
    return bool(pairs) and all(
        abs((first.seconds or 0) - (second.seconds or 0)) > _YEAR_SECONDS for first, second in pairs
    )


def _accounts(member: Member) -> list[Facts]:
    """Each time that a file is said to have, or had. A folder's date is the same for all in it, so it is none."""
    facts = member.facts
    earlier = [replace(facts, seconds=seconds) for seconds in facts.earlier_seconds]
    accounts = (facts, member.told or facts, *earlier)
    return [
        each
        for each in dict.fromkeys(accounts)
        if each.seconds is not None and each.time_source is not TimeSource.FOLDER
    ]


def _is_resaved(one: Member, other: Member) -> bool:
    """Whether two files of one name are an original and its export or smaller copy, and not two photos."""
    first, second = one.facts, other.facts
    if first.edited != second.edited and one.origin == other.origin:
        return True  # from an editor's folder beside the original
    if first.milliseconds != second.milliseconds and None not in (first.milliseconds, second.milliseconds):
        return False
    size, other_size = (first.width, first.height), (second.width, second.height)
    is_scaled = is_scaled_down(size, other_size) or is_scaled_down(other_size, size)
    is_other_picture = first.edited != second.edited or is_scaled
    times, other_times = (
        {each.seconds for each in _accounts(member) if each.time_source in STATED} for member in (one, other)
    )
    return is_other_picture and not times.isdisjoint(other_times)


def _was_saved_later(edit: Member, original: Member) -> bool:
    """Whether a file that is plainly an edit knows only when it was made, which may be years after the photo."""
    facts = edit.facts
    is_plain_edit = edit.origin == original.origin and (edit.is_marked_edit or facts.edited)
    knows_no_better = facts.written or facts.time_source not in (*STATED, TimeSource.NAME)
    return (
        is_plain_edit and knows_no_better and (facts.seconds is None or facts.seconds >= (original.facts.seconds or 0))
    )


def _affinity(one: Member, other: Member) -> int:
    if one.is_sidecar != other.is_sidecar:
        return sidecar_tie(one, other) if one.is_sidecar else sidecar_tie(other, one)
    if not (
        same_base(split_name(one.name), split_name(other.name)) or _is_version(one, other) or _is_version(other, one)
    ):
        return 0
    is_same_time = any(same_moment(first, second) for first in _accounts(one) for second in _accounts(other))
    score = _SAME_TIME * (is_same_time and not cameras_differ(one.facts, other.facts))
    return score + _SAME_FOLDER * (one.origin == other.origin)


def _is_version(version: Member, original: Member) -> bool:
    """Whether the files bear out a name that only may be a version's: `a_01.jpg` is often the next of a series."""
    name, original_name = split_name(version.name), split_name(original.name)
    if name.duplicate_of == original_name.shared:
        is_same_second = version.facts.seconds in {each.seconds for each in _accounts(original)}
        return version.facts.edited and not original.facts.edited and is_same_second
    # Takeout gives an edit no JSON file of its own.
    is_cut_edit = name.cut_edit_of == original_name.shared and not original_name.copy_number
    return is_cut_edit and version.told is None and version.origin == original.origin


def group(members: Sequence[Member]) -> list[list[Member]]:
    """The photos that these files make, each with its lead first, whatever order the files are given in."""
    by_key: dict[str, list[list[Member]]] = {}
    for member in sorted(with_sidecars(members), key=joining_order):
        photos = by_key.setdefault(companion_key(member.name), [])
        scores = [pairing(member, photo) for photo in photos]
        if any(scores):
            photos[scores.index(max(scores))].append(member)
        else:
            photos.append([member])
    return [sorted(photo, key=rank) for photos in by_key.values() for photo in photos]


def joining_order(member: Member) -> tuple[object, ...]:
    """Originals that know their time start the photos, so that the others can choose among all of them."""
    facts = member.facts
    return (
        member.is_sidecar,
        facts.kind is Kind.SOUND,
        member.is_marked_edit or facts.edited,
        facts.time_source not in STATED,
        rank(member),
        member.origin,
        facts.seconds or 0,
    )
