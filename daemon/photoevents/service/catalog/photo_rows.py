"""Changing photos: their times, their owners, their events, and where they lie."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from photoevents.service.catalog.changes import RowChanger
from photoevents.service.catalog.descriptions import DESCRIBED_FIELDS, described, needs_no_event
from photoevents_store.files import State
from photoevents_store.photos import Kept, Photo, Pin
from photoevents_store.timeline import Point

type Members = Sequence[Photo | Point]


class PhotoRows(RowChanger):
    def add(self, photos: list[Photo]) -> None:
        self._write.photos.add(photos)
        self._track.new_photos.update(photo.id for photo in photos)
        self._track.note_times(photos)

    def redescribe(self, ids: Iterable[int | None]) -> None:
        """Bring these photos in line with their files and their clock corrections."""
        old = self._store.photos.get(set(ids))
        files = self._store.files.present_by_photo(photo.id for photo in old)
        new = [described(photo, files[photo.id]) for photo in old]
        self.set_times(old, new)
        for before, after in zip(old, new, strict=True):
            if before.taken is not None and after.present and before.seconds != after.seconds:
                self._track.redated.setdefault(before.id, before.event)
        gone = [photo for photo in new if not photo.present]
        eventless = filter(needs_no_event, new)
        leaving = gone + [photo for photo in eventless if photo.pin <= Pin.SETTLED]
        self.assign(leaving, None)
        self.pin(leaving, Pin.NONE)
        self.gather(gone)
        # A deleted photo's sidecars stay in its folder, as the user left them.
        self._write.files.update([file.id for photo in gone for file in files[photo.id]], state=State.LOST)

    def set_times(self, old: list[Photo], new: list[Photo]) -> None:
        self._track.note_times(old + new)
        self._write.photos.save(new, *DESCRIBED_FIELDS)

    def shift(self, photos: Members, shift_seconds: int) -> None:
        """Replace the correction of their clocks."""
        self._update(photos, shift_seconds=shift_seconds)
        self.redescribe(photo.id for photo in photos)

    def vouch_for(self, photos: Members, *, is_right: bool) -> None:
        """Whether the user says that their clock is right, which ends all doubt about it."""
        self._update(photos, clock_is_right=is_right)
        self.redescribe(photo.id for photo in photos)

    def end_old_rules(self, photos: Members) -> None:
        """Their files have been read again, so today's rules give them their times."""
        self._update(photos, old_rules=False)
        self.redescribe(photo.id for photo in photos)

    def set_owner(self, photos: list[Photo], owner: int) -> None:
        self._track.note_times(photos + [replace(photo, owner=owner) for photo in photos])
        self._update(photos, owner=owner)

    def set_gaps(self, gaps: Iterable[Sequence[int]], recut_times: Iterable[int]) -> None:
        """Store the gaps whose values have changed. At `recut_times`, a cut has come or gone."""
        self._write.set_gaps(gaps)
        self._track.times_to_regroup.update(recut_times)

    def regroup(self, photos: Members) -> None:
        """Have detection look at their events again."""
        self._track.times_to_regroup.update(photo.taken for photo in photos if photo.taken is not None)

    def assign(self, photos: Members, event: int | None) -> None:
        """Put them in an event, or in none."""
        if not (moving := [photo for photo in photos if photo.event != event]):
            return
        touched = {event, *(photo.event for photo in moving)}
        self._track.touch(touched)
        self._track.altered.update(filter(None, touched))
        self._track.photos.update(photo.id for photo in moving)
        if event is not None:
            self._track.grown.add(event)
            self._track.flows.update((photo.event, event) for photo in moving if photo.event is not None)
        self._update(moving, event=event)

    def pin(self, photos: Members, pin: Pin) -> None:
        self._update(photos, pin=pin)

    def review(self, photos: Iterable[Photo]) -> None:
        """Have the places of their files worked out again."""
        self._track.note(photos)

    def keep(self, photos: Sequence[Photo], why: Kept, folder: int) -> None:
        """They stay in their events, and lie in another folder."""
        self._track.note(photos)
        self._update(photos, kept=why, kept_in=folder)

    def gather(self, photos: Sequence[Photo]) -> None:
        """Let them go to their events' folders."""
        self._track.note(photos)
        self._update([photo for photo in photos if photo.kept], kept=Kept.NO, kept_in=None)

    def note_in_snapshots(self, ids: Iterable[int]) -> None:
        self._track.in_snapshots.update(ids)

    def request_names(self, photos: Sequence[Photo]) -> None:
        """Have their files named as today's template says."""
        self._track.note(photos)
        self._track.requested_names.update(photo.id for photo in photos)

    def save_filing(self, photos: Sequence[Photo]) -> None:
        """Write back each one's own suffix, and its folder below Undated."""
        self._track.touch(photo.event for photo in photos)
        self._write.photos.save(photos, "suffix", "undated_in")

    def set_suffix(self, photos: Members, suffix: str) -> None:
        self._update(photos, suffix=suffix)

    def _update(self, photos: Members, **fields: Any) -> None:
        self._track.touch(photo.event for photo in photos)
        self._write.photos.update([photo.id for photo in photos], **fields)
