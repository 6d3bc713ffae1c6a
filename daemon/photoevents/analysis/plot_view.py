"""What `plot` shows: a range of one owner's photos, with the numbers that decided its events."""

from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from photoevents.analysis.timeline_records import Records
from photoevents.detect.incremental import Analysis, Gaps, Incremental, Profile
from photoevents.detect.methods import make_detector
from photoevents.detect.novelty import novelty
from photoevents.detect.parts import part_labels
from photoevents.detect.reasons import in_words
from photoevents.detect.strength import STRONGEST, cuts
from photoevents.detect.timeline import Bools, Floats, Ints, Levels, Timeline
from photoevents.errors import BadInput
from photoevents.times import to_datetime


class Detection(NamedTuple):
    """A whole timeline with its events, and the method and the scale that gave them."""

    timeline: Timeline
    events: Ints
    method: Incremental
    profile: Profile
    labels: Ints | None = None  # a person's events

    @classmethod
    def of_records(cls, records: Records, name: str, *, granularity: float = 0.0) -> Detection:
        """`name` is that of a method with a tree."""
        method = cast(Incremental, make_detector(name, granularity=granularity))
        analysis = Analysis.of(records.timeline, method)
        return cls(records.timeline, analysis.events(method), method, analysis.profile, records.labels)


@dataclass(frozen=True)
class View:
    """n photos and their n - 1 gaps. Scales are listed coarsest first."""

    seconds: Floats
    scales_seconds: tuple[float, ...]
    novelties: list[Floats]
    levels: Levels  # of novelty
    tree: list[Bools]  # the boundaries at each scale
    reasons: dict[int, str]  # for each gap between events, strongest first
    parts: Ints
    profile: Profile
    events: Ints
    labels: Ints | None  # a person's events
    owners: int  # how many have photos in the range


def view_of(detection: Detection, *, start: float | None = None, stop: float | None = None) -> View:
    """The photos from `start` until just before `stop`, in seconds.

    Each owner has a tree of their own, so only the one with the most photos in the range is shown.
    """
    timeline, method = detection.timeline, detection.method
    bounds = (-np.inf if start is None else start), (np.inf if stop is None else stop)
    ranges = {
        owner: (photos, *np.searchsorted(timeline.seconds[photos], bounds)) for owner, photos in timeline.by_owner()
    }
    counts = {owner: last - first for owner, (_, first, last) in ranges.items() if last > first}
    if max(counts.values(), default=0) < 2:
        raise BadInput(f"There is nothing to plot: the range holds fewer than two photos. {_extent(timeline)}".strip())
    owner = max(counts, key=counts.__getitem__)
    photos, first, last = ranges[owner]
    # With the photos just outside, the values at the range's ends are those that detection saw.
    context = _context(timeline.seconds[photos], int(first), int(last), method)
    wider, shown = timeline.take(photos[context]), timeline.take(photos[first:last])
    inside = slice(first - context.start, last - context.start - 1)
    levels, events = method.levels(wider.seconds), detection.events[photos[first:last]]
    gaps = method.gaps(wider, levels, detection.profile, owner)
    strength, reason = gaps.strength[inside], gaps.reason[inside]
    granularities = [method.granularity_of(level, detection.profile) for level in range(len(method.scales_seconds))]
    return View(
        seconds=shown.seconds,
        scales_seconds=method.scales_seconds,
        novelties=[novelty(wider.seconds, scale)[inside] for scale in method.scales_seconds],
        levels=levels[inside],
        tree=[cuts(strength, granularity) for granularity in granularities],
        reasons=_reasons(shown.seconds, events, Gaps(strength, reason), method.granularity),
        parts=part_labels(shown, events, np.append(np.int16(STRONGEST), strength)),
        profile=detection.profile,
        events=events,
        labels=None if detection.labels is None else detection.labels[photos[first:last]],
        owners=len(counts),
    )


def _context(seconds: Floats, first: int, last: int, method: Incremental) -> slice:
    start = np.searchsorted(seconds, seconds[first] - method.reach_seconds)
    stop = np.searchsorted(seconds, seconds[last - 1] + method.reach_seconds, side="right")
    return slice(max(start - method.reach_photos, 0), stop + method.reach_photos)


def _reasons(seconds: Floats, events: Ints, gaps: Gaps, granularity: float) -> dict[int, str]:
    """A library's boundary that detection wouldn't make now was made by hand, or settled earlier."""
    between = np.flatnonzero(np.diff(events))
    detected, lengths = cuts(gaps.strength, granularity), np.diff(seconds)
    return {
        gap: in_words(gaps.reason[gap], lengths[gap]) if detected[gap] else "corrected or settled"
        for gap in between[np.argsort(-gaps.strength[between], kind="stable")].tolist()
    }


def day_of(seconds: float) -> str:
    """As in 2026-08-14."""
    return to_datetime(int(seconds)).date().isoformat()


def _extent(timeline: Timeline) -> str:
    if not len(timeline):
        return ""
    return f"The photos run from {day_of(timeline.seconds[0])} to {day_of(timeline.seconds[-1])}."
