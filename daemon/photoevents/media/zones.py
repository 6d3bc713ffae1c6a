"""Whether a time zone explains the difference between a wall clock and UTC."""

from photoevents.times import HOUR, MINUTE

MAX_OFFSET_SECONDS = 14 * HOUR

# The offsets of the tz database since 1990 that aren't whole hours, in minutes.
_UNEVEN = (-570, -270, -210, -150, 210, 270, 330, 345, 390, 510, 525, 570, 585, 630, 690, 765, 825)
_OFFSETS = (*(hours * HOUR for hours in range(-12, 15)), *(minutes * MINUTE for minutes in _UNEVEN))


def offset_between(local_seconds: int, utc_seconds: int, *, within_seconds: int) -> int | None:
    """The offset of some real zone that makes the two the same moment, or None."""
    ahead = local_seconds - utc_seconds
    if abs(ahead) > MAX_OFFSET_SECONDS + within_seconds:
        return None
    return next((offset for offset in _OFFSETS if abs(ahead - offset) <= within_seconds), None)
