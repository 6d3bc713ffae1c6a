"""A named folder whose photos form one run in time becomes an event."""

from collections import Counter

from photoevents.filing.names import Fit, safe_part
from photoevents.service.batch import Batch
from photoevents.service.correct.pinning import gather, put
from photoevents.service.mirror.summarising import place_of
from photoevents.service.survey.landings import Landing, Way
from photoevents.service.survey.meanings import label_of, main_run
from photoevents_store.events import Event, Hold
from photoevents_store.photos import Photo, Pin


def found_event(batch: Batch, path: str, landed: list[Photo], homes: dict[int, Landing]) -> Event | None:
    store = batch.store
    if (label := label_of(batch.library.templates, path)) is None:
        return None
    folder = store.folders.find(path) or 0
    if all(homes[photo.id][2:] == (folder, Way.RECORDED) for photo in landed):
        return None  # it was no event before the rebuild either
    # A running daemon sees a slow move photo by photo, so those that came before count too.
    earlier = [photo for photo in store.photos.kept_in(folder) if photo.id not in homes]
    photos = landed + earlier
    by_hand = any(homes[photo.id].by_hand for photo in landed)
    inside = _run_of(batch, path, label, photos)
    if not inside or not (label.is_dated or label.name is None or _stands_out(batch, inside, by_hand)):
        return None
    event = _whole_event(batch, photos) or batch.new_event()
    batch.touch([event])
    gather(batch, earlier)
    put(batch, list(set(photos) - set(inside)), event, Pin.GUEST)
    put(batch, inside, event, Pin.ANCHOR if by_hand else Pin.SETTLED)
    if not by_hand and _holds_no_decision(batch, event, label):
        hold, name = Hold.SETTLED, None
    else:
        hold, name = Hold.BY_HAND, label.name
        store.photos.update([photo.id for photo in inside], pin=Pin.ANCHOR)
    store.events.update([event], folder=store.folders.id_of(path), hold=hold, name=name, is_small=0, wanted=None)
    store.history.spare(photos=[photo.id for photo in photos], events=[event])
    return store.events.get([event])[0]


def _run_of(batch: Batch, path: str, label: Fit, photos: list[Photo]) -> list[Photo]:
    """The photos of the event's own time; none if the folder has no such time."""
    dated = [photo for photo in photos if photo.taken is not None]
    times = [photo.taken or 0 for photo in dated]
    if label.is_dated and times and path.startswith(batch.library.templates.event(min(times), max(times), label.name)):
        return dated  # its name gives just these dates, however long the pauses
    first, last = main_run(times) or (1, 0)
    return [photo for photo in dated if first <= (photo.taken or 0) <= last]


def _stands_out(batch: Batch, inside: list[Photo], by_hand: bool) -> bool:
    """False for a pick: one photo that was set aside, or a few with many others between them."""
    times, most = [photo.taken or 0 for photo in inside], 2 * len(inside)
    is_lone = by_hand and len(inside) == 1
    return not is_lone and batch.store.timeline.count(min(times), max(times), limit=most + 1) <= most


def _whole_event(batch: Batch, photos: list[Photo]) -> int | None:
    """The largest event that has come here with all its photos keeps its id."""
    counts = Counter(photo.event for photo in photos)
    whole = [event for event in batch.store.events.get(counts) if event.count == counts[event.id]]
    return max(whole, key=lambda event: event.count).id if whole else None


def _holds_no_decision(batch: Batch, event: int, label: Fit) -> bool:
    """Whether the name is only dates, or what we would have called it ourselves."""
    if label.name is None:
        return True
    place = place_of(batch.store.events.members(event), list)
    is_ours = label.is_dated or "{dates}" not in batch.library.templates.event_folder
    return is_ours and place is not None and label.name == safe_part(place)
