"""Whether two files give the same account of when and with what a photo was taken."""

from photoevents.media.facts import Clock, Facts, Kind, TimeSource
from photoevents.media.zones import offset_between
from photoevents.times import DAY

# A Live Photo's video starts some seconds before its still, and a night shot takes about ten.
TOLERANCE_SECONDS = 15
STATED = (TimeSource.METADATA, TimeSource.SIDECAR, TimeSource.COMPANION)


def cameras_differ(one: Facts, other: Facts) -> bool:
    """A video may name only the make, or only the model, of the camera that a still names in full."""
    if not one.camera or not other.camera:
        return False
    first, second = set(one.camera.casefold().split()), set(other.camera.casefold().split())
    if Kind.VIDEO in (one.kind, other.kind) or Kind.SIDECAR in (one.kind, other.kind):
        return not (first <= second or second <= first)
    return first != second


def is_exact(facts: Facts) -> bool:
    """Whether the file, a companion or its name gives the time of day."""
    return facts.clock is not Clock.DAY and facts.time_source in (*STATED, TimeSource.NAME)


def same_moment(one: Facts, other: Facts) -> bool | None:
    """None unless both times are exact."""
    return times_agree(one, other) if is_exact(one) and is_exact(other) else None


def times_agree(one: Facts, other: Facts) -> bool:
    """Whether they can be one moment, allowing for the zone of a time in UTC and for a video's length."""
    if one.seconds is None or other.seconds is None:
        return False
    if Clock.DAY in (one.clock, other.clock):
        return abs(one.seconds - other.seconds) < DAY
    return any(
        _agree(one, seconds, other, other_seconds)
        for seconds in _possible_starts(one, one.seconds)
        for other_seconds in _possible_starts(other, other.seconds)
    )


def _possible_starts(facts: Facts, seconds: int) -> tuple[int, ...]:
    """A header may give the end of the recording."""
    return (seconds, seconds - facts.duration_seconds) if facts.written and facts.duration_seconds else (seconds,)


def _agree(one: Facts, seconds: int, other: Facts, other_seconds: int) -> bool:
    if abs(seconds - other_seconds) <= TOLERANCE_SECONDS:
        return True
    offset, other_offset = _known_offset(one), _known_offset(other)
    if offset is not None and other_offset is not None:
        return abs(seconds - offset - other_seconds + other_offset) <= TOLERANCE_SECONDS
    if one.clock == other.clock:
        return False
    local, utc = (other_seconds, seconds) if one.clock is Clock.UTC else (seconds, other_seconds)
    return offset_between(local, utc, within_seconds=TOLERANCE_SECONDS) is not None


def _known_offset(facts: Facts) -> int | None:
    return 0 if facts.clock is Clock.UTC else facts.offset_seconds
