"""What one transaction has changed, so that its later stages redo only that."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import NamedTuple

from photoevents_store import Store
from photoevents_store.events import Event
from photoevents_store.photos import Photo
from photoevents_store.writes import Writes


class Changes(NamedTuple):
    """The stages' read-only view. It keeps up as the catalog is changed further."""

    times: Mapping[int, Set[int]]  # by owner: where photos have come to the timeline, or left it
    times_to_regroup: Set[int]  # where photos may belong to other events now
    redated: Mapping[int, int | None]  # photos whose files now give another time, each with its event until then
    photos: Set[int]  # those whose files may have to move
    new_photos: Set[int]
    events_before: Mapping[int, Event | None]  # each touched event as it was; None for a new one
    paths_before: Mapping[int | None, str]  # of those events' folders
    altered: Set[int]  # events whose photos changed
    grown: Set[int]  # events that gained photos
    flows: Mapping[tuple[int, int], int]  # how many photos went from one event to another
    requested_folders: Mapping[int, str | None]  # held events that get a new folder; None for the template's
    requested_names: Set[int]  # photos whose files get the names that today's template gives
    in_snapshots: Set[int]  # photos that were found in a Snapshots folder, and so join no pinned event
    suspect_folders: Set[str]  # folders that aren't as their rows say

    def all_times(self) -> list[int]:
        return [time for times in self.times.values() for time in times]


class Tracker:
    """The writable side of `Changes`, which the catalog's changers share."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.times: defaultdict[int, set[int]] = defaultdict(set)
        self.times_to_regroup: set[int] = set()
        self.redated: dict[int, int | None] = {}
        self.photos: set[int] = set()
        self.new_photos: set[int] = set()
        self.events_before: dict[int, Event | None] = {}
        self.paths_before: dict[int | None, str] = {}
        self.altered: set[int] = set()
        self.grown: set[int] = set()
        self.flows: Counter[tuple[int, int]] = Counter()
        self.requested_folders: dict[int, str | None] = {}
        self.requested_names: set[int] = set()
        self.in_snapshots: set[int] = set()
        self.suspect_folders: set[str] = set()

    def touch(self, events: Iterable[int | None]) -> None:
        """Remember these events as they are, unless that has been done."""
        if fresh := {event for event in events if event is not None and event not in self.events_before}:
            untouched = self.store.events.get(fresh)
            self.events_before.update({event.id: event for event in untouched})
            for folder, path in self.store.folders.paths(event.shown_folder for event in untouched).items():
                self.paths_before.setdefault(folder, path)

    def note(self, photos: Iterable[Photo]) -> None:
        """These photos, or their files, change."""
        events = {photo.id: photo.event for photo in photos}
        self.photos.update(events)
        self.touch(events.values())
        self.altered.update(filter(None, events.values()))

    def note_times(self, photos: list[Photo]) -> None:
        """These photos come to, or leave, their places on the timeline."""
        self.note(photos)
        for photo in photos:
            if photo.taken is not None:
                self.times[photo.owner].add(photo.taken)


class RowChanger:
    """The catalog's methods for one kind of row."""

    def __init__(self, tracker: Tracker) -> None:
        self._track, self._store, self._write = tracker, tracker.store, Writes(tracker.store.db)
