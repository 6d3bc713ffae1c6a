"""Indexing files where they lie in the library: new ones, spare copies, and those back from the trash."""

from collections import defaultdict
from collections.abc import Iterable

from photoevents.filing.folder_roles import Role, role_of
from photoevents.filing.names import Templates
from photoevents.media.companions import Member, companion_key
from photoevents.media.facts import Kind
from photoevents.service.batch import Batch
from photoevents.service.intake.admitting import Arrival, Fate, Neighbour, admit, file_from
from photoevents.service.intake.examining import Examined
from photoevents.service.survey.landings import Landing, Way
from photoevents.service.survey.meanings import label_of, main_run, subject_of
from photoevents.service.survey.recognising import same_shot
from photoevents.service.survey.surveying import Seen
from photoevents_store.files import File, State

Found = list[tuple[Seen, Examined]]
_AWAY = (State.DELETED, State.UNDONE)


def adopt(batch: Batch, found: Found, owner: str) -> list[Landing]:
    store = batch.store
    folders = {path: store.folders.id_of(path) for path in {seen.folder for seen, _ in found}}
    known = store.files.in_folders(folders.values())
    formers = _formers(batch, found, known, folders)
    arrivals, spares = _arrivals(batch, _originals_first(batch.library.templates, found), folders, formers, owner)
    neighbours = [
        Neighbour(-(file.folder or 0), companion_key(file.name), file.name, file)
        for file in known
        if file.state == State.PRESENT
    ]
    landings = []
    for arrival, (fate, file) in zip(arrivals, admit(batch, arrivals, neighbours, retake=_AWAY), strict=True):
        if fate == Fate.NEW and file:
            if former := formers.get(file.digest):
                _succeed(batch, file, former)
            landings.append(Landing(file.id, file.photo or 0, file.folder or 0, Way.RESTORED if former else Way.FOUND))
        elif fate != Fate.ORPHAN:
            spares.append(arrival.file)
    store.files.add(file._replace(id=number) for number, file in enumerate(spares, store.files.next_id()))
    return landings


def _formers(batch: Batch, found: Found, known: Iterable[File], folders: dict[str, int]) -> dict[bytes, File]:
    """By new digest, the deleted file that each once was: from the trash, or from an editor that was slow to save."""
    by_digest = batch.store.files.with_digests(examined.digest for _, examined in found)
    by_path = {(file.folder, file.name): file for file in known if file.state == State.DELETED}
    formers = {}
    for seen, examined in found:
        namesake = by_path.get((folders[seen.folder], seen.name))
        likely = by_digest.get(examined.digest) or ([namesake] if namesake and same_shot(namesake, examined) else [])
        if away := [file for file in likely if file.state in _AWAY and file.kind != Kind.SIDECAR]:
            formers[examined.digest] = away[-1]
    return formers


def _succeed(batch: Batch, file: File, former: File) -> None:
    files = batch.store.files
    files.add_earlier_digests(
        file.id, {former.digest, *batch.store.decisions.earlier_digests(former.id)} - {file.digest}
    )
    files.update([former.id], state=State.LOST)
    batch.store.decisions.note_file(file.id)


def _originals_first(templates: Templates, found: Found) -> Found:
    """Of several copies, the photo is the one that we filed, else the one in the largest event's folder."""
    subjects = {folder: subject_of(templates, folder) for folder in {seen.folder for seen, _ in found}}
    times: defaultdict[str, list[int]] = defaultdict(list)
    for seen, examined in found:
        if examined.facts.seconds is not None:
            times[subjects[seen.folder]].append(examined.facts.seconds)

    def standing(folder: str) -> tuple[int, int]:
        label = label_of(templates, folder)
        if (label and label.is_dated) or templates.is_snapshots(folder) or folder == templates.undated():
            return 0, -len(times[folder])
        if label and main_run(times[folder]):
            return 1, -len(times[folder])
        return 2 if role_of(folder) is Role.CALENDAR else 3, 0

    standings = {subject: standing(subject) for subject in set(subjects.values())}
    return sorted(found, key=lambda pair: (standings[subjects[pair[0].folder]], pair[0]))


def _arrivals(
    batch: Batch, found: Found, folders: dict[str, int], formers: dict[bytes, File], owner: str
) -> tuple[list[Arrival], list[File]]:
    """Also gives the further copies of any content."""
    owners = batch.store.photos.owners()
    photos = {photo.id: photo for photo in batch.store.photos.get(file.photo for file in formers.values())}
    arrivals, spares, met = [], [], set()
    for seen, examined in found:
        # Origins below zero are the library's own folders.
        folder, origin = folders[seen.folder], -folders[seen.folder]
        file = file_from(examined, seen.name, companion_key(seen.name), origin, folder, seen.name)
        if file.kind != Kind.SIDECAR and file.digest in met:
            spares.append(file)
            continue
        met.add(file.digest)
        arrival = Arrival(file, Member(seen.name, examined.facts, origin), owner, claims=False)
        if (former := formers.get(file.digest)) and (photo := photos.get(former.photo or 0)):
            arrival = arrival._replace(owner=owners[photo.owner], shift_seconds=photo.shift_seconds)
        arrivals.append(arrival)
    return arrivals, spares
