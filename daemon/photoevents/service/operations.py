"""Everything that changes or checks a library, by name. The caller holds the library's lock."""

from collections.abc import Callable
from functools import partial
from typing import Any

from photoevents.service.batch import Batch
from photoevents.service.correct import corrections
from photoevents.service.correct.shifting import shift
from photoevents.service.correct.undoing import undo
from photoevents.service.intake.importing import rehearsal, run_import
from photoevents.service.library import Library
from photoevents.service.records import Record
from photoevents.service.requests import Learn, Refile, Request
from photoevents.service.survey.reconciling import reconcile
from photoevents.service.upkeep import apply_settings, perform, rescale


def run(library: Library, name: str, request: Request) -> Record:
    return perform(library, partial(_OPERATIONS[name], library, request))


def _correction(name: str, work: Callable[[Batch, Any], None]) -> Callable[[Library, Any], Record]:
    return lambda library, request: corrections.correct(library, name, lambda batch: work(batch, request))


def _refile(library: Library, request: Refile) -> Record:
    with rehearsal(library, request.dry_run) as moves:
        reconcile(library, everywhere=True)
        apply_settings(library)
        return _correction("refile", corrections.refile)(library, request) | {"moves": moves()}


def _rescale(library: Library, _: Request) -> Record:
    apply_settings(library)
    rescale(library)
    return {"scale_minutes": library.store.meta.get("scale_minutes"), "seq": library.store.feed.published()}


def _look(library: Library, _: Request) -> Record:
    reconcile(library, everywhere=True)
    return {}


def _verify(library: Library, _: Request) -> Record:
    from photoevents.service.survey.verifying import verify  # needs numpy, as does `learn`

    return verify(library)


def _learn(library: Library, request: Learn) -> Record:
    from photoevents.service.correct.learning import learn

    return learn(library, request)


_OPERATIONS: dict[str, Callable[[Library, Any], Record]] = {
    "import": run_import,
    "rescale": _rescale,
    "rename": _correction("rename", corrections.rename),
    "split": _correction("split", corrections.split),
    "merge": _correction("merge", corrections.merge),
    "move": _correction("move", corrections.move),
    "regroup": _correction("regroup", corrections.regroup),
    "shift": _correction("shift", shift),
    "refile": _refile,
    "undo": lambda library, _: undo(library),
    "verify": _verify,
    "learn": _learn,
    "look": _look,
    "prepare": lambda library, _: {},
}
