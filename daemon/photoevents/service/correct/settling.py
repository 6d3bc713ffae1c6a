"""Events settle, because catalogs and backups point at their paths."""

from photoevents.service.library import Library
from photoevents.service.mirror.announcing import announce_updates
from photoevents.service.mirror.finishing import finish
from photoevents_store.events import Hold


def settle(library: Library) -> None:
    """Pin the events that have been quiet for long enough."""
    store = library.store
    if due := store.events.due_to_settle(library.now()):
        with store.transaction():
            newly = [event.id for event in store.events.get(due) if event.hold == Hold.FOLLOWS]
            store.events.settle(due)
            announce_updates(store, newly)
        finish(library)
