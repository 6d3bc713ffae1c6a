"""Taking the rows of the library's record into the database: all of them, or those that another computer has added."""

from photoevents.filing import record
from photoevents.filing.disk import Disk
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.record_lines import batch_of
from photoevents_store.record import SUBJECTS, Batch, Write


def load_record(catalog: Catalog, disk: Disk, *, start: int) -> tuple[Write, bool]:
    """From that offset on, or from 0 in place of every row. Returns its last write, and whether it is whole."""
    store, token, is_whole, is_ended = catalog.store, "", True, False
    store.record.begin_again()  # so that no trigger lists these rows
    store.history.clear()
    if not start:
        catalog.events.review(event.id for event in store.events.page())
        store.record.clear()
    for line in record.read(disk, start):
        is_ended = line is not None and line["about"] == record.END
        if line is None:
            is_whole = False
        elif is_ended:
            token = line["token"]
        elif line["about"] in SUBJECTS:
            _load(catalog, batch_of(line))
    if not (is_whole and is_ended):
        store.record.drop_dangling()
    store.record.finish_loading()
    return Write(token, record.size(disk)), is_whole and is_ended


def _load(catalog: Catalog, batch: Batch) -> None:
    if batch.table == "events":  # the feed tells how each has changed
        ids = batch.column("id")
        catalog.events.review([*ids, *batch.gone])
        for event in set(ids) - catalog.changes.events_before.keys():
            catalog.events.create(event)
        catalog.events.reserve_ids(max(batch.gone, default=0))
    elif batch.table == "lost_pins":
        catalog.events.reserve_ids(max(batch.column("event"), default=0))
    elif batch.table == "folders":
        events = catalog.store.events.in_folders(batch.column("id"))
        catalog.events.review(event.id for event in events)
    catalog.store.record.load(batch)
