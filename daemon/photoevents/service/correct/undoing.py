"""Taking back the last import or correction."""

import os
from collections import defaultdict
from collections.abc import Iterable

from photoevents.errors import BadInput
from photoevents.filing.disk import child
from photoevents.filing.names import UNDONE
from photoevents.filing.plan import Phase, Step
from photoevents.media.facts import Kind
from photoevents.service.batch import Batch, Returns
from photoevents.service.correct.corrections import changed_events
from photoevents.service.library import Library
from photoevents.service.mirror.describing import present_files, redescribe
from photoevents.service.mirror.naming import give_names_back
from photoevents.service.mirror.stages import conclude, transact
from photoevents.service.records import Record
from photoevents.service.survey.reconciling import operate, reconcile
from photoevents.service.survey.surveying import edited_folders
from photoevents_store import Store
from photoevents_store.events import Hold
from photoevents_store.files import File, State
from photoevents_store.history import FormerFile, FormerPhoto
from photoevents_store.photos import Pin


def undo(library: Library) -> Record:
    store = library.store
    action = store.history.last()
    if action is None:
        raise BadInput("There is nothing to undo.")
    reconcile(library, edited_folders(library, _folders_of(store, action.id)))
    imported = len(store.files.of_action(action.id))

    def work(batch: Batch) -> tuple[Returns, list[int]]:
        _take_out(batch, store.files.of_action(action.id))
        _restore_events(batch, action.id)
        _restore_photos(batch, store.history.former_photos(action.id))
        _restore_files(batch, store.history.former_files(action.id))
        batch.returns.leftovers = store.history.leftovers(action.id)
        store.history.drop(action.id)
        return batch.returns, conclude(batch)

    returns, changed = operate(library, work)
    if returns.names:
        transact(library, lambda batch: give_names_back(batch, returns))
    events = changed_events(library, changed)
    undone = library.disk.path(UNDONE)
    return {"undone": action.kind, "files": imported, "kept_in": undone if os.path.isdir(undone) else None} | events


def _folders_of(store: Store, action: int) -> Iterable[str]:
    """Where the files lie that undoing the action would affect."""
    files = store.files.of_action(action) + store.files.of_photos(p.id for p in store.history.former_photos(action))
    events = store.events.get(former.id for former in store.history.former_events(action))
    return store.folders.paths([file.folder for file in files] + [event.folder for event in events]).values()


def _take_out(batch: Batch, files: list[File]) -> None:
    """A copy is removed only if its source is there and matches. The others go to the Undone folder."""
    store = batch.store
    taken = {file.id for file in files}
    for others in present_files(store, {file.photo for file in files if file.photo}).values():
        if all(file.id in taken or file.kind == Kind.SIDECAR for file in others):  # sidecars go with their photo
            files += [file for file in others if file.id not in taken]
    folders = store.folders.paths(file.folder for file in files)
    sources = [(source.file, os.path.join(folder, source.name)) for folder, source in store.sources.of_files(taken)]
    witnesses = {file: path for file, path in sources if os.path.isfile(path)}
    for file in files:
        path = child(folders[file.folder or 0], file.name)
        batch.steps.append(Step(Phase.DISCARD, path, child(UNDONE, path), witness=witnesses.get(file.id)))
    batch.steps += [Step(Phase.PRUNE, folder) for folder in folders.values()]
    store.files.update([file.id for file in files], state=State.UNDONE)
    redescribe(batch, {file.photo for file in files})


def _restore_events(batch: Batch, action: int) -> None:
    store = batch.store
    formers = [former for former in store.history.former_events(action) if former.folder]
    batch.touch(former.id for former in formers)
    batch.returns.folders = {former.id: former.folder for former in formers}
    batch.returns.owners = {former.folder_id: former.id for former in formers}
    for former in formers:
        if former.id not in batch.before:
            batch.new_event(former.id)
        store.events.update([former.id], name=former.name, hold=former.hold, is_small=former.is_small)
        if former.hold == Hold.FOLLOWS:
            store.events.update(
                [former.id], settle_at=None
            )  # its photos are free again, so its quiet period starts over
        else:
            batch.refold[former.id] = former.folder


def _restore_photos(batch: Batch, formers: list[FormerPhoto]) -> None:
    store = batch.store
    photos = {photo.id: photo for photo in store.photos.get(former.id for former in formers) if photo.present}
    events = {event.id for event in store.events.get({former.event for former in formers})}
    alike = defaultdict(list)
    for former in formers:
        if former.id in photos:
            alike[former._replace(id=0)].append(photos[former.id])
    for former, group in alike.items():
        event = former.event if former.event in events else None
        kept_in = store.folders.id_of(former.kept_in) if former.kept_in else None
        if former.kept_in:
            batch.returns.photos.update((photo.id, former.kept_in) for photo in group)
        batch.note(group)
        batch.assign(((photo.id, photo.event) for photo in group), event)
        store.photos.update(
            [photo.id for photo in group],
            pin=former.pin if event else Pin.NONE,
            kept=former.kept if kept_in else 0,
            kept_in=kept_in,
            shift_seconds=former.shift_seconds,
            suffix=former.suffix,
        )
        batch.to_regroup.update(photo.taken for photo in group if photo.taken is not None)
        redescribe(batch, [photo.id for photo in group if photo.shift_seconds != former.shift_seconds])


def _restore_files(batch: Batch, formers: list[FormerFile]) -> None:
    store = batch.store
    files = {file.id: file for file in store.files.get(former.id for former in formers) if file.state == State.PRESENT}
    for former in formers:
        if former.id in files:
            batch.returns.names[former.id] = former.name
            if former.kept:
                store.files.update([former.id], kept=former.kept)
                batch.returns.files[former.id] = former.folder
