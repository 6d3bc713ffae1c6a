"""Changing events, and the folders that they refer to."""

from collections.abc import Collection, Iterable
from typing import Any

from photoevents.service.catalog.changes import RowChanger
from photoevents_store.events import Event, Hold, NamedBy


class EventRows(RowChanger):
    def create(self, wanted_id: int | None = None) -> int:
        """An empty event. It is deleted again unless it gets photos."""
        event = self._write.create_event(wanted_id)
        self._track.events_before[event] = None
        return event

    def reserve_ids(self, through: int) -> None:
        """No new event will get an id up to this one."""
        if through >= self._store.db.next_id("events"):
            self._write.delete_events([self._write.create_event(through)])

    def delete(self, ids: Collection[int]) -> None:
        self._track.touch(ids)
        self._write.delete_events(ids)

    def review(self, ids: Iterable[int | None]) -> None:
        """Have their summaries and their folders worked out again."""
        self._track.touch(ids)

    def name(self, event: int, name: str | None, by: NamedBy = NamedBy.PERSON) -> None:
        self._update([event], name=name, named_by=by)

    def hold(self, ids: Collection[int], hold: Hold) -> None:
        self._update(ids, hold=hold)

    def settle(self, ids: Collection[int]) -> None:
        """Pin their free photos, and hold their folders."""
        self._track.touch(ids)
        self._write.settle_events(ids)

    def restart_settling(self, event: int) -> None:
        self._update([event], settle_at=None)

    def set_folder(self, event: int, folder: int | None) -> None:
        self._update([event], folder=folder)

    def set_small(self, event: int, is_small: bool) -> None:
        self._update([event], is_small=is_small)

    def take_folder(self, event: int, folder: int | None, hold: Hold, *, is_small: bool = False) -> None:
        """The event has a folder that exists already, whatever the template says."""
        self._update([event], folder=folder, hold=hold, is_small=is_small, wanted=None)

    def request_folder(self, event: int, path: str | None = None) -> None:
        """Give even a held event this folder, or else the template's."""
        self._track.touch([event])
        self._track.requested_folders[event] = path

    def save_derived(self, events: list[Event]) -> None:
        """Write back what follows from their photos and from the templates."""
        self._track.touch(event.id for event in events)
        derived = "start", "finish", "count", "place", "lies_in", "settle_at", "is_small", "wanted", "reason", "parts"
        self._write.events.save(events, *derived)

    def _update(self, ids: Collection[int], **fields: Any) -> None:
        self._track.touch(ids)
        self._write.events.update(ids, **fields)


class FolderRows(RowChanger):
    def rename(self, paths: dict[int, str]) -> None:
        """Give folders new paths, all at once: two may swap. All that refers to them follows."""
        events = self._store.events
        self._track.touch(event.id for event in events.in_folders(paths) + events.lying_in(paths))
        for folder in paths:
            self._write.rename_folder(folder, f"/{folder}")  # a path that no folder has
        for folder, path in paths.items():
            self._write.rename_folder(folder, path)

    def rename_tree(self, source: str, target: str) -> None:
        below = {folder.id: target + folder.path[len(source) :] for folder in self._store.folders.below(source)}
        self.rename(below | {self._store.folders.id_of(source): target})

    def drop_unused(self, ids: Collection[int]) -> None:
        """These folders don't exist. Forget those in which nothing belongs."""
        self._write.drop_folders(ids)

    def suspect(self, paths: Iterable[str]) -> None:
        """These folders have been edited by hand, which a careful transaction takes in before it tries again."""
        self._track.suspect_folders.update(paths)
