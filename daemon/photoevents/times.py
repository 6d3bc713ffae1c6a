"""Wall-clock times as whole seconds since 1970-01-01T00:00:00 on that same clock, and their spelling."""

from datetime import datetime, timedelta

MINUTE, HOUR, DAY = 60, 3600, 86400
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)


def to_seconds(moment: datetime) -> int:
    """What the clock showed; any zone on `moment` is left aside."""
    return (moment.replace(tzinfo=None) - _EPOCH) // _SECOND


def to_datetime(seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def format_time(seconds: int | None) -> str | None:
    """As `2026-08-14T09:30:00`."""
    return None if seconds is None else to_datetime(seconds).isoformat()


def format_offset(offset_seconds: int | None) -> str | None:
    """As `+01:00`."""
    if offset_seconds is None:
        return None
    hours, minutes = divmod(abs(offset_seconds) // MINUTE, 60)
    return f"{'-' if offset_seconds < 0 else '+'}{hours:02}:{minutes:02}"
