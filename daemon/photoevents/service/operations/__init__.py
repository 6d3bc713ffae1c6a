"""Everything that changes or checks a library, by name. The caller holds the library's lock."""

from collections.abc import Callable
from functools import partial
from typing import Any

from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.recovery import perform
from photoevents.service.operations.upkeep import apply_settings, rescale
from photoevents.service.replies import Reply
from photoevents.service.requests import Import, Request
lazy from photoevents.service.operations.corrections import CORRECTIONS
lazy from photoevents.service.operations.hook_queues import queue_reply
lazy from photoevents.service.operations.import_ import run_import
lazy from photoevents.service.operations.learn import run_learn
lazy from photoevents.service.operations.verify import run_verify


def run(library: Library, name: str, request: Request) -> Reply:
    """Each operation's modules are imported when it is asked for, so that a command waits only for its own."""
    return perform(library, partial(_OPERATIONS.get(name) or CORRECTIONS[name], library, request))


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


_OPERATIONS: dict[str, Callable[[Library, Any], Reply]] = {
    "import": _import,
    "rescale": _rescale,
    "verify": lambda library, _: run_verify(library),
    "learn": lambda library, request: run_learn(library, request),
    "look": _look,
    "prepare": lambda library, _: {},
}
