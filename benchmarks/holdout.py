"""How well `auto` does for a photographer whose labels its model hasn't seen, and what each piece adds.

    python benchmarks/holdout.py ../shared [--seeds N]

Each collection is scored with the model that tools/fit_model.py fits on the others. The scorer in the folder
supplies the peers and the simulated snapshots. The features and the rules are the same for all.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from photoevents.detect.auto.cues import Cues
from photoevents.detect.auto.lessons import learn_taste
from photoevents.detect.auto.model import Model
from photoevents.detect.auto.rules import EVENT_RULES, PART_RULES, Rule, overruled, verdicts
from photoevents.detect.labels import UNLABELLED, known_gaps
from photoevents.detect.timeline import Bools, Ints
from photoevents.times import HOUR

sys.path.append(str(Path(__file__).resolve().parents[1] / "tools"))
from fit_model import EVENT_FEATURES, FITTING_SEEDS, Case, fit, load_cases, load_scorer

KINDS = ("albums", "weekly", "daily")
type Cutter = Callable[[Case], Bools]
type Models = dict[str, Model]


def left_out(training: Sequence[Case], *, without: Sequence[str] = ()) -> Models:
    """For each photographer, the model of all the others."""
    names = {case.photographer for case in training}
    return {name: fit([case for case in training if case.photographer != name], without=without) for name in names}


def at_gaps(case: Case, cuts: Bools) -> Bools:
    """From the cuts among a case's cues to those among all its gaps."""
    found = np.zeros(len(case.true), dtype=np.bool_)
    found[case.cues.gap] = cuts
    return found


def events(models: Models, rules: Sequence[Rule] = EVENT_RULES, blind: Callable[[Cues], Cues] = replace) -> Cutter:
    """`blind` may hide a cue from the rules."""

    def cut(case: Case) -> Bools:
        cues = blind(case.cues)
        return at_gaps(case, overruled(models[case.photographer].event_margins(cues), cues, rules).margin > 0)

    return cut


def parts(models: Models, rules: Sequence[Rule] = PART_RULES) -> Cutter:
    def cut(case: Case) -> Bools:
        verdict = overruled(models[case.photographer].part_margins(case.cues), case.cues, rules)
        return events(models)(case) | at_gaps(case, verdict.margin > 0)

    return cut


def first_third(case: Case) -> Ints:
    """The labels of the first third of the events, which are numbered from 1 in time order."""
    return np.where(case.labels <= np.ceil(case.labels.max() / 3), case.labels, UNLABELLED)


def taught(models: Models) -> Cutter:
    def cut(case: Case) -> Bools:
        model = models[case.photographer]
        taste = learn_taste([(case.analysis, first_third(case))], model).taste
        event, part = verdicts(case.cues, model)
        return at_gaps(case, taste.bend(event, part.margin, case.cues).margin > 0)

    return cut


def f_score(case: Case, cuts: Bools, *, later_only: bool) -> float:
    scored = known_gaps(case.labels)
    if later_only:
        scored[: np.flatnonzero(first_third(case) != UNLABELLED)[-1] + 1] = False
    return float(2 * (case.true & cuts)[scored].sum() / (case.true[scored].sum() + cuts[scored].sum()))


def print_table(
    title: str, cases: Sequence[Case], peers: dict[str, Cutter], ours: dict[str, Cutter], *, later_only: bool = False
) -> None:
    """The best peer, each of ours, and the first of ours on each collection."""

    def row(name: str, scores: list[float], only: str | None = None) -> None:
        chosen = [(case.kind, f) for case, f in zip(cases, scores, strict=True) if only in (None, case.name)]
        means = [fmean(f for of_kind, f in chosen if of_kind == kind) for kind in KINDS]
        error = "" if only else f"{(1 - fmean(means)) / (1 - fmean(table[best])):7.2f}"
        print(f"{name:44}", *(f"{f:7.3f}" for f in (*means, fmean(means))), error)

    table = {
        name: [f_score(case, cut(case), later_only=later_only) for case in cases]
        for name, cut in (peers | ours).items()
    }
    best = max(peers, key=lambda name: fmean(table[name]))
    print(f"\n{title:44}", *(f"{kind:>7}" for kind in (*KINDS, "mean", "error")))
    for name in (best, *ours):
        row(name, table[name])
    for collection in dict.fromkeys(case.name for case in cases):
        row(f"  {collection}", table[next(iter(ours))], only=collection)


def event_ablations(training: Sequence[Case], models: Models) -> dict[str, Cutter]:
    def without_novelty(cues: Cues) -> Cues:
        return replace(cues, peak_seconds=np.full(len(cues.gap), np.inf))

    def at_one_scale(cues: Cues) -> Cues:
        return replace(cues, scale_seconds=np.full(len(cues.gap), 64.0 * HOUR))

    blinds = {"novelty": without_novelty, "scale": at_one_scale}
    features = {
        f"without the cue {name}": events(left_out(training, without=[name]), blind=blinds.get(name, replace))
        for name in EVENT_FEATURES
    }
    rules = {
        f"without the rule {rule.name}": events(models, [other for other in EVENT_RULES if other is not rule])
        for rule in EVENT_RULES
    }
    return features | rules | {"without any rule": events(models, [])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seeds", type=int, default=5, help="how many draws of snapshots to average")
    options = parser.parse_args()
    training = load_cases(options.shared, FITTING_SEEDS)
    fresh_seeds = range(100, 100 + options.seeds)
    cases = [case for case in load_cases(options.shared, fresh_seeds) if case.name == case.photographer]
    occasions, stages = ([case for case in cases if case.by_stage == by_stage] for by_stage in (False, True))
    peers: dict[str, Cutter] = {
        name: lambda case, peer=peer: np.array(peer(case.photos))  # type: ignore[misc]
        for name, peer in load_scorer(options.shared)["PEERS"].items()
    }
    models = left_out(training)
    part_ablations = {
        f"without the rule {rule.name}": parts(models, [other for other in PART_RULES if other is not rule])
        for rule in PART_RULES
    }
    print_table("Trips kept whole", occasions, peers, {"events": events(models)} | event_ablations(training, models))
    print_table("Days and stops", stages, peers, {"parts": parts(models), "events": events(models)} | part_ablations)
    print_table("All", cases, peers, {"events": events(models)})
    learning = {"events, taught": taught(models), "events": events(models)}
    print_table("All, after the first third of events", cases, peers, learning, later_only=True)


if __name__ == "__main__":
    main()
