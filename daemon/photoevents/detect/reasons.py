"""Why a gap is a boundary, as a code to store and in plain words. Importing this doesn't load numpy."""

from enum import IntEnum

from photoevents.text import counted
from photoevents.times import DAY, HOUR, MINUTE


class Reason(IntEnum):
    """Libraries store these numbers, so a new reason takes a new one."""

    PAUSE = 0
    NEW_DAY = 1
    MOVED = 2
    LEFT_HOME = 3
    CAME_HOME = 4
    NEW_OUTING = 5
    YOUR_DAYS = 6
    YOUR_PAUSES = 7
    YOUR_MOVES = 8


_WORDS = {
    Reason.PAUSE: "{} without a photo",
    Reason.NEW_DAY: "a new day",
    Reason.MOVED: "moved to another place",
    Reason.LEFT_HOME: "left home",
    Reason.CAME_HOME: "came home",
    Reason.NEW_OUTING: "another outing, {} later",
    Reason.YOUR_DAYS: "a new day, as you prefer",
    Reason.YOUR_PAUSES: "{} without a photo, as you prefer",
    Reason.YOUR_MOVES: "another place, as you prefer",
}
# A unit is used from this many of it on.
_UNITS = (
    ("year", 365.25 * DAY, 2),
    ("month", 30.44 * DAY, 2),
    ("day", DAY, 2),
    ("hour", HOUR, 1.5),
    ("minute", MINUTE, 1),
)


def in_words(reason: int, gap_seconds: float) -> str:
    """The reason for a boundary, given the length of its gap.

    Examples
    --------
    >>> in_words(Reason.PAUSE, 19.2 * HOUR), in_words(Reason.CAME_HOME, 3 * HOUR)
    ('19 hours without a photo', 'came home')
    """
    return _WORDS[Reason(reason)].format(duration_in_words(gap_seconds))


def duration_in_words(seconds: float) -> str:
    """A length of time, rounded to one unit."""
    unit, length = next(((unit, length) for unit, length, least in _UNITS if seconds >= least * length), ("second", 1))
    return counted(round(seconds / length), unit)
