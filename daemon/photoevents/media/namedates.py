"""The times that phones, cameras, sync apps, dashcams and people put in the names of files and folders.

A name is searched for a day, and then for a time of day straight after it. A day that could be read in two
ways, such as `05-06-2023`, is no day.
"""

import re
import time
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from photoevents.media.facts import Clock
from photoevents.media.stamps import Stamp, calendar_seconds, stamp_at
from photoevents.text import without_invisibles

YEAR = r"(?<!\d)(?P<year>18[4-9]\d(?!\d)|19\d\d|20[0-4]\d)"
# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "january jan januar janvier enero gennaio janeiro januari",
    "february feb februar février febrero febbraio fevereiro februari",
    "march mar märz mars marzo março maart",
    "april apr avril abril aprile",
    "may mai mayo maggio maio mei",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet julio luglio julho",
    "august aug août agosto augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {word: number for number, words in enumerate(_MONTH_NAMES, start=1) for word in words.split()}
MONTH_NAME = rf"(?<![^\W\d_])(?P<month>{'|'.join(_MONTHS)})(?![^\W\d_])"
_DAY_NUMBER = r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
BETWEEN_WORDS = r"(?:[-_., ]{0,2}| de )"

# The patterns are compiled on first use, which keeps this module quick to import.
_DAYS = (
    YEAR + r"(?P<month>\d\d)(?P<day>\d\d)",
    YEAR + r"(?P<gap>[-_. ]|\. )(?P<month>\d\d)(?P=gap)(?P<day>\d\d)",
    YEAR + r"(?P<gap>[-_.]|\. )(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)(?!\d)",
    YEAR + r"[年년] ?(?P<month>\d\d?)[月월] ?(?P<day>\d\d?)[日일]?",
    r"(?<=@)(?P<day>\d\d)-(?P<month>\d\d)-" + YEAR,  # Telegram's exports
    r"(?<![\d.])(?P<day>\d\d?)\.(?P<month>\d\d?)\." + YEAR,  # with dots, the day comes first everywhere
    r"(?<!\d)(?P<either>\d\d?)(?P<gap>[-_.])(?P<other>\d\d?)(?P=gap)" + YEAR,
    _DAY_NUMBER + BETWEEN_WORDS + MONTH_NAME + BETWEEN_WORDS + YEAR,
    MONTH_NAME + BETWEEN_WORDS + _DAY_NUMBER + r"[-_., ]{1,2}" + YEAR,
    YEAR + BETWEEN_WORDS + MONTH_NAME + BETWEEN_WORDS + _DAY_NUMBER + r"(?!\d)",
)
# Counters and ids often look like these, so only a time of day bears one out. A comma before that time
# shows the format of some country, as in `Foto 01.06.19, 14 30 12`, where the year isn't first.
_DOUBTFUL_DAYS = (
    YEAR + r"[-_.](?P<month>\d\d)(?P<day>\d\d)",  # the dashcams' 2023_0514
    r"(?<!\d)(?P<either>\d\d)(?P<other>\d\d)(?P<year>20[0-4]\d)(?!\d)",
    r"(?<!\d)(?P<year>\d\d)(?P<gap>[-_.]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?!,)",
)

# Words for the half of the day, as the systems of each language spell them in a screenshot's name.
_MORNING = (
    r"a\.?\s?m\.?|vorm\.|dop\.|de\.|ap\.|fm|öö|sa|pg|π\.?μ\.?|дп|ص|לפנה.?צ|上午|凌晨|清晨|早上|中午(?=11)|午前|오전"
)
_AFTERNOON = r"p\.?\s?m\.?|nachm\.|odp\.|du\.|ip\.|em|ös|ch|ptg|μ\.?μ\.?|пп|م|אחה.?צ|中午|下午|傍晚|晚上|午後|오후"
_LINK = r"(?:[-_ T.,]{0,3}|,? [^\W\d][^\d\s]{0,7}(?: [^\W\d][^\d\s]{0,4})? )"  # such as " at " or " a las "
_CLOCKS = (
    r"(?P<hour>\d\d|\d(?=[-_.:h時时시]))[-_.:h時时시]? ?(?P<minute>\d\d)[-_.:m分분]? ?"
    r"(?P<second>\d\d)(?:\d{3}|\d{6})?(?!\d)",
    r"(?P<hour>\d\d?) (?P<minute>\d\d) (?P<second>\d\d)(?!\d)",  # Dropbox
    r"(?P<hour>\d\d?)(?:[.:h]|[時时시] ?|(?<=\d\d)-)(?P<minute>\d\d)(?![-.:]?\d)",
)
_TIMES = tuple(
    rf"(?:{_LINK}(?:(?P<morning>{_MORNING})|(?P<afternoon>{_AFTERNOON}))[\s_]?|{_LINK}){clock}"
    rf"(?:(?:\s|_(?=[ap]m))?(?:(?P<morning_after>{_MORNING})|(?P<afternoon_after>{_AFTERNOON}))(?![^\W_]))?"
    for clock in _CLOCKS
)
_RUN_ON_TIME = r"(?P<hour>\d\d)(?P<minute>\d\d)(?!\d)"  # 202305141742. After a gap, four digits are a counter.

_UTC_BEFORE, _UTC_AFTER = "PXL_", ("_iOS", "_UTC", "Z.")  # Pixel; OneDrive, Instagram archives, ISO 8601
# Milliseconds since 1970, from 2008 to 2033. Only known prefixes count, as other ids are as long.
_MILLISECONDS = r"(?i)(?:FB_IMG_|mmexport|wx_camera_|IMG_|VID_|image-)?(1[2-9]\d{8})\d{3}[._(-]"
# UUIDs, checksums and Facebook's ids hold digits that happen to spell a day.
_RANDOM = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{24,}|^\d+_\d+_\d+_[no](?![a-z])"
_FEWEST_DIGITS = 5  # as in "4 May 2023". A camera's counter has fewer, so most names need no search.


class Day(NamedTuple):
    """A day in a name, and where it is spelled."""

    midnight_seconds: int
    start: int
    end: int


def stamp_in_name(name: str) -> Stamp | None:
    """The time that a name states, else the day, else None."""
    if sum(map(str.isdecimal, name)) < _FEWEST_DIGITS:
        return None
    name = re.sub(_RANDOM, "?", _plainly_spelled(name))
    if match := re.match(_MILLISECONDS, name):
        return stamp_at(int(match[1]), Clock.UTC)
    days = list(days_in(name))
    for day in days:
        if stamp := _with_time_of_day(name, day, (*_TIMES, _RUN_ON_TIME)):
            return stamp
    for day in days:
        if not name[day.end : day.end + 1].isdecimal():
            return stamp_at(day.midnight_seconds, Clock.DAY)
    for day in (day for pattern in _DOUBTFUL_DAYS for day in _days_matching(pattern, name)):
        is_spaced = not name[day.start : day.end].isdecimal() and name[day.end + 1 : day.end + 2].isdecimal()
        if stamp := _with_time_of_day(name, day, _TIMES if is_spaced else _TIMES[:1]):
            return stamp
    return None


def days_in(name: str) -> Iterator[Day]:
    """The days with a four-digit year, the likeliest spelling first. Further digits may follow one."""
    for pattern in _DAYS:
        yield from _days_matching(pattern, name)


def month_number(text: str) -> int:
    """From digits, or from what `MONTH_NAME` matched."""
    return int(text) if text.isdecimal() else _MONTHS.get(text.lower(), 0)


def _plainly_spelled(name: str) -> str:
    """With composed accents and ASCII digits, and without the marks that set the direction of writing."""
    if name.isascii():
        return name
    visible = without_invisibles(unicodedata.normalize("NFKC", name))
    return "".join(str(int(letter)) if letter.isdecimal() else letter for letter in visible)


def _days_matching(pattern: str, name: str) -> Iterator[Day]:
    for match in re.finditer(pattern, name, re.IGNORECASE):
        if "either" in match.re.groupindex:
            month, day = sorted((int(match["either"]), int(match["other"])))
            if month < day <= 12:
                continue
        else:
            month, day = month_number(match["month"]), int(match["day"])
        midnight = calendar_seconds(_full_year(match["year"]), month, day)
        if midnight is not None:
            yield Day(midnight, *match.span())


def _full_year(digits: str) -> int:
    """Two digits are a year from 1990 until now. Others give 0, which no calendar has."""
    year = int(digits)
    if len(digits) == 4:
        return year
    if year >= 90:
        return 1900 + year
    return 2000 + year if 2000 + year <= time.gmtime().tm_year else 0


def _with_time_of_day(name: str, day: Day, patterns: tuple[str, ...]) -> Stamp | None:
    for pattern in patterns:
        match = re.compile(pattern, re.IGNORECASE).match(name, day.end)
        if match and (seconds := _seconds_since_midnight(match.groupdict())) is not None:
            is_utc = name.endswith(_UTC_BEFORE, 0, day.start) or name.startswith(_UTC_AFTER, match.end())
            return stamp_at(day.midnight_seconds + seconds, Clock.UTC if is_utc else Clock.LOCAL)
    return None


def _seconds_since_midnight(fields: dict[str, str]) -> int | None:
    hour, minute, second = (int(fields.get(name) or 0) for name in ("hour", "minute", "second"))
    if hour < 12 and (fields.get("afternoon") or fields.get("afternoon_after")):
        hour += 12
    elif hour == 12 and (fields.get("morning") or fields.get("morning_after")):
        hour = 0
    return calendar_seconds(1970, 1, 1, hour, minute, second)
