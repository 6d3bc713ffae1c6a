"""The decisions that are still to be copied into the library's plain record."""

from photoevents_store.connection import Table


class Decisions(Table):
    def unrecorded(self, subject: str) -> list[int]:
        """The ids of the `photo`s, `file`s or `event`s."""
        return self.db.column("SELECT id FROM unrecorded WHERE subject = ?", subject)

    def any_unrecorded(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM unrecorded LIMIT 1"))

    def earlier_digests(self, file: int) -> list[bytes]:
        return self.db.column("SELECT digest FROM earlier_digests WHERE file = ?", file)

    def note_file(self, file: int) -> None:
        """For a new file that has a past, which no trigger sees."""
        self.db.run("INSERT OR IGNORE INTO unrecorded VALUES ('file', ?)", file)

    def mark_recorded(self) -> None:
        self.db.run("DELETE FROM unrecorded")
