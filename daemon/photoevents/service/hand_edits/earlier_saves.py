"""The saves that newer ones have replaced. Sources keep them out only for as long as the newer save is there."""

from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.hand_edits.recognition import Edits
from photoevents_store import Store
from photoevents_store.files import File, State


def saves_before(store: Store, gone: Iterable[File]) -> list[int]:
    """The earlier saves of files that have left the library, unless another save of each is still there."""
    names = {(file.photo, file.original_name) for file in gone if file.photo}
    files = store.files.of_photos({photo for photo, _ in names})
    names -= {(file.photo, file.original_name) for file in files if file.state == State.PRESENT}
    absent = (file for file in files if file.state in (State.REPLACED, State.DELETED))
    return [file.id for file in absent if (file.photo, file.original_name) in names]


def take_older_saves(catalog: Catalog, edits: Edits) -> bool:
    """After a restore, a file with an earlier save's bytes is that save, and no edit. The newer one has been lost.

    Takes those out of the edits, and returns whether there are any.
    """
    known = catalog.store.files.with_digests(now.digest for _, _, now in edits.edited)
    replaced: dict[tuple[int | None, bytes], File] = {}
    for file in chain.from_iterable(known.values()):
        if file.state == State.REPLACED:
            replaced.setdefault((file.photo, file.digest), file)
    newer_saves = set()
    for newer, seen, now in edits.edited:
        if older := replaced.get((newer.photo, now.digest)):
            (place,) = catalog.store.files.get([newer.id])
            catalog.files.set_state([newer.id], State.LOST)
            back = replace(older, state=State.PRESENT, replaced_in=None, kept=place.kept)
            catalog.files.save_versions([replace(back, folder=place.folder, name=place.name)])
            catalog.files.set_given_names([(back.id, place.given_name)])
            catalog.files.set_stat(back.id, seen.size, seen.mtime_ns)
            catalog.photos.redescribe([back.photo])
            newer_saves.add(newer.id)
    edits.edited = [edit for edit in edits.edited if edit[0].id not in newer_saves]
    return bool(newer_saves)
