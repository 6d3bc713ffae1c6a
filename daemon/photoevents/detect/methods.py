"""Every method by name, and the interface that they share. Importing this loads none of them, nor numpy."""

import importlib
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self, runtime_checkable

from photoevents.errors import BadInput
lazy from photoevents.detect.labels import Example
lazy from photoevents.detect.timeline import Ints, Timeline

MOST_GRANULARITY = 3


class Detector(Protocol):
    def detect(self, timeline: Timeline) -> Ints:
        """Each photo's event, numbered from 0 in order of first appearance."""


@runtime_checkable
class Learner(Detector, Protocol):
    def fit(self, examples: Sequence[Example]) -> Self:
        """A copy of this method that has learned from labelled timelines."""


class Method(NamedTuple):
    """Where a method's class is, and what it can take."""

    module: str
    class_name: str
    graded: bool = False  # takes a granularity
    has_tree: bool = False  # is a `photoevents.detect.incremental.Incremental`
    learns: bool = False
    pretrained: bool = False  # is meant to be used without training
    needs_pictures: bool = False
    needs_owners: bool = False  # finds next to nothing in one person's photos


METHODS = {
    "auto": Method("auto", "Auto", graded=True, has_tree=True, learns=True, pretrained=True),
    "similarity": Method("similarity", "Similarity", graded=True, has_tree=True),
    "joint": Method("joint", "Joint", graded=True, needs_pictures=True),
    "scale-space": Method("scale_space", "ScaleSpace", graded=True),
    "lvq": Method("lvq", "Lvq", learns=True),
    "threshold": Method("threshold", "Threshold", graded=True),
    "phototoc": Method("phototoc", "PhotoToc", graded=True),
    "adaptive": Method("adaptive", "Adaptive", graded=True),
    "two-means": Method("two_means", "TwoMeans"),
    "social-vote": Method("social_vote", "SocialVote", learns=True, needs_owners=True),
    "social-fused": Method("social_fused", "SocialFused", learns=True, needs_owners=True),
}


def make_detector(name: str, *, granularity: float = 0.0, examples: Sequence[Example] = ()) -> Detector:
    """The named method, trained on the examples if there are any.

    Raises
    ------
    BadInput
        For an unknown name, or an option that the method doesn't take.
    """
    if name not in METHODS:
        raise BadInput(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    method = METHODS[name]
    if not abs(granularity) <= MOST_GRANULARITY:
        raise BadInput(f"The granularity must be from -{MOST_GRANULARITY} to {MOST_GRANULARITY}.")
    if granularity and not method.graded:
        raise BadInput(f"The method {name} has no granularity. These have: {names_with('graded')}.")
    if examples and not method.learns:
        raise BadInput(f"The method {name} takes no training data. These do: {names_with('learns')}.")
    build = getattr(importlib.import_module(f"photoevents.detect.{method.module}"), method.class_name)
    detector: Detector = build(granularity=granularity) if method.graded else build()
    return detector.fit(examples) if examples and isinstance(detector, Learner) else detector


def names_with(ability: str) -> str:
    """The methods for which a field of `Method` is true, as a list for the user."""
    return ", ".join(name for name, method in METHODS.items() if getattr(method, ability))
