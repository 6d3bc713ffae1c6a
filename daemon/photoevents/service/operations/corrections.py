"""The operations by which the user corrects events, or takes a correction back, by name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from photoevents.service.corrections.clock_shifts import shift
from photoevents.service.corrections.event_changes import merge, move, rename, split
from photoevents.service.corrections.pin_release import release
from photoevents.service.library import Library
from photoevents.service.operations.correct import correct
from photoevents.service.operations.refile import refile
from photoevents.service.operations.regroup import regroup
from photoevents.service.operations.undo import undo
from photoevents.service.replies import Reply

CORRECTIONS: dict[str, Callable[[Library, Any], Reply]] = {
    "rename": partial(correct, "rename", rename),
    "split": partial(correct, "split", split),
    "merge": partial(correct, "merge", merge),
    "move": partial(correct, "move", move),
    "regroup": regroup,
    "shift": partial(correct, "shift", shift),
    "release": partial(correct, "release", release),
    "refile": refile,
    "undo": undo,
}
