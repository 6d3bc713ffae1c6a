"""The catalog of one transaction: read through `store`, write through the changers, and see `changes`."""

from photoevents.service.catalog.changes import Changes, Tracker
from photoevents.service.catalog.event_rows import EventRows, FolderRows
from photoevents.service.catalog.file_rows import FileRows
from photoevents.service.catalog.photo_rows import PhotoRows
from photoevents_store import Store


class Catalog:
    def __init__(self, store: Store) -> None:
        tracker = Tracker(store)
        self.store = store
        self.changes = Changes(**{name: getattr(tracker, name) for name in Changes._fields})
        self.files, self.photos = FileRows(tracker), PhotoRows(tracker)
        self.events, self.folders = EventRows(tracker), FolderRows(tracker)
