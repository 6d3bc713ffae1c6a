"""The files whose bytes are known or suspected not to be the ones that were filed."""

from photoevents_store.connection import Table
from photoevents_store.files import FILES, File

IN_DOUBT = ""  # the `damage` of a file that has changed unseen, and may only have been edited


class Damage(Table):
    def files(self) -> list[File]:
        """Those that are damaged or in doubt."""
        return FILES.select(self.db, "INDEXED BY files_damaged WHERE damage IS NOT NULL AND state = 0 ORDER BY id")
