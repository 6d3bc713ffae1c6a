"""One file's time, by the order of trust: the camera, the file's name, its folder's name, its modification time."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from photoevents.media import headers
from photoevents.media.facts import Clock, Genre, Kind, TimeSource
from photoevents.media.findings import Findings
from photoevents.media.folderdates import period_in_folders
from photoevents.media.mtimes import on_machine_clock
from photoevents.media.namedates import stamp_in_name
from photoevents.media.stamps import Stamp, most_exact


class Dated(NamedTuple):
    """A time and where it came from."""

    stamp: Stamp | None
    time_source: TimeSource
    written: bool = False  # as in `Facts`


_UNDATED = Dated(None, TimeSource.NONE)


def capture_time(
    found: Findings, name: str, folders: Sequence[str], mtime: Callable[[], Stamp | None] | None, *, genre: Genre
) -> Dated:
    """The most trusted time there is. Where that is only a day, the others may add the time of day.

    `mtime` gives the file's modification time, and is None if that isn't to be trusted.
    """
    own = Dated(found.stamp(), TimeSource.METADATA, found.is_written())
    if found.kind is Kind.SIDECAR:
        return own._replace(time_source=TimeSource.SIDECAR) if own.stamp else _UNDATED
    if own.stamp and own.written and found.kind in (Kind.VIDEO, Kind.SOUND) and (named := stamp_in_name(name)):
        own = _header_beside_name(own.stamp, named, found.duration_seconds or 0, genre)
    if own.stamp and own.stamp.clock is not Clock.DAY:
        return own
    accounts = [dated for dated in (own, *_lesser_accounts(found, name, folders, mtime)) if dated.stamp]
    best = accounts[0] if accounts else _UNDATED
    if best.stamp and best.stamp.clock is Clock.DAY:
        return best._replace(stamp=most_exact(on_machine_clock(dated.stamp) for dated in accounts if dated.stamp))
    return best


def _header_beside_name(header: Stamp, named: Stamp, duration_seconds: int, genre: Genre) -> Dated:
    """Undated if the header was rewritten, which leaves the time to the name."""
    together = headers.reconciled(header, named, duration_seconds)
    # A chat app names a video for when it came. A zone that fits that is chance.
    if together and named.clock is Clock.LOCAL and genre is not Genre.CHAT:
        return Dated(together, TimeSource.METADATA)
    if (together and named.clock is not Clock.LOCAL) or headers.predates(header, named):
        return Dated(header, TimeSource.METADATA, written=True)
    return _UNDATED


def _lesser_accounts(
    found: Findings, name: str, folders: Sequence[str], mtime: Callable[[], Stamp | None] | None
) -> Iterator[Dated]:
    yield Dated(stamp_in_name(name), TimeSource.NAME)
    yield Dated(found.satellite_time, TimeSource.METADATA, written=True)
    modified = found.modified or (mtime() if mtime else None)
    if period := period_in_folders(tuple(folders)):
        modified_seconds = on_machine_clock(modified).seconds if modified else None
        if modified_seconds is not None and period.holds(modified_seconds):
            yield Dated(modified, TimeSource.MTIME)  # it bears the folder out, and is more exact
        yield Dated(period.stamp(), TimeSource.FOLDER)
        # In a folder `1998`, a scan that was saved in 2024 is better left undated.
        if modified_seconds is not None and modified_seconds >= period.end_seconds:
            return
    yield Dated(modified, TimeSource.MTIME)
