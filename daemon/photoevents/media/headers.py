"""What a video's header is worth beside another account of when the recording began.

A header should hold the start in UTC. Many hold the camera's own clock instead, many hold the end, and
a program that converts or trims the video writes its own time there.
"""

from photoevents.media.facts import Clock
from photoevents.media.stamps import Stamp
from photoevents.media.zones import MAX_OFFSET_SECONDS, offset_between
from photoevents.times import DAY, HOUR, MINUTE

SLACK_SECONDS = MINUTE  # between naming a file and writing its header; a guess


def reconciled(header: Stamp, start: Stamp, duration_seconds: int) -> Stamp | None:
    """The time that the two give together, or None if they aren't accounts of one recording.

    `start` is from the video's name or a sidecar. `VID_20230901_063000.mp4` with a header of 21:30:12 the
    day before gives 06:30:12+09:00. With a header of 06:30:12 it gives that, as a wall clock.
    """
    if start.clock is Clock.DAY:
        is_that_day = -MAX_OFFSET_SECONDS <= header.seconds - start.seconds < DAY + MAX_OFFSET_SECONDS
        return header if is_that_day else None
    if start.clock is Clock.UTC:
        # A time-lapse takes much longer to record than to play.
        late_seconds = header.seconds - (header.offset_seconds or 0) - start.seconds
        return header if -SLACK_SECONDS <= late_seconds <= duration_seconds + HOUR else None
    # The header's two meanings, each with the zone that would make it fit.
    starts = dict.fromkeys((header.seconds, header.seconds - duration_seconds))
    fits = [
        (offset, seconds)
        for seconds in starts
        if (offset := offset_between(start.seconds, seconds, within_seconds=SLACK_SECONDS)) is not None
    ]
    if header.clock is Clock.LOCAL:
        return next((header._replace(seconds=seconds) for offset, seconds in fits if offset == 0), None)
    fits = [fit for fit in fits if fit[0] % HOUR == 0] or fits
    if not fits:
        return None
    if len({offset for offset, _ in fits}) > 1:
        return start
    offset, seconds = fits[0]
    return Stamp(seconds + offset, Clock.LOCAL, offset or start.offset_seconds)


def predates(header: Stamp, start: Stamp) -> bool:
    """Whether the header is the earlier in any zone. Rewriting only makes one later, so this one is real."""
    return header.seconds < start.seconds - MAX_OFFSET_SECONDS
