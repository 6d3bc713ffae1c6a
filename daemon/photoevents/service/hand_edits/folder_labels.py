"""Whether a folder of photos is an event, going by the templates, its name and its photos' times."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from photoevents.filing.disk import parent
from photoevents.filing.folder_roles import Role, read_name, role_of, whole_of
from photoevents.filing.names import Fit, Templates
from photoevents.spans import PAUSE_SECONDS, spans
from photoevents.text import one_line
from photoevents.times import DAY
from photoevents.titles.occasions import LONGEST_PAUSE_SECONDS, LONGEST_SECONDS

_RUN_SHARE = 0.8  # a guess, which allows for a few wrongly dated photos
_MOST_BY_HAND_SECONDS = 120 * DAY  # a guess, wide enough for a long trip


def main_run(times: Iterable[int], *, is_deliberate: bool = False) -> tuple[int, int] | None:
    """The first and last time of the occasion that holds nearly all of them, if there is one.

    It may be longer if the user has just moved the photos together, or has put its date in the folder's name.
    """
    ordered = sorted(times)
    longest_seconds = _MOST_BY_HAND_SECONDS if is_deliberate else LONGEST_SECONDS
    for first, last in spans(ordered, join_within=PAUSE_SECONDS if is_deliberate else LONGEST_PAUSE_SECONDS):
        inside = bisect_right(ordered, last) - bisect_left(ordered, first)
        if inside >= _RUN_SHARE * len(ordered) and last - first <= longest_seconds:
            return first, last
    return None


def label_of(templates: Templates, folder: str) -> Fit | None:
    """What the folder's name says about its event. None if it can't name one."""
    if templates.is_snapshots(folder) or templates.is_eventless(folder) or templates.is_part(folder):
        return None
    fit = templates.read_event(folder)
    if fit and (fit.is_dated or fit.name is None):
        return fit._replace(name=one_line(fit.name or "") or None)
    if role_of(folder) is not Role.NAMED:
        return None
    return fit if fit and "{month}" in templates.event_folder else read_name(folder)


def event_folder_for(templates: Templates, folder: str) -> str:
    """The folder whose event this one's photos would make: `Wedding` for `Wedding/RAW`."""
    if templates.is_part(folder):
        return parent(folder)
    return folder if label_of(templates, folder) else whole_of(folder)
