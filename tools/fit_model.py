"""Refit the weights of the method `auto`, and write them to daemon/photoevents/detect/auto/weights.py.

    python tools/fit_model.py ../shared

The folder holds tools/score.py, which simulates everyday snapshots between the labelled events, and the
timelines: scored/ and occasions/ mostly keep a trip whole, and stages/ label its days or stops.
benchmarks/holdout.py runs the same fit with each photographer left out in turn.
"""

import argparse
import random
import runpy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from photoevents.detect.auto import Auto, weights
from photoevents.detect.auto.bouts import PAUSE_SECONDS
from photoevents.detect.auto.cues import NEARBY_SECONDS, REACH_SECONDS, Cues
from photoevents.detect.auto.model import FEATURES, Model
from photoevents.detect.incremental import Analysis
from photoevents.detect.labels import UNLABELLED, known_gaps
from photoevents.detect.timeline import Bools, Floats, Ints, Timeline
from photoevents.times import to_seconds

EVENT_FEATURES = (
    "length", "contrast", "novelty", "scale", "snapshot_share", "new_day", "sittings", "week_photos", "moments",
)  # fmt: skip
PART_FEATURES = ("length", "contrast")
FITTING_SEEDS = (1, 2, 3)
"""The scorer's own seed is 0, so the snapshots that are scored are never those that were fitted."""

# The F-score is highest where a gap is cut from a probability of about half that score. Nights are cut
# sooner, since people expect a trip's days.
_EVENT_PROBABILITY, _STOP_PROBABILITY, _NIGHT_PROBABILITY = 0.41, 0.3, 0.2
_RIDGE = 0.1
_NEWTON_STEPS = 10


@dataclass(frozen=True)
class Case:
    """One collection with one draw of snapshots."""

    name: str
    by_stage: bool
    kind: str  # of snapshots
    photos: list[Any]  # as the scorer has them
    analysis: Analysis
    cues: Cues
    labels: Ints

    @property
    def photographer(self) -> str:
        return self.name.removesuffix("_by_stop")

    @property
    def true(self) -> Bools:
        return np.asarray(np.diff(self.labels) != 0)


def load_scorer(shared: Path) -> dict[str, Any]:
    """The names that score.py defines."""
    return runpy.run_path(str(shared / "tools/score.py"))


def load_cases(shared: Path, seeds: Iterable[int]) -> list[Case]:
    """Every collection, as published and with weekly and daily snapshots, once for each seed."""
    scorer, cases = load_scorer(shared), []
    for pattern in ("scored/*.csv", "occasions/*.csv", "stages/*.csv", "other/trips_by_stop.csv"):
        for path in sorted((shared / "timelines").glob(pattern)):
            published = scorer["load"](path)
            for kind, share in scorer["SNAPSHOT_DAYS"].items():
                for seed in seeds:
                    photos = scorer["with_snapshots"](published, share, random.Random(f"{seed} {path.stem} {kind}"))
                    cases.append(_case(path, kind, photos))
    return cases


def _case(path: Path, kind: str, photos: list[Any]) -> Case:
    seconds = np.array([to_seconds(photo.taken) for photo in photos], dtype=np.float64)
    lat, lon = np.array([photo.place or (np.nan, np.nan) for photo in photos]).T
    numbers = {"": UNLABELLED}
    labels = np.array([numbers.setdefault(photo.event, len(numbers)) for photo in photos])
    analysis = Analysis.of(Timeline(seconds, lat, lon), Auto())
    cues = Cues.of(analysis.tracks[0], analysis.levels[0], analysis.profile, 0)
    by_stage = path.parent.name in ("stages", "other")
    return Case(path.stem, by_stage, kind, photos, analysis, cues, labels)


def fit(cases: Sequence[Case], *, without: Sequence[str] = ()) -> Model:
    """Fit the models, leaving the named features out of that for events."""
    # The same photos by trip and by stop would count twice towards events.
    for_events = [case for case in cases if case.name == case.photographer]
    for_parts = [case for case in cases if case.by_stage]
    event_features = [name for name in EVENT_FEATURES if name not in without]
    return Model(
        event=_fit_weights(for_events, event_features, _tells_of_events, _EVENT_PROBABILITY),
        night=_fit_weights(for_parts, PART_FEATURES, _tells_of_nights, _NIGHT_PROBABILITY),
        stop=_fit_weights(for_parts, PART_FEATURES, _tells_of_stops, _STOP_PROBABILITY),
    )


def _tells_of_events(case: Case) -> Bools:
    """The gaps that neither their length nor home decides. Two stages close together may be one event."""
    cues = case.cues
    undecided = (cues.seconds > PAUSE_SECONDS) & (cues.seconds < REACH_SECONDS)
    undecided &= ~cues.leaves_home & ~cues.comes_home & (cues.away_km == 0)
    labelled = case.labels != UNLABELLED
    between_labels = (case.true & labelled[:-1] & labelled[1:])[cues.gap]
    return undecided & ~(case.by_stage & between_labels & (cues.seconds < NEARBY_SECONDS))


def _tells_of_nights(case: Case) -> Bools:
    return case.cues.overnight & (case.cues.seconds < NEARBY_SECONDS)


def _tells_of_stops(case: Case) -> Bools:
    return ~case.cues.overnight


def _fit_weights(
    cases: Sequence[Case], names: Sequence[str], telling: Callable[[Case], Bools], probability: float
) -> dict[str, float]:
    """Weights whose sum is over 0 where a boundary is at least as probable as given."""
    rows, answers, importance = [], [], []
    for case in cases:
        used = telling(case) & known_gaps(case.labels)[case.cues.gap]
        rows.append(np.column_stack([FEATURES[name](case.cues)[used] for name in names]))
        answers.append(case.true[case.cues.gap][used])
        # Collections count about equally, as in the score, however many events they have.
        importance.append(np.full(used.sum(), 1 / (case.true.sum() + 10) / len(FITTING_SEEDS)))
    constant, slopes = _logistic_regression(np.vstack(rows), np.concatenate(answers), np.concatenate(importance))
    constant -= np.log(probability / (1 - probability))
    return {name: round(float(w), 2) + 0.0 for name, w in zip(["constant", *names], [constant, *slopes], strict=True)}


def _logistic_regression(rows: Floats, answers: Bools, importance: Floats) -> tuple[float, Floats]:
    """By Newton's method, with a ridge on the standardised slopes."""
    mean, spread = rows.mean(axis=0), rows.std(axis=0)
    design = np.column_stack([np.ones(len(rows)), (rows - mean) / spread])
    ridge = np.diag([0, *[_RIDGE] * len(mean)])
    fitted = np.zeros(len(ridge))
    for _ in range(_NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-design @ fitted))
        gradient = design.T @ (importance * (predicted - answers)) + ridge @ fitted
        curvature = (design.T * importance * predicted * (1 - predicted)) @ design + ridge
        fitted -= np.linalg.solve(curvature, gradient)
    slopes = fitted[1:] / spread
    return fitted[0] - slopes @ mean, slopes


def source_of(model: Model) -> str:
    """The text of weights.py."""
    text = '"""The weights of the features in `model.py`. tools/fit_model.py writes this file."""\n'
    for table, fitted in (("EVENT", model.event), ("NIGHT", model.night), ("STOP", model.stop)):
        lines = "".join(f'    "{name}": {weight},\n' for name, weight in fitted.items())
        text += f"\n{table} = {{\n{lines}}}\n"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    text = source_of(fit(load_cases(parser.parse_args().shared, FITTING_SEEDS)))
    Path(weights.__file__).write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
