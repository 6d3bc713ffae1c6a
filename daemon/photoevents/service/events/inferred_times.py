"""The times that depend on neighbours: UTC times, cameras on home time, and dates without a time of day.

They are worked out again whenever a photo comes or goes nearby, so the order of arrival can't matter.
"""

from collections.abc import Callable, Iterable, Iterator

from photoevents.localtime import REACH_SECONDS, LocalTime, local_times, needs_offset
from photoevents.media.facts import Clock
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import facts_of
from photoevents.spans import spans
from photoevents.times import DAY, HOUR
from photoevents_store.clocks import Clocks
from photoevents_store.photos import Photo

_Rule = Callable[[Clocks, int, int], Iterable[tuple[Photo, Photo]]]  # each photo between two times, before and after


def infer_times(catalog: Catalog) -> None:
    """Bring up to date the times that the catalog's changes bear on."""
    _infer(catalog, REACH_SECONDS, _with_local_times)
    _infer(catalog, DAY, _with_times_of_day)


def _infer(catalog: Catalog, reach: int, rule: _Rule) -> None:
    clocks = Clocks(catalog.store.db)
    for first, last in spans(catalog.changes.all_times(), join_within=2 * reach):
        changed = [(old, new) for old, new in rule(clocks, first - reach, last + reach) if old != new]
        catalog.photos.set_times([old for old, _ in changed], [new for _, new in changed])


def _with_local_times(clocks: Clocks, first: int, last: int) -> Iterator[tuple[Photo, Photo]]:
    photos = _bearing_on_zones(clocks, first, last)
    old = [photo for photo in photos if photo.old_rules]
    without_newcomers = dict(zip((photo.id for photo in old), _local_times(old), strict=True))
    for photo, local in zip(photos, _local_times(photos), strict=True):
        if not first <= photo.time <= last:
            continue
        # What release 0.1.0 worked out stands until photos that have come since then change the answer.
        is_kept = photo.old_rules and without_newcomers[photo.id] == local
        if not is_kept and not (photo.clock_is_right and photo.clock == Clock.LOCAL):
            yield photo, _at(photo, local)


def _bearing_on_zones(clocks: Clocks, first: int, last: int) -> list[Photo]:
    """The photos between two times whose zone is in question, and those around them that may settle it."""
    around = first - REACH_SECONDS, last + REACH_SECONDS
    unsure = [photo for photo in clocks.inferred(*around) if photo.clock != Clock.DAY]
    if clocks.offsets_differ(*around):
        others = clocks.with_offsets(*around)
    else:  # as nearly always. One offset matters only by being within reach.
        others = clocks.ends_of_days(*around) if unsure else []
    return list({photo.id: photo for photo in unsure + others}.values())


def _local_times(photos: list[Photo]) -> list[LocalTime]:
    return local_times([facts_of(photo) for photo in photos], [photo.owner for photo in photos])


def _at(photo: Photo, local: LocalTime) -> Photo:
    facts = facts_of(photo)
    is_own = (local.seconds, local.offered_shift_seconds) == (facts.seconds, 0) and not needs_offset(facts)
    return photo._replace(
        taken=local.seconds,
        offset_seconds=local.offset_seconds,
        offered_shift_seconds=local.offered_shift_seconds,
        inferred=not is_own,
    )


def _with_times_of_day(clocks: Clocks, first: int, last: int) -> Iterator[tuple[Photo, Photo]]:
    """A photo that has only a date goes beside the middle photo of that day, its owner's if there is one."""
    days: dict[int, list[tuple[int, int]]] = {}
    for photo in clocks.inferred(first, last):
        if photo.clock == Clock.DAY:
            midnight = photo.time // DAY * DAY
            if midnight not in days:
                days[midnight] = clocks.times_of_day(midnight, midnight + DAY - 1, except_clock=Clock.DAY)
            timed = [entry for entry in days[midnight] if entry[1] == photo.owner] or days[midnight]
            yield photo, photo._replace(taken=timed[len(timed) // 2][0] if timed else midnight + 12 * HOUR)
