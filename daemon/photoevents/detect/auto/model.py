"""The learned part of `auto`: logistic models for the ends of events, and for those of their parts.

Like Alg. 1 of Cooper et al. 2003 they classify each gap, but by a weighted sum that can be read.
`tools/fit_model.py` fits the weights and writes them to `weights.py`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from photoevents.detect.auto import weights
from photoevents.detect.auto.cues import Cues
from photoevents.detect.timeline import Floats
from photoevents.times import HOUR

FEATURES: dict[str, Callable[[Cues], Floats]] = {
    "constant": lambda cues: np.ones(len(cues.gap)),
    "length": lambda cues: np.log2(cues.seconds / HOUR),
    "contrast": lambda cues: cues.contrast,
    "novelty": lambda cues: np.log2(cues.peak_seconds / HOUR),
    "scale": lambda cues: np.log2(cues.scale_seconds / HOUR),
    "snapshot_share": lambda cues: cues.snapshot_share,
    "new_day": lambda cues: cues.new_day.astype(np.float64),
    "sittings": lambda cues: np.log2(1 + cues.sittings),
    "week_photos": lambda cues: np.log2(1 + cues.week_photos),
    "moments": lambda cues: np.log2(1 + cues.moments),
}
"""What the models may weigh. Times and counts enter as doublings."""

# Doubling a gap adds about this much to the log-odds of a boundary, through its length and its contrast.
_LOG_ODDS_PER_DOUBLING = 1.4


@dataclass(frozen=True)
class Model:
    """The weight of each feature in the log-odds that a gap ends an event, or a part by night or by day."""

    event: Mapping[str, float]
    night: Mapping[str, float]
    stop: Mapping[str, float]

    def event_margins(self, cues: Cues) -> Floats:
        """By about how many doublings each gap is longer than the end of an event must be. Below 0 it is none."""
        return _margins(cues, self.event)

    def part_margins(self, cues: Cues) -> Floats:
        """The same for the end of a part."""
        return np.where(cues.overnight, _margins(cues, self.night), _margins(cues, self.stop))


FITTED = Model(event=weights.EVENT, night=weights.NIGHT, stop=weights.STOP)


def _margins(cues: Cues, feature_weights: Mapping[str, float]) -> Floats:
    log_odds = np.zeros(len(cues.gap))
    # Not a matrix product, whose rounding may depend on how many gaps there are.
    for name, weight in feature_weights.items():
        log_odds += weight * FEATURES[name](cues)
    return log_odds / _LOG_ODDS_PER_DOUBLING
