"""Bringing the database in line with what the user has done in the library."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from photoevents.media.facts import Kind, TimeSource
from photoevents.service.batch import Batch, Disturbed
from photoevents.service.intake.examining import Examined
from photoevents.service.library import Library
from photoevents.service.mirror.describing import redescribe
from photoevents.service.mirror.stages import transact
from photoevents.service.survey.adopting import adopt
from photoevents.service.survey.arranging import arrange
from photoevents.service.survey.following import follow_folders
from photoevents.service.survey.landings import Landing, Way, homes_of
from photoevents.service.survey.recognising import Edits, recognise
from photoevents.service.survey.surveying import Findings, survey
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
        transact(library, lambda batch: _take_in(batch, findings, edits))


def _take_in(batch: Batch, findings: Findings, edits: Edits) -> None:
    store = batch.store
    follow_folders(batch, edits, findings.vanished)
    store.folders.set_stamps(findings.stamps | dict.fromkeys(edits.unsettled))
    vanished = set(filter(None, map(store.folders.find, findings.vanished)))
    landings = _take_moves(batch, edits, vanished)
    for file, _, now in edits.edited:
        _take_edit(batch, file, now)
    landings += _take_deletions(batch, edits.gone)
    landings += adopt(batch, edits.found, batch.library.settings.owner)
    arrange(batch, homes_of(batch, landings))
    store.folders.drop_unused(vanished)


def _take_moves(batch: Batch, edits: Edits, vanished: set[int]) -> list[Landing]:
    store, whereabouts = batch.store, edits.whereabouts()
    folders = {path: store.folders.id_of(path) for path in {seen.folder for _, seen in whereabouts}}
    moved = [(f, seen) for f, seen in whereabouts if (f.folder, f.name) != (folders[seen.folder], seen.name)]
    store.files.place((file.id, folders[seen.folder], seen.name) for file, seen in moved)
    store.history.spare(files=[file.id for file, _ in moved])
    batch.note(store.photos.get({file.photo for file, _ in moved}))
    for file, seen in edits.moved:
        if (file.size, file.mtime_ns) != (seen.size, seen.mtime_ns):
            store.files.update([file.id], size=seen.size, mtime_ns=seen.mtime_ns)
    return [
        Landing(file.id, file.photo, folders[seen.folder], Way.CARRIED if file.folder in vanished else Way.MOVED)
        for file, seen in moved
        if file.photo and file.folder != folders[seen.folder]
    ]


def _take_edit(batch: Batch, file: File, now: Examined) -> None:
    """It is still the same photo. An editor that strips the metadata takes nothing from it."""
    store, facts = batch.store, now.facts
    store.files.add_earlier_digests(file.id, [file.digest])
    store.files.update([file.id], digest=now.digest, size=now.size, mtime_ns=now.mtime_ns)
    if facts.time_source in (TimeSource.METADATA, TimeSource.SIDECAR):
        time = {"seconds": facts.seconds, "clock": facts.clock, "offset_seconds": facts.offset_seconds}
        store.files.update([file.id], time_source=facts.time_source, **time)
        # The user has now corrected the clock in the file itself, and a shift on top would do it twice.
        led = [photo.id for photo in store.photos.get([file.photo]) if photo.digest == file.digest]
        store.photos.update(led if facts.seconds != file.seconds else [], shift_seconds=0)
    if facts.lat is not None:
        store.files.update([file.id], lat=facts.lat, lon=facts.lon)
    redescribe(batch, [file.photo])


def _take_deletions(batch: Batch, gone: list[File]) -> list[Landing]:
    """Where the user kept a spare copy elsewhere in the library, the photo lives on there."""
    store, landings = batch.store, []
    copies = store.files.with_digests(file.digest for file in gone if file.photo and file.kind != Kind.SIDECAR)
    gone_ids = {file.id for file in gone}
    for file in gone:
        spares = (c for c in copies.get(file.digest, ()) if c.photo is None and c.state == State.PRESENT)
        spare = next((copy for copy in spares if copy.digest == file.digest and copy.id not in gone_ids), None)
        if file.photo and spare and spare.folder:
            store.files.update([spare.id], state=State.LOST)
            store.files.update([file.id], folder=spare.folder, name=spare.name, mtime_ns=spare.mtime_ns)
            landings.append(Landing(file.id, file.photo, spare.folder, Way.MOVED))
        else:
            deleted = file.photo and file.size != NEVER_PLACED
            store.files.update([file.id], state=State.DELETED if deleted else State.LOST)
    redescribe(batch, {file.photo for file in gone})
    return landings
