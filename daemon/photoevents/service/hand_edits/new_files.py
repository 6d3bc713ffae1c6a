"""Indexing files where they lie in the library: new ones, spare copies, and those back from the trash."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from photoevents.filing.folder_roles import Role, role_of
from photoevents.filing.names import Templates
from photoevents.media.companions import Member, companion_key
from photoevents.media.facts import Kind
from photoevents.service.catalog.admission import admit
from photoevents.service.catalog.arrivals import Arrival
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.descriptions import file_row
from photoevents.service.catalog.fates import Fate
from photoevents.service.catalog.namesakes import Neighbour
from photoevents.service.hand_edits.changed_bytes import same_shot
from photoevents.service.hand_edits.differences import Seen
from photoevents.service.hand_edits.folder_labels import event_folder_for, label_of, main_run
from photoevents.service.hand_edits.placements import Placement, Way
from photoevents.service.reading.jobs import Examined
from photoevents_store import Store
from photoevents_store.files import File, State

type Read = list[tuple[Seen, Examined]]
_TAKEN_OUT = (State.DELETED, State.UNDONE)  # by the user


def index_in_place(catalog: Catalog, templates: Templates, new: Read, owner: str) -> list[Placement]:
    """Returns where each newly indexed file of a photo lies. A spare copy gets a row, and no photo."""
    store = catalog.store
    folders = {path: store.folders.id_of(path) for path in {seen.folder for seen, _ in new}}
    known = store.files.in_folders(folders.values())
    formers = _formers(store, new, known, folders)
    arrivals, spares = _arrivals(store, _originals_first(templates, new), folders, formers, owner)
    neighbours = [
        Neighbour(-file.folder, companion_key(file.name), file.name, file)
        for file in known
        if file.state == State.PRESENT and file.folder
    ]
    placements = []
    for arrival, (fate, file) in zip(arrivals, admit(catalog, arrivals, neighbours, retake=_TAKEN_OUT), strict=True):
        if fate == Fate.NEW and file and file.photo and file.folder:
            if former := formers.get(file.digest):
                _succeed(catalog, file, former)
            placements.append(Placement(file.id, file.photo, file.folder, Way.RESTORED if former else Way.NEW))
        elif fate != Fate.ORPHAN:
            spares.append(arrival.file)
    catalog.files.add(replace(file, id=number) for number, file in enumerate(spares, store.files.next_id()))
    return placements


def _formers(store: Store, new: Read, known: Iterable[File], folders: dict[str, int]) -> dict[bytes, File]:
    """By new digest, the deleted file that each once was: from the trash, or from an editor that was slow to save."""
    by_digest = store.files.with_digests(examined.digest for _, examined in new)
    by_path = {(file.folder, file.name): file for file in known if file.state == State.DELETED}
    formers = {}
    for seen, examined in new:
        if examined.facts.kind == Kind.SIDECAR:  # thousands may be alike
            continue
        namesake = by_path.get((folders[seen.folder], seen.name))
        likely = by_digest.get(examined.digest) or ([namesake] if namesake and same_shot(namesake, examined) else [])
        # What was lost comes back as it was too, unless it has been filed again meanwhile.
        states = _TAKEN_OUT if any(file.state != State.LOST for file in likely) else (State.LOST,)
        if away := [file for file in likely if file.state in states and file.kind != Kind.SIDECAR]:
            formers[examined.digest] = away[-1]
    return formers


def _succeed(catalog: Catalog, file: File, former: File) -> None:
    """The file takes over the past of the deleted one that it once was."""
    files = catalog.files
    files.add_earlier_digests(
        file.id, {former.digest, *catalog.store.record.earlier_digests(former.id)} - {file.digest}
    )
    files.set_state([former.id], State.LOST)


def _originals_first(templates: Templates, new: Read) -> Read:
    """Of several copies, the photo is the one that we filed, else the one in the largest event's folder."""
    wholes = {folder: event_folder_for(templates, folder) for folder in {seen.folder for seen, _ in new}}
    times: defaultdict[str, list[int]] = defaultdict(list)
    for seen, examined in new:
        if examined.facts.seconds is not None:
            times[wholes[seen.folder]].append(examined.facts.seconds)

    def standing(folder: str) -> tuple[int, int]:
        label = label_of(templates, folder)
        if (label and label.is_dated) or templates.is_snapshots(folder) or templates.is_eventless(folder):
            return 0, -len(times[folder])
        if label and main_run(times[folder]):
            return 1, -len(times[folder])
        return 2 if role_of(folder) is Role.CALENDAR else 3, 0

    standings = {whole: standing(whole) for whole in set(wholes.values())}
    return sorted(new, key=lambda pair: (standings[wholes[pair[0].folder]], pair[0]))


def _arrivals(
    store: Store, new: Read, folders: dict[str, int], formers: dict[bytes, File], owner: str
) -> tuple[list[Arrival], list[File]]:
    """Also gives the further copies of any content."""
    owners = store.photos.owners()
    photos = {photo.id: photo for photo in store.photos.get(file.photo for file in formers.values())}
    arrivals, spares, met = [], [], set()
    for seen, examined in new:
        # Origins below zero are the library's own folders.
        folder, origin = folders[seen.folder], -folders[seen.folder]
        file = file_row(
            examined, seen.name, companion_key(seen.name), origin=origin, folder=folder, stored_as=seen.name
        )
        if file.kind != Kind.SIDECAR and file.digest in met:
            spares.append(file)
            continue
        met.add(file.digest)
        arrival = Arrival(file, Member(seen.name, examined.facts, origin), owner, claims=False)
        if (former := formers.get(file.digest)) and former.photo and (photo := photos.get(former.photo)):
            arrival = replace(arrival, owner=owners[photo.owner], shift_seconds=photo.shift_seconds)
        arrivals.append(arrival)
    return arrivals, spares
