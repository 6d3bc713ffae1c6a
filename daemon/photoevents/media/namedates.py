"""The times that phones, cameras, screenshot tools and messengers put in file names."""

import re

from photoevents.media.facts import Clock
from photoevents.media.stamps import Stamp, calendar_seconds, stamp_at

_YEAR = r"(?P<year>19[7-9]\d|20[0-6]\d)"
_DAY = rf"(?<!\d){_YEAR}(?P<gap>[-_.]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)"
_TIME = (
    r"(?:[-_ T.]{0,3}|,? [^\W\d]{1,6}(?: [^\W\d]{1,4})? )"  # such as " at ", " um " or " a las "
    r"(?P<hour>\d\d|\d(?=[-_.:h]))[-_.:h]?(?P<minute>\d\d)[-_.:m]?(?P<second>\d\d)"
    r"(?:\d{3}|\d{6})?(?!\d)(?:\s?(?P<half>[AaPp])\.?\s?[Mm](?![A-Za-z]))?"
)
_DAY_AND_TIME = re.compile(_DAY + _TIME)
_DAY_AND_MINUTE = re.compile(_DAY + r"[-_ T](?P<hour>\d\d)[-.:h](?P<minute>\d\d)(?![-.:]?\d)")
_DAY_ALONE = re.compile(_DAY + r"(?!\d)")
# Milliseconds since 1970, from 2008 to 2033. Only known prefixes count, as other ids are as long.
_MILLISECONDS = re.compile(r"(?i)(?:FB_IMG_|mmexport|wx_camera_|IMG_|VID_|image-|LINE_)?(1[2-9]\d{8})\d{3}\.")
# Random names hold digits that happen to spell a day.
_RANDOM = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{20,}")


def stamp_in_name(name: str) -> Stamp | None:
    if match := _MILLISECONDS.match(name):
        return stamp_at(int(match[1]), Clock.UTC)
    name = _RANDOM.sub("?", name)
    for pattern in (_DAY_AND_TIME, _DAY_AND_MINUTE):
        for match in pattern.finditer(name):
            if (seconds := _seconds(match)) is not None:
                is_utc = name.endswith("PXL_", 0, match.start()) or name.startswith(
                    ("_iOS", "_UTC"), match.end()
                )
                return stamp_at(seconds, Clock.UTC if is_utc else Clock.LOCAL)
    for match in _DAY_ALONE.finditer(name):
        if (seconds := _seconds(match)) is not None:
            return stamp_at(seconds, Clock.DAY)
    return None


def _seconds(match: re.Match[str]) -> int | None:
    fields = match.groupdict()
    year, month, day, hour, minute, second = (
        int(fields.get(name) or 0) for name in ("year", "month", "day", "hour", "minute", "second")
    )
    if half := fields.get("half"):
        hour = hour % 12 + (12 if half in "Pp" else 0)
    return calendar_seconds(year, month, day, hour, minute, second)
