"""Changing files. After a change to what a file is or says, redescribe its photo."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from photoevents.media.companions import companion_key
from photoevents.media.facts import Facts
from photoevents.service.catalog.changes import RowChanger
from photoevents_store.files import NEVER_PLACED, File, State
from photoevents_store.photos import Kept


class FileRows(RowChanger):
    def add(self, files: Iterable[File]) -> None:
        self._write.files.add(files)

    def place(self, places: Iterable[tuple[int, int, str]]) -> None:
        """Record the (file, folder, name) that a plan gives each."""
        self._write.place_files(places)

    def note_moved(self, files: Sequence[File]) -> None:
        """The user has moved these files to the folders and names that they now have."""
        self._track.note(self._store.photos.get({file.photo for file in files}))
        self._write.files.save(files, "folder", "name")

    def rename(self, file: int, name: str) -> None:
        self._write.files.update([file], name=name)

    def set_given_names(self, names: Iterable[tuple[int, str | None]]) -> None:
        """Remember the (file, name) that a plan gives each, so as to tell it from a name that the user gives."""
        self._write.files.save([File(b"", id=file, given_name=name) for file, name in names], "given_name")

    def save_versions(self, files: Sequence[File]) -> None:
        """Write back which photo each is a version of, what sort of version, and where it lies."""
        self._write.files.save(files, "photo", "is_copy", "state", "replaced_in", "kept", "folder", "name")

    def set_original_name(self, file: int, name: str) -> None:
        self._write.files.update([file], original_name=name, companion_key=companion_key(name))

    def keep(self, ids: Iterable[int], why: Kept) -> None:
        """Let files lie apart from their photos, or with `Kept.NO` follow them again."""
        self._write.files.update(ids, kept=why)

    def set_state(self, ids: Iterable[int], state: State) -> None:
        self._write.files.update(ids, state=state)

    def mark_never_placed(self, ids: Iterable[int]) -> None:
        self._write.files.update(ids, size=NEVER_PLACED)

    def set_stat(self, file: int, size: int, mtime_ns: int) -> None:
        """Its bytes are the same."""
        self._write.files.update([file], size=size, mtime_ns=mtime_ns)

    def set_picture_digests(self, files: Sequence[File]) -> None:
        """Files from format 1 have none until their bytes are read again."""
        self._write.files.save(files, "picture_digest")

    def note_repaired(self, files: Sequence[File]) -> None:
        """A new copy, with the size and time that each is given, takes the damaged one's place."""
        self._write.files.save([replace(file, damage=None) for file in files], "size", "mtime_ns", "damage")

    def set_time(self, file: int, seconds: int | None, clock: int, time_source: str) -> None:
        """Give it a time that its bytes don't hold, as from a duplicate's folder."""
        fields = {"seconds": seconds, "clock": clock, "time_source": time_source}
        self._write.files.update([file], offset_seconds=None, written=False, **fields)

    def note_edit(self, before: File, after: File) -> None:
        """It has other bytes now, and may say other things."""
        self.add_earlier_digests(before.id, [before.digest])
        self._write.files.save([after], *(name for name in File.__struct_fields__ if name != "id"))

    def set_facts(self, files: Sequence[File]) -> None:
        """Their bytes are the same, and have been read again."""
        self._write.files.save(files, *Facts.__struct_fields__)

    def add_earlier_digests(self, file: int, digests: Iterable[bytes]) -> None:
        self._write.add_earlier_digests(file, digests)
