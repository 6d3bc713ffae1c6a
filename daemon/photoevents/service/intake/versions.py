"""Admitting a round of files, with what only their bytes can show: newer saves, and smaller copies."""

from collections.abc import Container, Iterable, Sequence

from photoevents.filing.disk import Disk
from photoevents.service.catalog.admission import admit
from photoevents.service.catalog.arrivals import Arrival
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.fates import Fate
from photoevents.service.catalog.namesakes import Neighbour
from photoevents.service.folders.successions import Succession, succeed
from photoevents.service.intake.newer_saves import with_earlier_saves
from photoevents.service.intake.smaller_copies import join_copies
from photoevents_store.files import File, State


def admit_versions(
    catalog: Catalog,
    disk: Disk,
    arrivals: Sequence[Arrival],
    neighbours: Iterable[Neighbour],
    *,
    retake: Container[int],
    restored: set[int],
) -> tuple[list[tuple[Fate, File | None]], list[Succession]]:
    """As `admit`. Also returns the newer saves that are to take earlier ones' places, for the plan's wishes."""
    store = catalog.store
    first_file, first_photo = store.files.next_id(), store.photos.next_id()
    arrivals = with_earlier_saves(catalog, disk, arrivals)
    fates = admit(catalog, arrivals, neighbours, retake=retake, restored=restored)
    if join_copies(catalog, disk, first_file=first_file, first_photo=first_photo):
        now = store.files.by_id(file.id for _, file in fates if file)
        fates = [(fate, file and now[file.id]) for fate, file in fates]
    successors = {
        arrival.succeeds.id: file
        for arrival, (_, file) in zip(arrivals, fates, strict=True)
        if arrival.displaces and arrival.succeeds and file
    }
    replaced = [file for file in store.files.get(successors) if file.state == State.REPLACED]
    return fates, [succeed(store, earlier, successors[earlier.id]) for earlier in replaced]
