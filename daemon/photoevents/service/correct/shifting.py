"""Correcting a camera's clock. The files' bytes don't change; the correction is kept beside them."""

from collections import Counter, defaultdict
from datetime import datetime

from photoevents.errors import BadInput, NotFound
from photoevents.media.facts import Clock
from photoevents.service.batch import Batch
from photoevents.service.correct.choosing import photos_named
from photoevents.service.correct.pinning import gather_found, own_times
from photoevents.service.mirror.describing import redescribe
from photoevents.service.requests import Shift, parse_duration, parse_period
from photoevents.service.views.state import wrong_clocks
from photoevents.times import to_datetime, to_seconds
from photoevents_store.events import Hold
from photoevents_store.photos import Photo, Pin

_FIRST, _LAST = to_seconds(datetime(1800, 1, 1)), to_seconds(datetime(9000, 1, 1))


def shift(batch: Batch, request: Shift) -> None:
    if (request.by is None) == (request.taken is None) or (request.taken and request.photo is None):
        raise BadInput("Give either an offset (`by`), or a `photo` and the time it was really `taken`.")
    example = photos_named(batch, [request.photo])[0] if request.photo is not None else None
    if example and example.taken is None:
        raise BadInput(f"Photo {example.id} has no date, so there is no clock to correct. Move it to its event.")
    photos = _chosen(batch, request, example)
    seconds = _offset(request, example or photos[0])
    if not all(_FIRST < (photo.taken or 0) + seconds < _LAST for photo in photos):
        raise BadInput("That would date photos before the year 1800 or after 9000.")
    _unpin(batch, photos)
    shifted = defaultdict(list)
    for photo in photos:
        # A wall clock is corrected from the time that the user sees, which may include an inferred offset.
        shown = (photo.taken or 0) - (photo.seconds or 0) if photo.clock == Clock.LOCAL else photo.shift_seconds
        shifted[shown + seconds].append(photo.id)
    for shift_seconds, ids in shifted.items():
        batch.store.photos.update(ids, shift_seconds=shift_seconds)
    redescribe(batch, [photo.id for photo in photos])


def _chosen(batch: Batch, request: Shift, example: Photo | None) -> list[Photo]:
    if example is None and request.camera is None and not (request.since or request.until):
        raise BadInput("Say which photos to shift: a `camera`, a range of dates, or a `photo`.")
    first, last = request.seconds()
    if example and not (request.since or request.until):
        first, last = _around(batch, example)
    photos = batch.store.photos.between(first, last)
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
        known = ", ".join(batch.store.photos.cameras()) or "none"
        raise NotFound(f"No photos of that camera lie in that range. The library's cameras are: {known}.")
    return [photo for photo in photos if photo.camera in cameras]


def _around(batch: Batch, photo: Photo) -> tuple[int, int]:
    """Without a range: the flagged run that holds the photo, or else its event."""
    for flag in wrong_clocks(batch.store):
        first, last = parse_period(flag["from"])[0], parse_period(flag["to"])[1]
        if flag["camera"] == photo.camera and first <= (photo.taken or 0) <= last:
            return first, last
    (event,) = batch.store.events.get([photo.event])
    return event.start, event.finish


def _offset(request: Shift, example: Photo) -> int:
    taken = example.taken or 0
    if request.taken is not None:
        first, last = parse_period(request.taken)
        if first != last:
            raise BadInput(f"{request.taken!r} has no time of day. Write it as 2026-08-14T09:30:00.")
        return first - taken
    years, seconds = parse_duration(request.by or "")
    moment = to_datetime(taken)
    if not 1 <= moment.year + years <= 9999:
        raise BadInput("That would date photos before the year 1800 or after 9000.")
    same_day = min(moment.day, 28) if moment.month == 2 and years % 4 else moment.day
    return to_seconds(moment.replace(year=moment.year + years, day=same_day)) - taken + seconds


def _unpin(batch: Batch, photos: list[Photo]) -> None:
    """A wrong time put them in their events. Only an event that is shifted whole stays together."""
    store = batch.store
    counts = Counter(photo.event for photo in photos if photo.pin != Pin.GUEST)
    events = store.events.get(counts)
    whole = {event.id for event in events if len(own_times(store.photos.of_event(event.id))) == counts[event.id]}
    batch.touch(counts)
    batch.refold.update((event.id, None) for event in events if event.hold != Hold.BY_HAND)
    loose = [p.id for p in photos if p.pin == Pin.SETTLED or (p.pin == Pin.ANCHOR and p.event not in whole)]
    store.photos.update(loose, pin=Pin.NONE)
    # Its dates and its photos are detected afresh, so it has to settle afresh.
    store.events.update([e.id for e in events if e.id in whole and e.hold == Hold.SETTLED], hold=Hold.FOLLOWS)
    gather_found(batch, photos)
