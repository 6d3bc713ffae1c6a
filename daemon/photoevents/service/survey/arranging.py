"""What it means that files lie where the user put them: a renamed event, a moved photo, a new event, or none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from photoevents.filing.disk import ancestors
from photoevents.filing.names import could_name_an_event, name_in, safe_part
from photoevents.filing.record import PhotosLine, Record
from photoevents.media.facts import Kind
from photoevents.service.batch import Batch, spans
from photoevents.service.correct.pinning import anchor, gather, join, put
from photoevents.service.mirror.describing import lead_of, present_files
from photoevents.service.mirror.summarising import place_of
from photoevents.times import DAY
from photoevents_store.events import Event, Hold
from photoevents_store.files import File
from photoevents_store.photos import Kept, Photo, Pin

# One run in time: guesses, wide enough for a long trip with a few wrongly dated photos in its folder.
_RUN_PAUSE_SECONDS, _RUN_LENGTH_SECONDS, _RUN_SHARE = 7 * DAY, 120 * DAY, 0.8


class Landing(NamedTuple):
    """A file that lies in a folder where we didn't put it."""

    file: int
    photo: int
    folder: int
    left: int | None  # the folder it was moved from; none if it is new to us


def main_run(times: Sequence[int]) -> tuple[int, int] | None:
    """The first and last time of the run that holds nearly all of them, if there is one."""
    for first, last in spans(times, join_within=_RUN_PAUSE_SECONDS):
        inside = sum(first <= time <= last for time in times)
        if inside >= _RUN_SHARE * len(times) and last - first <= _RUN_LENGTH_SECONDS:
            return first, last
    return None


def event_like_folders(files: Iterable[tuple[str, int | None]]) -> set[str]:
    """From each file's (folder, time)."""
    times = defaultdict(list)
    for folder, seconds in files:
        if seconds is not None:
            times[folder].append(seconds)
    return {folder for folder in times if could_name_an_event(folder) and main_run(times[folder])}


def arrange(batch: Batch, landings: list[Landing], vanished: set[str], record: Record) -> None:
    if not landings:
        return
    store = batch.store
    homes = _homes(batch, landings)
    photos = defaultdict(list)
    for photo, home in homes.items():
        photos[home.folder].append(photo)
    paths = store.folders.paths(photos)
    arranger = _Arranger(batch, homes, vanished, record)
    for folder in sorted(photos, key=lambda folder: paths[folder].split("/")):
        arranger.take(folder, paths[folder], store.photos.get(photos[folder]))
    arranger.restore_pins_elsewhere()
    store.history.spare(photos=homes)


def _homes(batch: Batch, landings: list[Landing]) -> dict[int, Landing]:
    """The landing that decides where each photo now lives. Its other files follow, unless they landed too."""
    store = batch.store
    by_photo: defaultdict[int, dict[int, Landing]] = defaultdict(dict)
    for landing in landings:
        by_photo[landing.photo][landing.file] = landing
    files = present_files(store, by_photo)
    event_folders = {e.folder for e in store.events.in_folders({x.folder for x in landings}) if not e.is_small}
    paths = store.folders.paths(landing.folder for landing in landings)
    named = {folder for folder, path in paths.items() if could_name_an_event(path)}
    homes = {}
    for photo, landed in by_photo.items():
        if not files[photo]:
            continue
        home = _deciding_file(files[photo], landed, event_folders, named)
        if home.id in landed:
            homes[photo] = landed[home.id]
        for file in files[photo]:
            apart = file.folder != home.folder
            if file.id in landed and (apart or file.kept):
                kept = Kept.FOUND if landed[file.id].left is None else Kept.BY_HAND
                store.files.update([file.id], kept=kept if apart else Kept.NO)
    batch.note(store.photos.get(by_photo))
    return homes


def _deciding_file(
    files: list[File], landed: dict[int, Landing], event_folders: set[int | None], named: set[int]
) -> File:
    if len(files) == 1:
        return files[0]
    media = [file for file in files if file.kind != Kind.SIDECAR]
    known = [file for file in media if file.id not in landed or landed[file.id].left is not None]
    if not known:  # all new: an export in a portfolio doesn't take the original out of its event
        return lead_of([file for file in media if file.folder in named] or media)
    into_events = [file for file in known if file.id in landed and file.folder in event_folders]
    return lead_of(into_events or [file for file in known if not file.kept] or known)


class _Arranger:
    def __init__(self, batch: Batch, homes: dict[int, Landing], vanished: set[str], record: Record) -> None:
        self.batch, self.store, self.homes, self.vanished, self.record = (
            batch,
            batch.store,
            homes,
            vanished,
            record,
        )
        self.made: dict[str, tuple[int, int]] = {}  # the times of the events that folders have just become
        self.restored: set[int] = set()
        self.recorded_elsewhere: list[tuple[Photo, PhotosLine, int]] = []

    def take(self, folder: int, path: str, photos: list[Photo]) -> None:
        event = (
            self._resident_event(folder)
            or self._moved_event(folder, path, photos)
            or self._recorded_event(folder, path, photos)
            or self._new_event(folder, path, photos)
        )
        if event is None:
            self._keep(folder, path, photos)
            return
        photos = self.store.photos.get(photo.id for photo in photos)
        gather(self.batch, photos)
        if any(photo.event != event for photo in photos):
            join(self.batch, photos, event)
            held = [e.id for e in self.store.events.get([event]) if e.hold == Hold.FOLLOWS]
            self.store.events.update(held, hold=Hold.SETTLED)  # so that the photos stay where they were put

    def _stayers(self, event: int, folder: int | None) -> list[Photo]:
        """The event's photos that follow it and haven't been moved to some other folder than this one."""
        photos = [photo for photo in self.store.photos.of_event(event) if not photo.kept]
        return [photo for photo in photos if photo.id not in self.homes or self.homes[photo.id].folder == folder]

    def _resident_event(self, folder: int) -> int | None:
        events = [event for event in self.store.events.in_folders([folder]) if not event.is_small]
        return next((event.id for event in events if event.lies_in or self._stayers(event.id, folder)), None)

    def _moved_event(self, folder: int, path: str, photos: list[Photo]) -> int | None:
        """The event that has come here whole, as when its folder is renamed."""
        counts = Counter(photo.event for photo in photos if photo.event and not photo.kept)
        for event in self.store.events.get([event for event, _ in counts.most_common(1)]):
            old = self.store.folders.paths([event.folder]).get(event.folder or 0, "")
            renamed = old in self.vanished and not event.is_small and path != "."
            whole = all(photo.id in self.homes for photo in self._stayers(event.id, folder))
            lodgers = len(self.store.files.names_in(folder)) > sum(map(len, self._files(photos)))
            if whole and 2 * counts[event.id] > event.count and not lodgers:
                if could_name_an_event(path) and (renamed or 2 * counts[event.id] > len(photos)):
                    return self._rehome(event, folder, path, old)
                if renamed and len(counts) == 1 and path.rpartition("/")[0] == old.rpartition("/")[0]:
                    return self._rehome(event, folder, path, old)
        return None

    def _files(self, photos: list[Photo]) -> Iterable[list[File]]:
        return present_files(self.store, [photo.id for photo in photos]).values()

    def _rehome(self, event: Event, folder: int, path: str, old: str) -> int:
        same_leaf = path.rpartition("/")[2] == old.rpartition("/")[2]
        anchor(self.batch, [event.id])
        self._settle_in(event.id, folder, Hold.BY_HAND, event.name if same_leaf else name_in(path))
        self.store.history.spare(photos=[p.id for p in self.store.photos.of_event(event.id)], events=[event.id])
        return event.id

    def _settle_in(self, event: int, folder: int, hold: Hold, name: str | None, *, is_small: bool = False) -> None:
        self.store.events.update([event], folder=folder, hold=hold, name=name, is_small=is_small, wanted=None)

    def _recorded_event(self, folder: int, path: str, photos: list[Photo]) -> int | None:
        """In a rebuild, the pinned event that most of these photos were in."""
        lines = {photo.id: self.record.photos.get(photo.digest) for photo in photos}
        counts = Counter(line.event for line in lines.values() if line and line.event and not line.put_by_hand)
        if not counts or (event := counts.most_common(1)[0][0]) in self.restored:
            return None
        about = self.record.events.get(event)
        name, by_hand = (about.name, about.folder_by_hand) if about else (None, False)
        if not (by_hand or name or could_name_an_event(path)):
            return None
        if name and safe_part(name) not in path:  # renamed while the database was lost
            name, by_hand = name_in(path), True
        self.restored.add(self.batch.new_event(event))
        self._settle_in(event, folder, Hold.BY_HAND if by_hand else Hold.SETTLED, name)
        for photo in photos:
            put(self.batch, [photo], event, _recorded_pin(lines[photo.id], event))
        return event

    def _new_event(self, folder: int, path: str, photos: list[Photo]) -> int | None:
        """A named folder whose photos form one run in time, with few other photos between them."""
        times = [photo.taken for photo in photos if photo.taken is not None]
        ours = path in {self.batch.library.templates.snapshots(time) for time in times[:1]}
        run = main_run(times) if could_name_an_event(path) and not ours and not self._put_by_hand(photos) else None
        if run is None or self._is_part_of_an_event(path, *run):
            return None
        inside = [photo for photo in photos if photo.taken is not None and run[0] <= photo.taken <= run[1]]
        name = name_in(path)
        dated = name != path.rpartition("/")[2]  # a date in the name says that it is an event
        crowded = self.store.timeline.count(*run, limit=2 * len(inside) + 1) > 2 * len(inside)
        lone = len(photos) == 1 and self.homes[photos[0].id].left is not None
        if not dated and (crowded or lone):
            return None
        event = self.batch.new_event()
        put(self.batch, inside, event, Pin.ANCHOR)
        put(self.batch, list(set(photos) - set(inside)), event, Pin.GUEST)
        if self._is_ours(event, path, name, inside):
            self.store.photos.update([photo.id for photo in photos], pin=Pin.SETTLED)
            self._settle_in(event, folder, Hold.SETTLED, None)
        else:
            self._settle_in(event, folder, Hold.BY_HAND, name)
        self.made[path] = run
        return event

    def _put_by_hand(self, photos: list[Photo]) -> bool:
        return all((line := self.record.photos.get(photo.digest)) and line.put_by_hand for photo in photos)

    def _is_part_of_an_event(self, path: str, first: int, last: int) -> bool:
        """As `Wedding/best` is of `Wedding`."""
        for above in ancestors(path):
            runs = [(event.start, event.finish) for event in self.store.events.at_path(above) if not event.is_small]
            if any(start <= last and first <= finish for start, finish in [self.made.get(above) or (1, 0), *runs]):
                return True
        return False

    def _is_ours(self, event: int, path: str, name: str | None, photos: list[Photo]) -> bool:
        """Whether we could have made this folder ourselves, so that it holds no decision of the user's."""
        if any(self.homes[photo.id].left is not None for photo in photos):
            return False
        times = [photo.taken or 0 for photo in photos]
        place = place_of(self.store.events.members(event), list)
        templates = self.batch.library.templates
        if path in (templates.event(min(times), max(times), label) for label in (None, place)):
            return True
        # Late photos may have joined it since its name was settled.
        return name in (None, place and safe_part(place)) and path.startswith(templates.event(min(times), 0, None)[:5])

    def _keep(self, folder: int, path: str, photos: list[Photo]) -> None:
        """They stay in their events, and lie where they are."""
        undated = self.batch.library.templates.undated()
        below_an_event = any(not e.is_small for above in ancestors(path) for e in self.store.events.at_path(above))
        own = {event.id for event in self.store.events.in_folders([folder])}
        kept = defaultdict(list)
        for photo in photos:
            line = self.record.photos.get(photo.digest)
            moved = self.homes[photo.id].left is not None
            if photo.event in own or (photo.event is None and photo.taken is None and path == undated):
                kept[Kept.NO].append(photo.id)
            elif (moved and photo.kept != Kept.FOUND) or below_an_event or (line and line.put_by_hand):
                kept[Kept.BY_HAND].append(photo.id)
            else:
                kept[Kept.FOUND].append(photo.id)
            if line and line.event:
                self.recorded_elsewhere.append((photo, line, folder))
        for why, ids in kept.items():
            self.store.photos.update(ids, kept=why, kept_in=folder if why else None)

    def restore_pins_elsewhere(self) -> None:
        """In a rebuild, pinned photos that lie in Snapshots or in a folder of the user's."""
        for photo, line, folder in self.recorded_elsewhere:
            event = line.event or 0
            if event not in self.restored:
                self.restored.add(self.batch.new_event(event))
                about = self.record.events.get(event)
                self.store.events.update([event], name=about.name if about else None)
                if not line.put_by_hand:
                    self._settle_in(event, folder, Hold.SETTLED, None, is_small=True)
            put(self.batch, [photo], event, _recorded_pin(line, event))
            if not line.put_by_hand and self.store.events.get([event])[0].folder == folder:
                gather(self.batch, self.store.photos.get([photo.id]))


def _recorded_pin(line: PhotosLine | None, event: int) -> Pin:
    if line is None or line.event is None:
        return Pin.SETTLED
    return Pin.ANCHOR if line.pin == "anchor" and line.event == event else Pin.GUEST
