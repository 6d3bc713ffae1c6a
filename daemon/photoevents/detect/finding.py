"""Events in any timestamped data, from plain Python values."""

import math
from collections.abc import Hashable, Iterable, Sequence
from datetime import date, datetime, time
from numbers import Real

import numpy as np

from photoevents.detect.labels import UNLABELLED, Example
from photoevents.detect.methods import Detector, make_detector
from photoevents.detect.ordering import time_order
from photoevents.detect.timeline import Floats, Ints, Timeline
from photoevents.errors import BadInput
from photoevents.times import to_seconds

type Moment = datetime | date | np.datetime64 | float | None
type Position = tuple[float, float] | None


def find_events(
    times: Iterable[Moment],
    *,
    positions: Iterable[Position] | None = None,
    owners: Iterable[Hashable] | None = None,
    method: str | Detector = "auto",
    granularity: float = 0.0,
) -> list[int]:
    """Group timestamped items into events.

    Parameters
    ----------
    times
        Datetimes, dates, numpy datetimes or seconds, in any order. A datetime counts as what its own
        clock showed, so convert to one zone first if you mean instants. None, NaN and NaT are unknown.
    positions
        Each item's latitude and longitude in degrees, or None.
    owners
        Whose each item is.
    method
        A name from `photoevents.detect.methods.METHODS`, or a method that you configured or trained.
    granularity
        From -3, for coarser events, to 3, for finer ones. It goes with a method's name.

    Returns
    -------
    list of int
        Each item's event, in the order given. Events are numbered from 0 in time order, and an item
        without a time gets -1.

    Raises
    ------
    BadInput
        For a value or an option that can't be used.

    Examples
    --------
    >>> find_events([datetime(2026, 9, 5, 15), datetime(2026, 3, 1, 9), datetime(2026, 9, 5, 16)])
    [1, 0, 1]
    """
    if granularity and not isinstance(method, str):
        raise BadInput("Give the granularity to the method itself, or pass the method by its name.")
    detector = make_detector(method, granularity=granularity) if isinstance(method, str) else method
    items = _items(times, positions, owners)
    order = time_order(items)
    labels = np.full(len(items), UNLABELLED)
    labels[order] = detector.detect(items.take(order))
    return list(labels.tolist())


def labelled(
    times: Iterable[Moment],
    events: Iterable[Hashable],
    *,
    positions: Iterable[Position] | None = None,
    owners: Iterable[Hashable] | None = None,
) -> Example:
    """Items with their known events, None for no event, to `fit` a method on. See `find_events`."""
    items = _items(times, positions, owners)
    labels = _numbered(_one_each(events, len(items), "events"))
    order = time_order(items, last_key=labels)
    return Example(items.take(order), labels[order])


def _items(
    times: Iterable[Moment], positions: Iterable[Position] | None, owners: Iterable[Hashable] | None
) -> Timeline:
    seconds = _all_seconds(times)
    places = [None] * len(seconds) if positions is None else _one_each(positions, len(seconds), "positions")
    owner = None if owners is None else _numbered(_one_each(owners, len(seconds), "owners")) + 1
    return Timeline(seconds, *_degrees(places), owner)


def _all_seconds(times: Iterable[Moment]) -> Floats:
    seconds = np.array([_seconds(moment) for moment in times], dtype=np.float64)
    if np.isinf(seconds).any():
        raise BadInput("A time is infinite.")
    return seconds


def _seconds(moment: object) -> float:
    if moment is None or moment != moment:  # NaN and NaT differ from themselves
        return math.nan
    if isinstance(moment, datetime):
        return to_seconds(moment) + moment.microsecond / 1e6
    if isinstance(moment, date):
        return to_seconds(datetime.combine(moment, time()))
    if isinstance(moment, np.datetime64):
        return float(moment.astype("datetime64[us]").astype(np.int64)) / 1e6
    if isinstance(moment, Real):
        return float(moment)
    raise BadInput(f"{moment!r} is not a time. Pass datetimes, or numbers of seconds.")


def _degrees(places: Sequence[Position]) -> tuple[Floats, Floats]:
    try:
        pairs = np.array([(math.nan, math.nan) if p is None else p for p in places], dtype=np.float64)
        lat, lon = pairs.reshape(len(places), 2).T.copy()
    except (TypeError, ValueError) as error:
        raise BadInput("Each position must be a latitude and a longitude, or None.") from error
    if (outside := (np.abs(lat) > 90) | (np.abs(lon) > 180)).any():
        raise BadInput(f"{places[int(outside.argmax())]} is not a latitude and a longitude in degrees.")
    unknown = np.isnan(lat + lon)
    lat[unknown] = lon[unknown] = np.nan
    return lat, lon


def _one_each[Value](values: Iterable[Value], count: int, name: str) -> list[Value]:
    listed = list(values)
    if len(listed) != count:
        raise BadInput(f"There are {count} times but {len(listed)} {name}.")
    return listed


def _numbered(names: list[Hashable]) -> Ints:
    """Sorted, so that the items' order can't change the numbers."""
    numbers = {name: number for number, name in enumerate(sorted(set(names) - {None}, key=repr))}
    return np.array([numbers.get(name, UNLABELLED) for name in names], dtype=np.int64)
