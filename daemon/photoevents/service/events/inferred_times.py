"""The times that depend on neighbours: UTC times, cameras on home time, and dates without a time of day.

They are worked out again whenever a photo comes or goes nearby, so the order of arrival can't matter.
"""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from photoevents.localtime import REACH_SECONDS, LocalTime, local_times
from photoevents.media.facts import Clock
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import facts_of
from photoevents.spans import spans
from photoevents.times import DAY, HOUR
from photoevents_store.clocks import SAMPLE_SECONDS, Clocks
from photoevents_store.photos import Photo

# Given the stretch that may be affected, and the times that changed: each photo in question, before and after.
type _Rule = Callable[[Clocks, int, int, list[int]], Iterable[tuple[Photo, Photo]]]


def infer_times(catalog: Catalog) -> None:
    """Bring up to date the times that the catalog's changes bear on."""
    _infer(catalog, REACH_SECONDS, _with_local_times)
    _infer(catalog, DAY, _with_times_of_day)


def _infer(catalog: Catalog, reach: int, rule: _Rule) -> None:
    clocks, times = Clocks(catalog.store.db), catalog.changes.all_times()
    for first, last in spans(times, join_within=2 * reach):
        changed = [(old, new) for old, new in rule(clocks, first - reach, last + reach, times) if old != new]
        catalog.photos.set_times([old for old, _ in changed], [new for _, new in changed])


def _with_local_times(clocks: Clocks, first: int, last: int, changed: list[int]) -> Iterator[tuple[Photo, Photo]]:
    """One photo speaks for all that its clock dated in the same few minutes, so a crowded day costs no more."""
    samples = _samples_around(clocks, first, last)
    old = [sample for _, sample in samples if sample.old_rules]
    without_newcomers = dict(zip((sample.id for sample in old), _local_times(old), strict=True))
    changed_stretches = set(map(_stretch, changed)) if samples else set()
    for (key, sample), local in zip(samples, _local_times([sample for _, sample in samples]), strict=True):
        # What release 0.1.0 worked out stands until photos that have come since then change the answer.
        is_kept = sample.old_rules and without_newcomers[sample.id] == local
        if is_kept or (sample.clock_is_right and sample.clock == Clock.LOCAL) or not first <= sample.time <= last:
            continue
        start = _stretch(_own_time(sample))
        has_newcomers = start in changed_stretches or _stretch(sample.time) in changed_stretches
        if has_newcomers or _like(sample, sample, local) != sample:
            photos = clocks.photos(key, start, start + SAMPLE_SECONDS - 1)
            yield from ((photo, _like(photo, sample, local)) for photo in photos)


def _samples_around(clocks: Clocks, first: int, last: int) -> list[tuple[str, Photo]]:
    """Of each clock that bears on the zones between two times, with its key. None if no zone is in question."""
    around = first - REACH_SECONDS, last + REACH_SECONDS
    facts = {key: facts_of(photo) for key, photo in clocks.between(*around).items()}
    offsets = {each.offset_seconds for each in facts.values()} - {None}
    if len(offsets) <= 1 and not clocks.any_inferred(first, last, except_clock=Clock.DAY):
        return []
    keys = (key for key, each in facts.items() if each.clock is Clock.UTC or each.offset_seconds is not None)
    return [(key, sample) for key in keys for sample in clocks.samples(key, *around)]


def _own_time(photo: Photo) -> int:
    assert photo.seconds is not None
    return photo.seconds + photo.shift_seconds


def _stretch(seconds: int) -> int:
    return seconds - seconds % SAMPLE_SECONDS


def _local_times(photos: list[Photo]) -> list[LocalTime]:
    return local_times([facts_of(photo) for photo in photos], [photo.owner for photo in photos])


def _like(photo: Photo, sample: Photo, local: LocalTime) -> Photo:
    """The photo in the zone that was found for its sample."""
    assert local.seconds is not None
    moved_seconds = local.seconds - _own_time(sample)
    is_in_question = sample.clock == Clock.UTC or sample.recorded_offset_seconds == 0
    return replace(
        photo,
        taken=_own_time(photo) + moved_seconds,
        offset_seconds=local.offset_seconds,
        offered_shift_seconds=local.offered_shift_seconds,
        inferred=bool(is_in_question or moved_seconds or local.offered_shift_seconds),
    )


def _with_times_of_day(clocks: Clocks, first: int, last: int, _: list[int]) -> Iterator[tuple[Photo, Photo]]:
    """A photo that has only a date goes beside the middle photo of that day, its owner's if there is one."""
    days: dict[int, list[tuple[int, int]]] = {}
    first -= first % DAY
    keys = [key for key, photo in clocks.between(first, last).items() if photo.clock == Clock.DAY]
    for photo in (photo for key in keys for photo in clocks.photos(key, first, last)):
        midnight = photo.time // DAY * DAY
        if midnight not in days:
            days[midnight] = clocks.times_of_day(midnight, midnight + DAY - 1, except_clock=Clock.DAY)
        timed = [entry for entry in days[midnight] if entry[1] == photo.owner] or days[midnight]
        yield photo, replace(photo, taken=timed[len(timed) // 2][0] if timed else midnight + 12 * HOUR)
