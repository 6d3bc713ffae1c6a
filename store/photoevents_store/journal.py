"""The file operations that are planned and not yet known to be durable."""

from collections.abc import Iterable

from photoevents_store.connection import Table, as_blob

# phase, source, target, file, witness
type StepRow = tuple[int, str, str | None, int | None, str | None]


class Journal(Table):
    def add(self, steps: Iterable[StepRow]) -> None:
        rows = (
            (int(phase), as_blob(source), target and as_blob(target), file, witness and as_blob(witness))
            for phase, source, target, file, witness in steps
        )
        self.db.run_many("INSERT INTO steps (phase, source, target, file, witness) SELECT * FROM {}", rows, 5)

    def first_phase(self) -> list[StepRow]:
        sql = """SELECT phase, source, target, file, witness FROM steps
            WHERE phase = (SELECT min(phase) FROM steps) ORDER BY id"""
        return self.db.rows(sql)

    def all(self) -> list[StepRow]:
        return self.db.rows("SELECT phase, source, target, file, witness FROM steps ORDER BY phase, target")

    def is_empty(self) -> bool:
        return not self.db.value("SELECT 1 FROM steps LIMIT 1")

    def has_phase_after(self, phase: int) -> bool:
        return bool(self.db.value("SELECT 1 FROM steps WHERE phase > ? LIMIT 1", phase))

    def retarget(self, file: int, target: str) -> None:
        self.db.run("UPDATE steps SET target = ? WHERE file = ?", as_blob(target), file)

    def finish(self, phase: int) -> None:
        self.db.run("DELETE FROM steps WHERE phase = ?", phase)
