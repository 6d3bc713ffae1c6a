"""Putting photos in time order. Ties are broken by content, so the order that they came in can't matter."""

from typing import Any

import numpy as np

from photoevents.detect.timeline import Ints, Timeline


def time_order(photos: Timeline, *, last_key: Ints | None = None) -> Ints:
    """The indices that sort unsorted photos, leaving out those whose time is NaN.

    Parameters
    ----------
    last_key : int64, shape (n,), optional
        Orders the photos that are alike in every other way.

    Examples
    --------
    >>> time_order(Timeline.from_seconds([30, np.nan, 10])).tolist()
    [2, 0]
    """
    order = np.argsort(photos.seconds, kind="stable")[: np.count_nonzero(~np.isnan(photos.seconds))]
    same = np.diff(photos.seconds[order]) == 0
    if not same.any():
        return order
    tied = np.append(same, False) | np.append(False, same)
    which = order[tied]
    ties = photos.take(which)
    keys = [
        ties.seconds,
        ties.owner,
        ties.lat,
        ties.lon,
        ties.uploaded,
        None if ties.tags is None else _ranks([tuple(sorted(tags)) for tags in ties.tags]),
        None if ties.features is None else _ranks([row.tobytes() for row in ties.features]),
        None if last_key is None else last_key[which],
    ]
    order[tied] = which[np.lexsort([key for key in reversed(keys) if key is not None])]
    return order


def _ranks(values: list[Any]) -> Ints:
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)))}
    return np.array([ranks[value] for value in values])
