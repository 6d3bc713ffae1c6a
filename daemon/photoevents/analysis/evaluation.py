"""Scores methods against the events that a person chose."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from photoevents.analysis.detection import check_pictures
from photoevents.analysis.timeline_records import Records
from photoevents.analysis.timeline_sources import as_example
from photoevents.detect.labels import UNLABELLED, Example
from photoevents.detect.measures import Scores, score
from photoevents.detect.methods import METHODS, Detector, Learner, make_detector
from photoevents.detect.validation import cross_validated
from photoevents.errors import BadInput


class Result(NamedTuple):
    """One method on one source, or on all of them."""

    method: str
    source: str | None  # None for the mean of the sources' scores
    photos: int
    events: int  # as labelled
    found: int
    cross_validated: bool
    scores: Scores


def evaluate(
    sources: Sequence[Records],
    methods: Sequence[str] = (),
    *,
    granularity: float = 0.0,
    examples: Sequence[Example] = (),
) -> Iterator[Result]:
    """Each method's result on each source, then its mean if there are several.

    A method that learns is trained on the examples, and without any it is cross-validated on each source,
    unless it comes trained. With no methods named, all that need no pictures are scored, and one that has
    too little to learn from is left out with a note.
    """
    names = list(dict.fromkeys(methods)) or [name for name in METHODS if not METHODS[name].needs_pictures]
    labelled = [as_example(records) for records in sources]
    detectors = _detectors(names, granularity, examples)
    for name, detector in detectors.items():
        results = []
        for records, example in zip(sources, labelled, strict=True):
            check_pictures(records, name)
            try:
                results.append(_result(name, records.source, example, detector, trained=bool(examples)))
            except BadInput as error:
                if methods:
                    raise BadInput(f"{records.source}: {error}") from error
                records.notes.append(f"{records.source}: {error}")
        yield from results
        if len(results) == len(sources) > 1:
            yield _mean(results)


def _detectors(names: list[str], granularity: float, examples: Sequence[Example]) -> dict[str, Detector]:
    """An option goes to the methods that take it. If none does, all get it, and so refuse it."""
    graded = [name for name in names if METHODS[name].graded] or names
    learners = [name for name in names if METHODS[name].learns] or names
    return {
        name: make_detector(
            name,
            granularity=granularity if name in graded else 0.0,
            examples=examples if name in learners else (),
        )
        for name in names
    }


def _result(name: str, source: str, example: Example, detector: Detector, *, trained: bool) -> Result:
    if isinstance(detector, Learner) and not trained and not METHODS[name].pretrained:
        found, validated = cross_validated(detector, example), True
    else:
        found, validated = detector.detect(example.timeline), False
    labels = example.labels
    events = len(np.unique(labels[labels != UNLABELLED]))
    return Result(
        method=name,
        source=source,
        photos=len(labels),
        events=events,
        found=int(found.max()) + 1,
        cross_validated=validated,
        scores=score(labels, found),
    )


def _mean(results: list[Result]) -> Result:
    return results[0]._replace(
        source=None,
        photos=sum(result.photos for result in results),
        events=sum(result.events for result in results),
        found=sum(result.found for result in results),
        scores=Scores(*map(fmean, zip(*(result.scores for result in results), strict=True))),
    )
