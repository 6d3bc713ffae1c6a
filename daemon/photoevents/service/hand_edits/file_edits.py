"""Single files that the user has moved, edited or deleted."""

from itertools import chain

from msgspec.structs import replace

from photoevents.media.facts import Kind
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.damage import note_damage
from photoevents.service.catalog.descriptions import with_new_facts
from photoevents.service.hand_edits.earlier_saves import saves_before
from photoevents.service.hand_edits.placements import Placement, Way
from photoevents.service.hand_edits.recognition import Edits
from photoevents_store import Store
from photoevents_store.files import NEVER_PLACED, File, State


def take_moves(catalog: Catalog, edits: Edits, vanished: set[int]) -> list[Placement]:
    """Store where the files now lie. Returns those in another folder; `vanished` are the folders that have gone."""
    store, whereabouts = catalog.store, edits.whereabouts()
    folders = {path: store.folders.id_of(path) for path in {seen.folder for _, seen in whereabouts}}
    moved = [(f, seen) for f, seen in whereabouts if (f.folder, f.name) != (folders[seen.folder], seen.name)]
    catalog.files.note_moved([replace(file, folder=folders[seen.folder], name=seen.name) for file, seen in moved])
    store.history.spare(files=[file.id for file, _ in moved])
    for file, seen in edits.moved:
        if (file.size, file.mtime_ns) != (seen.size, seen.mtime_ns):
            catalog.files.set_stat(file.id, seen.size, seen.mtime_ns)
    return [
        Placement(file.id, file.photo, folders[seen.folder], Way.CARRIED if file.folder in vanished else Way.MOVED)
        for file, seen in moved
        if file.photo and file.folder != folders[seen.folder]
    ]


def take_edits(catalog: Catalog, edits: Edits) -> None:
    """Store what the edited files now hold and say. Each is still the same photo."""
    store = catalog.store
    for known, _, now in edits.edited:
        (file,) = store.files.get([known.id])
        photo = next(iter(store.photos.get([file.photo])), None)
        edited = replace(file, digest=now.digest, picture_digest=now.picture_digest, size=now.size, damage=None)
        catalog.files.note_edit(file, with_new_facts(replace(edited, mtime_ns=now.mtime_ns), now.facts, photo))
        catalog.photos.redescribe([file.photo])


def take_damage(catalog: Catalog, edits: Edits) -> None:
    """Remember which files have been found damaged, and which whole again."""
    note_damage(catalog, {file.id: None for file in edits.mended} | {file.id: why for file, _, why in edits.damaged})


def take_deletions(catalog: Catalog, gone: list[File]) -> list[Placement]:
    """Where the user kept a spare copy elsewhere in the library, the photo lives on there."""
    store, placements = catalog.store, []
    copies = store.files.with_digests(file.digest for file in gone if file.photo and file.kind != Kind.SIDECAR)
    gone_ids = {file.id for file in gone}
    spares: dict[bytes, File] = {}
    for copy in chain.from_iterable(copies.values()):
        if copy.photo is None and copy.state == State.PRESENT and copy.id not in gone_ids:
            spares.setdefault(copy.digest, copy)
    for file in gone:
        spare = spares.get(file.digest)
        if file.photo and spare and spare.folder:
            catalog.files.set_state([spare.id], State.LOST)
            catalog.files.note_moved([replace(file, folder=spare.folder, name=spare.name)])
            catalog.files.set_stat(file.id, file.size, spare.mtime_ns)
            placements.append(Placement(file.id, file.photo, spare.folder, Way.MOVED))
        else:
            deleted = file.photo and file.size != NEVER_PLACED
            catalog.files.set_state([file.id], State.DELETED if deleted else State.LOST)
    catalog.files.set_state(saves_before(store, gone), State.DELETED)
    catalog.photos.redescribe(file.photo for file in gone)
    return placements


def look_again(store: Store, files: list[File]) -> None:
    """Have the next look list the folders of these files, whatever their modification times."""
    folders = store.folders.paths(file.folder for file in store.files.get(file.id for file in files))
    store.folders.set_stamps(dict.fromkeys(folders.values()))
