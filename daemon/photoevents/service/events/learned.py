"""What a library has learned of its user's taste. Light to import, until the taste itself is asked for."""

import json
import math
from dataclasses import dataclass, field
from typing import Any

from photoevents_store import Store
lazy from photoevents.detect.auto.taste import Taste

LEARNED = "learned"
"""The key in the store's meta table. Its value is a decision, which a rebuild must keep."""

FOLLOWED = "learned_at_selection"
"""The key of the value that the stored tree follows. It catches up at the next reselection."""

LABELS_CHANGED = "labels_changed"
"""The key that is set when there may be something new to learn."""


@dataclass(frozen=True)
class Learned:
    """A taste, and what may change it."""

    numbers: dict[str, Any] = field(default_factory=dict)  # the fields of a `Taste`; none for the default
    by_itself: bool = False  # nobody asked for it, so it ends when the user's events no longer show it
    off: bool = False  # nothing is learned until the user asks again

    @property
    def taste(self) -> Taste:
        return Taste(**self.numbers)


def read_learned(store: Store, key: str = LEARNED) -> Learned:
    """What is stored, by this release or by an earlier one."""
    stored = json.loads(store.meta.get(key, "{}"))
    return _from_tolerances(stored) if "patience" in stored else Learned(**stored)


def write_learned(store: Store, learned: Learned) -> None:
    """Store it. The events follow it from the next arrival or reselection on."""
    store.meta.set(LEARNED, json.dumps(vars(learned)))
    store.meta.set("stale", 1)


def description(store: Store) -> str | None:
    """What was learned, as a clause such as "each day is an event", or None."""
    learned = read_learned(store)
    return learned.taste.description if learned.numbers else None


def _from_tolerances(old: dict[str, Any]) -> Learned:
    """Release 0.1.0 learned the parameters of its rules. Each becomes the taste that has the nearest effect."""
    numbers = {
        "lean": round(-math.log2(3 * old["patience"]), 1),
        "joined_hours": 24.0 if old["party_photos_per_hour"] > 2 else None,
        "days": old["trip_gap_hours"] <= 12,
        "longest_gap_hours": old["longest_gap_hours"] if old["longest_gap_hours"] < 168 else None,
        "stop_km": old["stop_km"],
    }
    return Learned({name: value for name, value in numbers.items() if value})
