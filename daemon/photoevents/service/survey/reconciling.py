"""Bringing the database in line with what the user has done in the library, and indexing what lies there."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from photoevents.filing.record import Record
from photoevents.media.companions import Member, companion_key
from photoevents.media.facts import Kind, TimeSource
from photoevents.service.batch import Batch, Disturbed
from photoevents.service.intake.admitting import Arrival, Fate, Neighbour, admit, file_from
from photoevents.service.intake.examining import Examined
from photoevents.service.library import Library
from photoevents.service.mirror.describing import redescribe
from photoevents.service.mirror.stages import transact
from photoevents.service.survey.arranging import Landing, arrange, event_like_folders
from photoevents.service.survey.recognising import Edits, recognise
from photoevents.service.survey.surveying import Findings, Seen, survey
from photoevents_store.files import NEVER_PLACED, File, State

T = TypeVar("T")


def operate(library: Library, work: Callable[[Batch], T]) -> T:
    """`transact`, but if the work meets hand edits, take those in first and do it again."""
    try:
        return transact(library, work, careful=not library.rehearsing)
    except Disturbed as disturbed:
        reconcile(library, disturbed.folders)
    return transact(library, work)


def reconcile(library: Library, folders: Iterable[str] = (), *, everywhere: bool = False) -> None:
    if findings := survey(library, folders, everywhere=everywhere):
        edits = recognise(library, findings)
        transact(library, lambda batch: take_in(batch, findings, edits, Record()))


def take_in(batch: Batch, findings: Findings, edits: Edits, record: Record) -> None:
    store = batch.store
    store.folders.set_stamps(findings.stamps | dict.fromkeys(edits.unsettled))
    landings = _take_moves(batch, edits.moved)
    for file, _, now in edits.edited:
        _take_edit(batch, file, now)
    landings += _take_deletions(batch, edits.gone)
    landings += _take_found(batch, edits.found, record)
    arrange(batch, landings, findings.vanished, record)
    store.folders.drop_unused(filter(None, map(store.folders.find, findings.vanished)))


def _take_moves(batch: Batch, moved: list[tuple[File, Seen]]) -> list[Landing]:
    store, landings = batch.store, []
    folders = {path: store.folders.id_of(path) for path in {seen.folder for _, seen in moved}}
    store.files.place((file.id, folders[seen.folder], seen.name) for file, seen in moved)
    for file, seen in moved:
        if (file.size, file.mtime_ns) != (seen.size, seen.mtime_ns):
            store.files.update([file.id], size=seen.size, mtime_ns=seen.mtime_ns)
        if file.photo and file.folder != folders[seen.folder]:
            landings.append(Landing(file.id, file.photo, folders[seen.folder], left=file.folder))
    batch.note(store.photos.get({file.photo for file, seen in moved if file.name != seen.name}))
    return landings


def _take_edit(batch: Batch, file: File, now: Examined) -> None:
    """It is still the same photo. An editor that strips the metadata takes nothing from it."""
    files = batch.store.files
    files.add_earlier_digests(file.id, [file.digest])
    files.update([file.id], digest=now.digest, size=now.size, mtime_ns=now.mtime_ns)
    facts = now.facts
    if facts.time_source in (TimeSource.METADATA, TimeSource.SIDECAR):
        time = {"seconds": facts.seconds, "clock": facts.clock, "offset_seconds": facts.offset_seconds}
        files.update([file.id], time_source=facts.time_source, **time)
    if facts.lat is not None:
        files.update([file.id], lat=facts.lat, lon=facts.lon)
    redescribe(batch, [file.photo])


def _take_deletions(batch: Batch, gone: list[File]) -> list[Landing]:
    """Where the user kept a spare copy elsewhere in the library, the photo lives on there."""
    store, landings = batch.store, []
    copies = store.files.with_digests(file.digest for file in gone)
    gone_ids = {file.id for file in gone}
    for file in gone:
        spares = [copy for copy in copies[file.digest] if copy.photo is None and copy.state == State.PRESENT]
        spare = next((copy for copy in spares if copy.id not in gone_ids), None)
        if file.photo and spare and spare.folder:
            store.files.update([spare.id], state=State.LOST)
            store.files.update([file.id], folder=spare.folder, name=spare.name, mtime_ns=spare.mtime_ns)
            landings.append(Landing(file.id, file.photo, spare.folder, left=file.folder))
        else:
            deleted = file.photo and file.size != NEVER_PLACED
            store.files.update([file.id], state=State.DELETED if deleted else State.LOST)
    redescribe(batch, {file.photo for file in gone})
    return landings


def _take_found(batch: Batch, found: list[tuple[Seen, Examined]], record: Record) -> list[Landing]:
    """Index files where they lie. Of several copies, the photo is the one in an event's folder."""
    if not found:
        return []
    store = batch.store
    preferred = event_like_folders((seen.folder, examined.facts.seconds) for seen, examined in found)
    found = sorted(found, key=lambda pair: (pair[0].folder not in preferred, pair[0]))
    folders = {path: store.folders.id_of(path) for path in {seen.folder for seen, _ in found}}
    first: dict[bytes, Arrival] = {}
    arrivals, spares = [], []
    for seen, examined in found:
        # Origins below zero are the library's own folders.
        folder, origin = folders[seen.folder], -folders[seen.folder]
        file = file_from(examined, seen.name, companion_key(seen.name), origin, folder, seen.name)
        line = record.photos.get(examined.digest)
        owner, shift_seconds = (line.owner, line.shift_seconds) if line else (batch.library.settings.owner, 0)
        arrival = Arrival(file, Member(seen.name, examined.facts, origin), owner, shift_seconds, claims=False)
        if file.kind == Kind.SIDECAR or first.setdefault(file.digest, arrival) is arrival:
            arrivals.append(arrival)
        else:
            spares.append(file)
    neighbours = [
        Neighbour(-(file.folder or 0), companion_key(file.name), file.name, file)
        for file in store.files.in_folders(folders.values())
        if file.state == State.PRESENT
    ]
    fates = admit(batch, arrivals, neighbours, retake=(State.DELETED, State.UNDONE))
    landings = []
    for arrival, (fate, admitted) in zip(arrivals, fates, strict=True):
        if fate == Fate.NEW and admitted:
            landings.append(Landing(admitted.id, admitted.photo or 0, admitted.folder or 0, left=None))
            if line_about_file := record.files.get(admitted.digest):
                store.files.add_earlier_digests(admitted.id, map(bytes.fromhex, line_about_file.earlier))
        elif fate != Fate.ORPHAN:
            spares.append(arrival.file)
    store.files.add(file._replace(id=number) for number, file in enumerate(spares, store.files.next_id()))
    return landings
