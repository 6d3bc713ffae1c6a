"""Repairing the library's damaged copies from sources that have their bytes. The damaged bytes are set aside."""

from concurrent.futures import Future

from msgspec.structs import replace

from photoevents.filing.marker import DAMAGED
from photoevents.filing.plan import Phase, Step, set_aside
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.damage import have_read_again
from photoevents.service.intake.candidates import Candidate
from photoevents.service.intake.library_copies import copy_paths
from photoevents.service.library import Library
from photoevents.service.operations.hand_edits import take_in_hand_edits
from photoevents.service.operations.transaction import transact
from photoevents.service.reading.jobs import Examined, Outcome
from photoevents_store.files import File, State

type Sources = dict[int, tuple[Candidate, Examined]]  # by the library's file, the source that has been read for it


def repair_copies(library: Library, candidates: list[Candidate], synced: Future[None]) -> None:
    """Before a round is stored: settle what has become of the files that are in doubt.

    One that a person has edited, moved or deleted is a hand edit like any other, and is never repaired.
    The round's copies are durable once `synced` is done.
    """
    store, sources = library.store, _sources_of_doubted(candidates)
    files = [file for file in store.files.get(sources) if _is_in_doubt(file, *sources[file.id])]
    if not files or library.is_dry_run:
        return
    synced.result()
    folders = store.folders.paths(file.folder for file in files)
    with store.transaction():
        catalog = Catalog(store)
        # Files from format 1 lack what tells an edit of their metadata from damage, and their sources have it.
        catalog.files.set_picture_digests(
            [replace(file, picture_digest=sources[file.id][1].picture_digest) for file in _replaceable(files, sources)]
        )
        have_read_again(catalog, files)
    take_in_hand_edits(library, folders.values())
    judged = store.files.get(file.id for file in files)
    if damaged := [file for file in _replaceable(judged, sources) if file.damage]:
        transact(library, lambda catalog: _replace(catalog, damaged, sources))


def _sources_of_doubted(candidates: list[Candidate]) -> Sources:
    return {
        file: (candidate, candidate.examined)
        for candidate in candidates
        if (file := candidate.doubted or (candidate.is_shared and candidate.previous))
        and candidate.examined
        and candidate.examined.outcome == Outcome.READ
    }


def _is_in_doubt(file: File, candidate: Candidate, examined: Examined) -> bool:
    """A source that has changed in place has changed the library's file too, if the two are hard links."""
    return file.state == State.PRESENT and (candidate.doubted is not None or examined.digest != file.digest)


def _replaceable(files: list[File], sources: Sources) -> list[File]:
    """Those whose sources have been copied, and hold the bytes that the files should have."""
    return [file for file in files if sources[file.id][1].copied and sources[file.id][1].digest == file.digest]


def _replace(catalog: Catalog, damaged: list[File], sources: Sources) -> None:
    paths = copy_paths(catalog.store, damaged)
    for file in damaged:
        candidate, examined = sources[file.id]
        if (path := paths.get(file.id)) and candidate.staged:
            aside = set_aside(path, file.digest, under=DAMAGED)
            catalog.store.journal.add([aside, Step(Phase.FILE, candidate.staged, path, file.id)])
            catalog.files.note_repaired([replace(file, size=examined.size, mtime_ns=examined.mtime_ns)])
            candidate.counts_as = "repaired"
