"""Times every method that needs no pictures as the timeline grows, and confidence against the dense sum."""

import time
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from photoevents.detect.confidence import confidence
from photoevents.detect.labels import Example
from photoevents.detect.methods import METHODS, make_detector
from photoevents.detect.timeline import Bools, Floats, Timeline
from photoevents.times import DAY, HOUR, MINUTE

SIZES = (4_000, 100_000, 1_000_000)


def made_up(count: int) -> Example:
    """Two owners' events of about 40 photos. A fifth are away from home, and a third have no position."""
    random = np.random.default_rng(0)
    starts = random.random(count) < 1 / 40
    labels = np.cumsum(starts)
    gaps = np.where(starts, 6 * HOUR + random.exponential(2 * DAY, count), random.lognormal(4, 1.5, count))
    events = labels[-1] + 1
    away = random.normal(0, 5, (2, events)) * (random.random(events) < 0.2)
    lat, lon = (away + np.where(random.random(events) < 1 / 3, np.nan, [[48.1], [11.6]]))[:, labels]
    words = [frozenset(map(str, pair)) for pair in random.integers(200, size=(events, 2))]
    tags = [words[label] for label in labels.tolist()]
    return Example(Timeline(np.cumsum(gaps).round(), lat, lon, random.integers(2, size=count), tags=tags), labels)


def least_seconds(work: Callable[[], object], repeats: int) -> float:
    """Processor time, which other programs on the machine disturb less than the clock's."""
    spent = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return min(spent)


def dense_confidence(seconds: Floats, cuts: Bools, scale_seconds: float) -> float:
    """Eq. 8 from the whole similarity matrix, as the paper computes it."""
    matrix = np.exp(-np.abs(seconds[:, None] - seconds) / scale_seconds)
    blocks = [slice(*ends) for ends in pairwise([0, *(np.flatnonzero(cuts) + 1), len(seconds)])]
    return float(sum(matrix[b, b].mean() for b in blocks) - sum(matrix[a, b].mean() for a, b in pairwise(blocks)))


def time_methods() -> None:
    examples = [made_up(size) for size in SIZES]
    print(f"{'Seconds to detect':18}", *(f"{size:>10,}" for size in SIZES), "  last step (10 is linear)")
    for name, method in METHODS.items():
        if method.needs_pictures:
            continue
        detector = make_detector(name, examples=examples[:1] if method.learns else [])
        spent = [least_seconds(partial(detector.detect, e.timeline), 3 if len(e.labels) < 1e6 else 2) for e in examples]
        print(f"{name:18}", *(f"{s:10.4f}" for s in spent), f"  {spent[-1] / spent[-2]:4.1f} times")


def time_confidence() -> None:
    timeline, labels = made_up(SIZES[0])
    # At the paper's middle scale no similarity underflows, which would slow the dense sum unfairly.
    arguments = timeline.seconds, np.diff(labels) != 0, 10_000 * MINUTE
    dense = least_seconds(partial(dense_confidence, *arguments), 3)
    linear = least_seconds(partial(confidence, *arguments), 50)
    difference = abs(dense_confidence(*arguments) - confidence(*arguments))
    print(
        f"Confidence at {SIZES[0]:,} photos: {linear * 1e3:.2f} ms, dense {dense * 1e3:.0f} ms, "
        f"{dense / linear:.0f} times as fast; "
        f"they differ by {difference:.0e}"
    )


def main() -> None:
    time_methods()
    time_confidence()


if __name__ == "__main__":
    main()
