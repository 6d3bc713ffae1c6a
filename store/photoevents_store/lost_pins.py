"""What the user had decided about photos that were lost by accident, kept until those are filed again."""

from collections.abc import Iterable

from msgspec import Struct

from photoevents_store.connection import Table
from photoevents_store.events import NamedBy
from photoevents_store.photos import Pin
from photoevents_store.rows import PathName, Rows

_SEEN = "lost_pins_seen"  # the first file that hasn't been compared with them


class LostPin(Struct, frozen=True, gc=False):
    digest: bytes  # that one of the photo's files has or had
    event: int
    pin: Pin
    name: str | None  # this and the rest are the event's
    named_by: NamedBy
    folder: PathName | None  # if the user chose it


_PINS = Rows("lost_pins", LostPin)
_BACK = "FROM files CROSS JOIN lost_pins ON lost_pins.digest = files.digest WHERE files.id >= ? AND state = 0"


class LostPins(Table):
    def add(self, pins: Iterable[LostPin]) -> None:
        _PINS.insert(self.db, pins)
        self._mark_seen()

    def may_be_back(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM lost_pins LIMIT 1")) and self._seen() < self.db.next_id("files")

    def take_those_back(self) -> dict[int, LostPin]:
        """By photo, those that an import has brought. For one that was put back by hand, its folder decides."""
        rows = self.db.rows(
            f"SELECT photo, {_PINS.columns} {_BACK} AND origin >= 0 ORDER BY lost_pins.id", self._seen()
        )
        self.db.run(f"DELETE FROM lost_pins WHERE id IN (SELECT lost_pins.id {_BACK})", self._seen())
        self._mark_seen()
        return {photo: LostPin(*row) for photo, *row in rows}

    def _seen(self) -> int:
        return int(self.db.value("SELECT value FROM meta WHERE key = ?", _SEEN) or 0)

    def _mark_seen(self) -> None:
        self.db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", _SEEN, self.db.next_id("files"))
