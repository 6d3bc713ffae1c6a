"""The times that phones, cameras, screenshot tools and messengers put in file names."""

import re

from photoevents.media.facts import Clock
from photoevents.media.stamps import Stamp, calendar_seconds, stamp_at

_YEAR = r"(?P<year>19[7-9]\d|20[0-4]\d)"
_DAY = rf"(?<!\d){_YEAR}(?P<gap>[-_.]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)"
_TIME = (
    r"(?:[-_ T.]{0,3}|,? [^\W\d]{1,6}(?: [^\W\d]{1,4})? )"  # such as " at ", " um " or " a las "
    r"(?P<hour>\d\d|\d(?=[-_.:h]))[-_.:h]?(?P<minute>\d\d)[-_.:m]?(?P<second>\d\d)"
    r"(?:\d{3}|\d{6})?(?!\d)(?:\s?(?P<half>[AaPp])\.?\s?[Mm](?![A-Za-z]))?"
)
_PATTERNS = (
    (re.compile(_DAY + _TIME), Clock.LOCAL),
    (re.compile(rf"@(?P<day>\d\d)-(?P<month>\d\d)-{_YEAR}{_TIME}"), Clock.LOCAL),  # Telegram's exports
    (re.compile(_DAY + r"[-_ T](?P<hour>\d\d)[-.:h](?P<minute>\d\d)(?![-.:]?\d)"), Clock.LOCAL),
    (re.compile(_DAY + r"(?!\d)"), Clock.DAY),
)
_UTC_BEFORE, _UTC_AFTER = "PXL_", ("_iOS", "_UTC", "Z.")  # Pixel; OneDrive, Instagram archives, ISO 8601
# Milliseconds since 1970, from 2008 to 2033. Only known prefixes count, as other ids are as long.
_MILLISECONDS = re.compile(r"(?i)(?:FB_IMG_|mmexport|wx_camera_|IMG_|VID_|image-)?(1[2-9]\d{8})\d{3}[._(-]")
# UUIDs, checksums and Facebook's ids hold digits that happen to spell a day.
_RANDOM = re.compile(
    r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{24,}|^\d+_\d+_\d+_[no](?![a-z])"
)


def stamp_in_name(name: str) -> Stamp | None:
    name = _RANDOM.sub("?", name)
    if match := _MILLISECONDS.match(name):
        return stamp_at(int(match[1]), Clock.UTC)
    for pattern, clock in _PATTERNS:
        for match in pattern.finditer(name):
            if (seconds := _seconds(match)) is not None:
                is_utc = name.endswith(_UTC_BEFORE, 0, match.start()) or name.startswith(_UTC_AFTER, match.end())
                return stamp_at(seconds, Clock.UTC if is_utc and clock is Clock.LOCAL else clock)
    return None


def _seconds(match: re.Match[str]) -> int | None:
    fields = match.groupdict()
    year, month, day, hour, minute, second = (
        int(fields.get(name) or 0) for name in ("year", "month", "day", "hour", "minute", "second")
    )
    if half := fields.get("half"):
        hour = hour % 12 + (12 if half in "Pp" else 0)
    return calendar_seconds(year, month, day, hour, minute, second)
