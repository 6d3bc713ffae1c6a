"""Correcting a camera's clock. The files' bytes don't change; the correction is kept beside them."""

from calendar import monthrange
from collections import Counter, defaultdict
from datetime import datetime

from photoevents.errors import BadInput, NotFound
from photoevents.media.facts import Clock
from photoevents.service.catalog.catalog import Catalog
from photoevents.service.catalog.lookups import photos_named
from photoevents.service.events.pins import gather_indexed
from photoevents.service.events.wrong_clocks import flagged_period, wrong_clocks
from photoevents.service.library import Library
from photoevents.service.requests import Shift, parse_duration, parse_period
from photoevents.times import to_datetime, to_seconds
from photoevents_store import Store
from photoevents_store.events import Hold
from photoevents_store.photos import Photo, Pin

_FIRST, _LAST = to_seconds(datetime(1800, 1, 1)), to_seconds(datetime(9000, 1, 1))
_OUT_OF_RANGE = "That would date photos before the year 1800 or after 9000."


def shift(catalog: Catalog, library: Library, request: Shift) -> None:
    """Move the chosen photos in time. A shift by nothing says that their clock is right."""
    if (request.by is None) == (request.taken is None) or (request.taken and request.photo is None):
        raise BadInput("Give either an offset (`by`), or a `photo` and the time it was really `taken`.")
    example = photos_named(catalog, library.location.root, [request.photo])[0] if request.photo is not None else None
    if example and example.taken is None:
        raise BadInput(f"Photo {example.id} has no date, so there is no clock to correct. Move it to its event.")
    photos = _chosen(catalog.store, request, example)
    seconds = _offset(request, example or photos[0])
    if not all(_FIRST < photo.time + seconds < _LAST for photo in photos):
        raise BadInput(_OUT_OF_RANGE)
    catalog.photos.vouch_for(photos, is_right=not seconds)
    if not seconds:
        return
    _unpin(catalog, photos)
    shifted = defaultdict(list)
    for photo in photos:
        # A wall clock is corrected from the time that the user sees, which may include an inferred offset.
        shown = photo.shift_seconds
        if photo.clock == Clock.LOCAL and photo.seconds is not None:
            shown = photo.time - photo.seconds
        shifted[shown + seconds].append(photo)
    for shift_seconds, alike in shifted.items():
        catalog.photos.shift(alike, shift_seconds)


def _chosen(store: Store, request: Shift, example: Photo | None) -> list[Photo]:
    if example is None and request.camera is None and request.is_whole:
        raise BadInput("Say which photos to shift: a `camera`, a range of dates, or a `photo`.")
    first, last = request.seconds()
    if example and request.is_whole:
        first, last = _around(store, example)
    photos = store.photos.between(first, last)
    cameras = {photo.camera for photo in photos}
    if request.camera is not None:
        wanted = request.camera.strip().casefold()
        matches = {camera for camera in cameras if (camera or "").casefold() == wanted}
        cameras = matches or {camera for camera in cameras if wanted and wanted in (camera or "").casefold()}
    elif example:
        cameras &= {example.camera}
    if len(cameras) > 1:
        raise BadInput(f"Say which `camera`: {', '.join(sorted(repr(camera or '') for camera in cameras))}.")
    if not cameras:
        known = ", ".join(store.photos.cameras()) or "none"
        raise NotFound(f"No photos of that camera lie in that range. The library's cameras are: {known}.")
    return [photo for photo in photos if photo.camera in cameras]


def _around(store: Store, photo: Photo) -> tuple[int, int]:
    """Without a range: the flagged run that holds the photo, or else its event. A screenshot may have neither."""
    for flag in wrong_clocks(store):
        first, last = flagged_period(flag)
        if flag["camera"] == photo.camera and first <= photo.time <= last:
            return first, last
    for event in store.events.get([photo.event]):
        return event.start, event.finish
    return photo.time, photo.time


def _offset(request: Shift, example: Photo) -> int:
    taken = example.time
    if request.taken is not None:
        first, last = parse_period(request.taken)
        if first != last:
            raise BadInput(f"{request.taken!r} has no time of day. Write it as 2026-08-14T09:30:00.")
        return first - taken
    years, seconds = parse_duration(request.by or "")
    moment = to_datetime(taken)
    year = moment.year + years
    if not 1 <= year <= 9999:
        raise BadInput(_OUT_OF_RANGE)
    _, last_day = monthrange(year, moment.month)
    return to_seconds(moment.replace(year=year, day=min(moment.day, last_day))) - taken + seconds


def _unpin(catalog: Catalog, photos: list[Photo]) -> None:
    """A wrong time put them in their events. Only an event that is shifted whole stays together."""
    counts = Counter(photo.event for photo in photos if photo.pin != Pin.GUEST)
    events = catalog.store.events.get(counts)
    whole = {event.id for event in events if len(catalog.store.outline.times(event.id)) == counts[event.id]}
    for event in events:
        if event.hold != Hold.BY_HAND:
            catalog.events.request_folder(event.id)
    loose = [p for p in photos if p.pin == Pin.SETTLED or (p.pin == Pin.ANCHOR and p.event not in whole)]
    catalog.photos.pin(loose, Pin.NONE)
    # Its dates and its photos are detected afresh, so it has to settle afresh.
    catalog.events.hold([e.id for e in events if e.id in whole and e.hold == Hold.SETTLED], Hold.FOLLOWS)
    gather_indexed(catalog, photos)
