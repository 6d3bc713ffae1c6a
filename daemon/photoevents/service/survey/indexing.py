"""Filling an empty database from the library's folder: a new library, a hand-made one, or a rebuild."""

from photoevents.filing import record as records
from photoevents.service.batch import Batch
from photoevents.service.library import Library
from photoevents.service.mirror.stages import transact
from photoevents.service.survey.adopting import adopt
from photoevents.service.survey.arranging import arrange
from photoevents.service.survey.landings import homes_of
from photoevents.service.survey.recognising import recognise
from photoevents.service.survey.restoring import restore_files, restore_photos, restore_pins
from photoevents.service.survey.surveying import survey
from photoevents_store.photos import DEFAULT_OWNER


def index(library: Library) -> None:
    record = records.read(library.disk)
    findings = survey(library, ["."])
    edits = recognise(library, findings)
    # The record names every owner but the default one.
    owner = DEFAULT_OWNER if record.photos else library.settings.owner

    def work(batch: Batch) -> None:
        store = batch.store
        if not library.location.is_new:
            # Clients may hold numbers from the lost feed. No feed gains a change every millisecond.
            store.feed.continue_from(int(library.now() * 1000))
        pinned = (line.event or 0 for line in record.photos.values())
        store.events.reserve_ids(max((*record.events, *pinned), default=0))
        store.folders.set_stamps(findings.stamps | dict.fromkeys(edits.unsettled))
        homes = homes_of(batch, adopt(batch, edits.found, owner))
        restore_files(batch, record)
        restore_photos(batch, record, store.photos.get(homes))
        arrange(batch, restore_pins(batch, record, homes))
        store.meta.set("indexed", 1)

    transact(library, work)
