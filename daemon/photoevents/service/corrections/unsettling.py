"""For `refile`: lifting the pins that the user didn't make."""

from photoevents.service.catalog.catalog import Catalog
from photoevents.service.events.pins import gather_indexed
from photoevents.service.library import Library
from photoevents.service.requests import Refile
from photoevents_store.events import Hold
from photoevents_store.photos import Pin


def unsettle(catalog: Catalog, _: Library, request: Refile) -> None:
    store = catalog.store
    events = store.events.page(*request.seconds())
    catalog.events.review(event.id for event in events)
    catalog.events.hold([event.id for event in events if event.hold == Hold.SETTLED], Hold.FOLLOWS)
    for event in events:
        photos = [photo for photo in store.photos.of_event(event.id) if photo.pin <= Pin.SETTLED]
        catalog.photos.pin([photo for photo in photos if photo.pin == Pin.SETTLED], Pin.NONE)
        catalog.photos.regroup(photos)
        gather_indexed(catalog, photos)
    if request.is_whole:
        # `undated_folder` may have changed. Undated photos that lie elsewhere stay: that place is all that dates them.
        catalog.photos.review(store.photos.of_event(None))
