"""One transaction's work: what it has disturbed, so that the later stages redo only that."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from photoevents.filing.plan import Step
from photoevents.service.library import Library
from photoevents.times import DAY
from photoevents_store.events import Event
from photoevents_store.history import Leftover
from photoevents_store.photos import Photo

PAUSE_SECONDS = 7 * DAY  # the longest pause within one run of photos; a guess, wide enough for a long trip


class Disturbed(Exception):
    """Folders aren't as the database has them. Look at them, then try the batch again."""

    def __init__(self, folders: set[str]) -> None:
        self.folders = folders


@dataclass
class Returns:
    """What an undo puts back. The paths are as they will be once folders have their former names again."""

    photos: dict[int, str] = field(default_factory=dict)  # to a folder other than their event's
    files: dict[int, str] = field(default_factory=dict)  # to a folder apart from their photo
    folders: dict[int, str | None] = field(default_factory=dict)  # by event
    owners: dict[int | None, int] = field(default_factory=dict)  # by folder, the event that it was made for
    names: dict[int, str] = field(default_factory=dict)  # by file; placing adds those that it couldn't give
    suffixes: dict[int, str] = field(default_factory=dict)  # by photo, before a clash on the way back
    leftovers: list[Leftover] = field(default_factory=list)


class Batch:
    def __init__(self, library: Library, *, careful: bool = False) -> None:
        self.library = library
        self.store = library.store
        self.careful = careful  # whether `Disturbed` may be raised
        self.clear()

    def clear(self) -> None:
        self.moments: defaultdict[int, set[int]] = defaultdict(set)  # by owner: where the timeline changed
        self.to_regroup: set[int] = set()  # times whose photos may belong to other events now
        self.photos: set[int] = set()  # those whose files may have to move
        self.before: dict[int, Event | None] = {}  # each touched event as it was; None for a new one
        self.paths_before: dict[int, str] = {}  # of those events' folders
        self.altered: set[int] = set()  # events whose photos changed
        self.grown: set[int] = set()  # events that gained photos
        self.flows: Counter[tuple[int, int]] = Counter()  # how many photos went from one event to another
        self.refold: dict[int, str | None] = {}  # held events that get a new folder; None for the template's
        self.action: int | None = None  # the correction that this is, for `undo`
        self.returns = Returns()
        self.apart: set[int] = set()  # photos known not to belong to any pinned event
        self.steps: list[Step] = []
        self.reselect = False  # asked for; growth of the timeline causes it too
        self.rescaled = False

    def touch(self, events: Iterable[int | None]) -> None:
        """Call it before changing these events."""
        fresh = {event for event in events if event is not None and event not in self.before}
        if fresh:
            found = self.store.events.get(fresh)
            self.before.update({event.id: event for event in found})
            paths = self.store.folders.paths(event.lies_in or event.folder for event in found)
            self.paths_before.update((k, v) for k, v in paths.items() if k not in self.paths_before)

    def touch_folders(self, folders: Collection[int]) -> None:
        """Call it before changing these folders' paths."""
        events = self.store.events
        self.touch(event.id for event in events.in_folders(folders) + events.lying_in(folders))

    def new_event(self, wanted_id: int | None = None) -> int:
        event = self.store.events.create(wanted_id)
        self.before[event] = None
        return event

    def note(self, photos: Iterable[Photo]) -> None:
        """These photos, or their files, have changed."""
        events = set()
        for photo in photos:
            self.photos.add(photo.id)
            if photo.event is not None:
                events.add(photo.event)
        self.touch(events)
        self.altered |= events

    def note_times(self, photos: Iterable[Photo]) -> None:
        """These photos have come to, or are leaving, their places on the timeline."""
        photos = list(photos)
        self.note(photos)
        for photo in photos:
            if photo.taken is not None:
                self.moments[photo.owner].add(photo.taken)

    def assign(self, photos: Iterable[tuple[int, int | None]], event: int | None) -> None:
        """Put each (photo, its present event) in `event`."""
        moving = {photo: old for photo, old in photos if old != event}
        if not moving:
            return
        touched = {e for e in (*moving.values(), event) if e is not None}
        self.touch(touched)
        self.altered |= touched
        self.photos.update(moving)
        if event is not None:
            self.grown.add(event)
            self.flows.update((old, event) for old in moving.values() if old is not None)
        self.store.photos.update(moving, event=event)

    def suspect(self, folders: set[str]) -> None:
        if folders and self.careful:
            raise Disturbed(folders)


def spans(times: Iterable[int], *, join_within: int) -> list[tuple[int, int]]:
    """The (first, last) of each run of times that lie close together."""
    return merged(((time, time) for time in times), join_within=join_within)


def merged(ranges: Iterable[tuple[int, int]], *, join_within: int = 0) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for first, last in sorted(ranges):
        if joined and first - joined[-1][1] <= join_within:
            joined[-1] = joined[-1][0], max(last, joined[-1][1])
        else:
            joined.append((first, last))
    return joined
