"""The times that depend on neighbours: UTC times, and dates without a time of day.

They are worked out again whenever a photo comes or goes nearby, so the order of arrival can't matter.
"""

from collections.abc import Callable, Iterable

from photoevents.localtime import REACH_SECONDS, Donor, local_time, useful_donors
from photoevents.media.facts import Clock
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import facts_of
from photoevents.spans import spans
from photoevents.times import DAY, HOUR
from photoevents_store import Store
from photoevents_store.photos import Photo

_OFFSET_REACH_SECONDS = REACH_SECONDS + 28 * HOUR  # the donors' horizon, plus the widest gap between two zones


def infer_times(catalog: Catalog) -> None:
    _infer(catalog, _OFFSET_REACH_SECONDS, _with_offsets)
    _infer(catalog, DAY, _with_times_of_day)


def _infer(
    catalog: Catalog, reach: int, work_out: Callable[[Store, list[Photo]], Iterable[tuple[Photo, Photo]]]
) -> None:
    for first, last in spans(catalog.changes.all_times(), join_within=2 * reach):
        photos = catalog.store.photos.inferred_between(first - reach, last + reach)
        changed = [(old, new) for old, new in work_out(catalog.store, photos) if old != new]
        catalog.photos.set_times([old for old, _ in changed], [new for _, new in changed])


def _with_offsets(store: Store, photos: list[Photo]) -> Iterable[tuple[Photo, Photo]]:
    photos = [photo for photo in photos if photo.clock != Clock.DAY]
    if times := [photo.time for photo in photos]:
        reach = _OFFSET_REACH_SECONDS + DAY
        donors = useful_donors(map(Donor._make, store.photos.offsets_between(min(times) - reach, max(times) + reach)))
        for photo in photos:
            taken, offset_seconds = local_time(facts_of(photo), donors)
            yield photo, photo._replace(taken=taken, offset_seconds=offset_seconds)


def _with_times_of_day(store: Store, photos: list[Photo]) -> Iterable[tuple[Photo, Photo]]:
    """A photo that has only a date goes beside the middle photo of that day, its owner's if there is one."""
    days: dict[int, list[tuple[int, int]]] = {}
    for photo in photos:
        if photo.clock == Clock.DAY:
            midnight = photo.time // DAY * DAY
            if midnight not in days:
                days[midnight] = store.photos.times_between(midnight, midnight + DAY - 1, except_clock=Clock.DAY)
            timed = [entry for entry in days[midnight] if entry[1] == photo.owner] or days[midnight]
            yield photo, photo._replace(taken=timed[len(timed) // 2][0] if timed else midnight + 12 * HOUR)
