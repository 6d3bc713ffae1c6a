"""How well `auto` does on a collection that its parameters weren't chosen on.

    python benchmarks/holdout.py SCORE.py TIMELINE.csv TIMELINE.csv... [--seeds N]

The scorer supplies the timelines' reader, the simulated snapshots and the F-score. Each collection is
scored with the point of a grid that does best on the others. The rules themselves are the same for all.
"""

import argparse
import random
import runpy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from photoevents.detect.auto import Auto
from photoevents.detect.auto.cues import Cues
from photoevents.detect.auto.habits import find_habits
from photoevents.detect.auto.scale import COARSEST_LEVEL, FINEST_LEVEL, SCALES_SECONDS, Evidence
from photoevents.detect.incremental import Analysis, Profile
from photoevents.detect.labels import UNLABELLED
from photoevents.detect.measures import boundary_scores
from photoevents.detect.similarity import Similarity
from photoevents.detect.timeline import Floats, Ints, Timeline, labels_from_cuts
from photoevents.times import HOUR, to_seconds

SLACKS = (0.03, 0.06, 0.09, 0.12, 0.15)
METHODS = [
    Auto(patience=patience, momentum=momentum, party_photos_per_hour=party, trip_gap_hours=trip)
    for patience, momentum, party, trip in product(
        (1 / 6, 1 / 4, 1 / 3, 1 / 2, 2 / 3), (0, 0.25, 0.5, 1), (1, 2, 4), (24, 36, 48)
    )
]


@dataclass(frozen=True)
class Case:
    """One collection with one draw of snapshots."""

    analysis: Analysis
    labels: Ints

    @classmethod
    def of(cls, photos: list[Any]) -> "Case":
        seconds = np.array([to_seconds(photo.taken) for photo in photos], dtype=np.float64)
        lat, lon = np.array([photo.place or (np.nan, np.nan) for photo in photos]).T
        numbers = {"": UNLABELLED}
        labels = np.array([numbers.setdefault(photo.event, len(numbers)) for photo in photos])
        return cls(Analysis.of(Timeline(seconds, lat, lon), Auto()), labels)

    def scores(self, profile: Profile, methods: list[Auto]) -> Iterator[float]:
        track, levels = self.analysis.tracks[0], self.analysis.levels[0]
        cues = Cues.of(track, profile, 0, pause_seconds=Auto().pause_hours * HOUR)
        for method in methods:
            cuts = np.zeros(len(levels), dtype=np.bool_)
            cuts[cues.gap] = method.judge(cues, levels[cues.gap])
            yield self.f_score(labels_from_cuts(cuts))

    def f_score(self, found: Ints) -> float:
        return boundary_scores(self.labels, found)[2]

    def grid(self) -> list[float]:
        """The score at every slack, with every method."""
        seconds = self.analysis.timeline.seconds
        evidence = Evidence.of(seconds, self.analysis.levels[0])
        scores: list[float] = []
        for slack in SLACKS:
            level = evidence.steady_level(slack=slack)
            habits = {0: find_habits(seconds, evidence, level)}
            scores += self.scores(replace(self.analysis.profile, level=level, habits=habits), METHODS)
        return scores

    def at_fixed_level(self, level: int) -> float:
        """The score with reselection off: one scale for every library and period."""
        profile = self.analysis.profile
        habits = {0: tuple(replace(habit, level_shift=0) for habit in profile.habits[0])}
        return next(self.scores(replace(profile, level=level, habits=habits), [Auto()]))


def load_cases(scorer: dict[str, Any], paths: list[Path], seeds: int) -> Any:
    """An array of cases, of shape (collections, kinds of roll, seeds)."""
    cases = np.empty((len(paths), len(scorer["SNAPSHOT_DAYS"]), seeds), dtype=object)
    for row, path in enumerate(paths):
        photos = scorer["load"](path)
        for (column, (kind, share)), seed in product(enumerate(scorer["SNAPSHOT_DAYS"].items()), range(seeds)):
            draws = random.Random(f"{seed} {path.stem} {kind}")
            cases[row, column, seed] = Case.of(scorer["with_snapshots"](photos, share, draws))
    return cases


def print_row(name: str, scores: Floats) -> None:
    """Print the mean for each kind of roll and over all, from scores of shape (collections, kinds, seeds)."""
    print(f"{name:34}", *(f"{f:7.3f}" for f in (*scores.mean(axis=(0, 2)), scores.mean())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("timelines", type=Path, nargs="+")
    parser.add_argument("--seeds", type=int, default=10, help="how many draws of snapshots to average")
    options = parser.parse_args()
    if len(options.timelines) < 2:
        parser.error("leaving one collection out needs at least two")
    scorer = runpy.run_path(str(options.scorer))
    cases = load_cases(scorer, options.timelines, options.seeds)

    print(" " * 34, *(f"{kind:>7}" for kind in (*scorer["SNAPSHOT_DAYS"], "mean")))
    for method in (Similarity(), Auto()):
        score = np.vectorize(lambda case, method=method: case.f_score(method.detect(case.analysis.timeline)))
        print_row(type(method).__name__.lower(), score(cases))
    for level in range(COARSEST_LEVEL, FINEST_LEVEL + 1):
        scores = np.vectorize(Case.at_fixed_level)(cases, level)
        print_row(f"auto, scale fixed at {SCALES_SECONDS[level] / HOUR:g} h", scores)

    grid = np.array([case.grid() for case in cases.flat]).reshape(*cases.shape, -1)
    chosen = [np.delete(grid, row, axis=0).mean(axis=(0, 1, 2)).argmax() for row in range(len(grid))]
    held_out = np.array([grid[row, :, :, point] for row, point in enumerate(chosen)])
    print_row("auto, one collection left out", held_out)
    for row, path in enumerate(options.timelines):
        print_row(f"  {path.stem}", held_out[row : row + 1])


if __name__ == "__main__":
    main()
