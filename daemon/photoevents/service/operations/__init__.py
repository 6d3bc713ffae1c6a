"""Everything that changes or checks a library, by name. The caller holds the library's lock."""

from collections.abc import Callable
from functools import partial
from typing import Any

from photoevents.service.corrections.clock_shifts import shift
from photoevents.service.corrections.event_changes import merge, move, rename, split
from photoevents.service.corrections.pin_release import release
from photoevents.service.library import Library
from photoevents.service.operations.correct import correct
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.hook_queues import queue_reply
from photoevents.service.operations.import_ import run_import
from photoevents.service.operations.recovery import perform
from photoevents.service.operations.refile import refile
from photoevents.service.operations.regroup import regroup
from photoevents.service.operations.undo import undo
from photoevents.service.operations.upkeep import apply_settings, rescale
from photoevents.service.replies import Reply
from photoevents.service.requests import Import, Learn, Request


def run(library: Library, name: str, request: Request) -> Reply:
    return perform(library, partial(_OPERATIONS[name], library, request))


def _import(library: Library, request: Import) -> Reply:
    reply = run_import(library, request)
    return reply if request.dry_run else queue_reply(library.location, reply)


def _rescale(library: Library, _: Request) -> Reply:
    apply_settings(library)
    rescale(library)
    return {"scale_minutes": library.store.meta.get("scale_minutes"), "seq": library.store.feed.published()}


def _look(library: Library, _: Request) -> Reply:
    take_in_hand_edits(library, everywhere=True)
    return {}


def _verify(library: Library, _: Request) -> Reply:
    from photoevents.service.operations.verify import verify  # needs numpy, as does `learn`

    return verify(library)


def _learn(library: Library, request: Learn) -> Reply:
    from photoevents.service.operations.learn import learn

    return learn(library, request)


_OPERATIONS: dict[str, Callable[[Library, Any], Reply]] = {
    "import": _import,
    "rescale": _rescale,
    "rename": partial(correct, "rename", rename),
    "split": partial(correct, "split", split),
    "merge": partial(correct, "merge", merge),
    "move": partial(correct, "move", move),
    "regroup": regroup,
    "shift": partial(correct, "shift", shift),
    "release": partial(correct, "release", release),
    "refile": refile,
    "undo": undo,
    "verify": _verify,
    "learn": _learn,
    "look": _look,
    "prepare": lambda library, _: {},
}
