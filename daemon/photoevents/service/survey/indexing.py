"""Filling an empty database from the library's folder: a new library, a hand-made one, or a rebuild."""

from photoevents.filing import record as records
from photoevents.filing.record import Record
from photoevents.media.facts import Kind, TimeSource
from photoevents.service.batch import Batch
from photoevents.service.library import Library
from photoevents.service.mirror.stages import transact
from photoevents.service.survey.recognising import recognise
from photoevents.service.survey.reconciling import take_in
from photoevents.service.survey.surveying import survey
from photoevents_store.files import File, State

_ABSENT = {"deleted": State.DELETED, "undone": State.UNDONE}


def index(library: Library) -> None:
    record = records.read(library.disk)
    findings = survey(library, ["."])
    edits = recognise(library, findings)

    def work(batch: Batch) -> None:
        store = batch.store
        if not library.location.is_new:
            # Clients may hold numbers from the lost feed. No feed gains a change every millisecond.
            store.feed.continue_from(int(library.now() * 1000))
        pinned = (line.event or 0 for line in record.photos.values())
        store.events.reserve_ids(max((*record.events, *pinned), default=0))
        take_in(batch, findings, edits, record)
        _restore_absences(batch, record)
        store.meta.set("indexed", 1)

    transact(library, work)


def _restore_absences(batch: Batch, record: Record) -> None:
    """What was deleted or undone stays away, unless it lies in the library again."""
    files = batch.store.files
    present = files.with_digests(record.files)
    for digest, line in record.files.items():
        if line.state in _ABSENT and digest not in present:
            file = files.next_id()
            where = None, _ABSENT[line.state], None, "?", 0, 0, 0, digest, "?", "?", 0, None
            files.add([File(file, *where, Kind.IMAGE, None, 0, None, TimeSource.NONE, None, None, None)])
            files.add_earlier_digests(file, map(bytes.fromhex, line.earlier))
