"""The events that the user named, corrected or brought in folders, as labels to learn a taste from.

Only the latest of them and the photos around them are read, so the cost doesn't grow with the library.
"""

from collections.abc import Iterator

import numpy as np

from photoevents.detect.auto import Auto
from photoevents.detect.auto.lessons import Lesson, learn_taste
from photoevents.detect.incremental import Analysis, Profile
from photoevents.detect.labels import UNLABELLED
from photoevents.detect.timeline import Ints
from photoevents.service.events.detector import context, stored_profile
from photoevents.service.events.members import timeline_of
from photoevents.spans import merged
from photoevents_store import Store
from photoevents_store.photos import Pin

_MOST_EVENTS, _MOST_PHOTOS = 50, 20_000
# However large they are, so many events are read.
_LEAST_EVENTS = 20


def lesson_of_chosen_events(store: Store, *, least_occasions: int) -> Lesson:
    """See `photoevents.detect.auto.lessons.learn_taste`."""
    profile = stored_profile(store)
    examples = list(_examples(store, profile)) if profile else []
    return learn_taste(examples, Auto.model, least_occasions=least_occasions)


def _examples(store: Store, profile: Profile) -> Iterator[tuple[Analysis, Ints]]:
    """A stretch of the timeline around each run of chosen events, with the library's scale, homes and habits."""
    method, chosen = Auto(), _latest_chosen(store)
    windows = []
    for event in chosen:
        start, finish = store.outline.span(event)
        windows += [context(store, method, owner, start, finish) for owner in _owners(store, event)]
    for first, last in merged(windows):
        points = [point for point in store.timeline.points(first, last) if point.pin != Pin.GUEST]
        labels = np.array([point.event if point.event in chosen else UNLABELLED for point in points], dtype=np.int64)
        yield Analysis.of(timeline_of(points), method, profile), labels


def _owners(store: Store, event: int) -> set[int]:
    """Those whose photos begin the event or a part of it."""
    first = store.timeline.first_member(event)
    return {point.owner for point in [first, *store.timeline.part_openers(event)] if point}


def _latest_chosen(store: Store) -> set[int]:
    newest_first = sorted(store.events.get(store.timeline.chosen_events(limit=_MOST_EVENTS)), key=lambda e: -e.id)
    photos = np.cumsum([event.count for event in newest_first])
    count = max(int(np.searchsorted(photos, _MOST_PHOTOS)), _LEAST_EVENTS)
    return {event.id for event in newest_first[:count]}
