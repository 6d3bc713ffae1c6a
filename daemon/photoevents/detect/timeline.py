"""The input of every detector: photos in time order, as parallel arrays.

Results are indexed by gap. Gap ``i`` lies between photos ``i`` and ``i + 1``.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Floats = NDArray[np.float64]
type Ints = NDArray[np.int64]
type Bools = NDArray[np.bool_]
type Levels = NDArray[np.int8]
type Strengths = NDArray[np.int16]
type Reasons = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class Timeline:
    """Photos in time order.

    Attributes
    ----------
    seconds : float64, shape (n,)
        Capture times on the wall clock, sorted.
    lat, lon : float64, shape (n,)
        Positions in degrees, NaN where unknown.
    owner : integers, shape (n,), optional
        Whose photo each is. Without it, all belong to owner 0.
    uploaded : float64, shape (n,), optional
        Upload times in seconds, NaN where unknown.
    tags : n sets of keywords, optional
    features : floats, shape (n, d), optional
        What each picture looks like.
    """

    seconds: Floats
    lat: Floats
    lon: Floats
    owner: NDArray[np.integer] | None = None
    uploaded: Floats | None = None
    tags: Sequence[frozenset[str]] | None = None
    features: NDArray[np.floating] | None = None

    @classmethod
    def from_seconds(cls, seconds: ArrayLike) -> Self:
        """One owner's timeline without positions, from sorted times."""
        times = np.asarray(seconds, dtype=np.float64)
        return cls(times, np.full(len(times), np.nan), np.full(len(times), np.nan))

    def __len__(self) -> int:
        return len(self.seconds)

    def take(self, which: slice | NDArray[np.integer] | Bools | list[int]) -> Timeline:
        """The photos that a slice, a mask or rising indices pick."""
        tags = self.tags
        return Timeline(
            self.seconds[which],
            self.lat[which],
            self.lon[which],
            None if self.owner is None else self.owner[which],
            None if self.uploaded is None else self.uploaded[which],
            None if tags is None else [tags[i] for i in np.arange(len(self))[which]],
            None if self.features is None else self.features[which],
        )

    def by_owner(self) -> Iterator[tuple[int, Ints]]:
        """Each owner with the rising indices of their photos. An empty timeline has no owners."""
        if not len(self):
            return
        if self.owner is None:
            yield 0, np.arange(len(self))
            return
        order = np.argsort(self.owner, kind="stable")
        for indices in np.split(order, np.flatnonzero(np.diff(self.owner[order])) + 1):
            yield int(self.owner[indices[0]]), indices


def distinct(values: Ints) -> Ints:
    """The values in order, each once. `np.unique` would import `numpy.ma`, which takes longer than most detection."""
    ordered = np.sort(values)
    return np.asarray(ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0])


def run_starts(breaks: Bools) -> Ints:
    """The first index of each run, given which gaps lie between runs."""
    return np.append(0, np.flatnonzero(breaks) + 1)


def labels_from_cuts(cuts: Bools) -> Ints:
    """Number the runs between cuts from 0.

    ``n - 1`` gaps give ``n`` labels, so no gaps give one label: the caller handles an empty timeline.

    Examples
    --------
    >>> labels_from_cuts(np.array([False, True, False])).tolist()
    [0, 0, 1, 1]
    """
    return np.concatenate(([0], np.cumsum(cuts, dtype=np.int64)))
