"""The rows that the library's record holds too: which of them it still lacks, and taking them back from it.

Rows are copied by their columns' names, so a new column is recorded unless `SUBJECTS` calls it a cache. A row whose
key lies above its table's mark is new, so an import lists nothing. Triggers list the older rows that change.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import batched, compress
from typing import Any, NamedTuple

from photoevents_store.connection import VALUES_PER_QUERY, Connection, Table, as_blob
from photoevents_store.photos import DEFAULT_OWNER

_ENCODERS: dict[str, Callable[[str], object]] = {"BLOB": bytes.fromhex, "PATH BLOB": as_blob}  # by a column's type


class Subject(NamedTuple):
    """How one table is recorded."""

    key: str = "id"  # the rows that share its value are recorded together
    caches: Mapping[str, str] = frozendict()  # the unrecorded columns, with the SQL for their value in a loaded row
    changes: Sequence[str] = ("INSERT", "UPDATE", "DELETE")  # what can happen to rows below the mark
    only: str = "1"  # which rows


_GAP = {"level": "NULL", "cut": "NULL", "strength": "NULL", "reason": "0"}
_HISTORY = {"action": "NULL", "replaced_in": "NULL"}
_DECIDED = "key IN ('learned', 'layout', 'wrong_clocks', 'companion_keys')"
SUBJECTS = {  # each after those that it refers to
    "meta": Subject("key", changes=["INSERT"], only=_DECIDED),
    "owners": Subject(),
    "origins": Subject(),
    "folders": Subject(caches={"stamp": "NULL"}),
    "second_disks": Subject("folder"),
    "events": Subject(),
    "photos": Subject(caches=_GAP, changes=["UPDATE", "DELETE"]),
    "files": Subject(caches=_HISTORY, changes=["UPDATE", "DELETE"]),
    "earlier_digests": Subject("file"),
    "lost_pins": Subject(),
    "albums": Subject(),
    "album_photos": Subject("photo", caches={"action": "NULL"}),
}
_LOCAL = ("steps", "looks", "checks")  # what is only true of the rows as this database had them
_DANGLING = (
    "DELETE FROM events WHERE folder NOT IN (SELECT id FROM folders) OR lies_in NOT IN (SELECT id FROM folders)",
    "DELETE FROM files WHERE folder NOT IN (SELECT id FROM folders) AND state = 0",
    """DELETE FROM photos WHERE (event IS NOT NULL AND event NOT IN (SELECT id FROM events))
        OR (kept_in IS NOT NULL AND kept_in NOT IN (SELECT id FROM folders))
        OR (owner != 1 AND owner NOT IN (SELECT id FROM owners))
        OR (present AND NOT EXISTS (SELECT 1 FROM files WHERE photo = photos.id AND state = 0))""",
    "DELETE FROM files WHERE state = 0 AND photo NOT IN (SELECT id FROM photos WHERE present) AND photo IS NOT NULL",
    "UPDATE files SET photo = NULL WHERE photo NOT IN (SELECT id FROM photos)",
    "DELETE FROM earlier_digests WHERE file NOT IN (SELECT id FROM files)",
    "DELETE FROM album_photos WHERE photo NOT IN (SELECT id FROM photos) OR album NOT IN (SELECT id FROM albums)",
)


class Batch(NamedTuple):
    """Rows of one table, column by column, in values that JSON has."""

    table: str
    size: int
    lists: dict[str, Sequence[Any]]
    alike: dict[str, Any]  # the columns that have one value in all these rows, unless that is their default
    gone: Sequence[Any] = ()  # the keys that no longer have a row

    def column(self, name: str) -> Sequence[Any]:
        return self.lists.get(name) or [self.alike.get(name)] * self.size


class Write(NamedTuple):
    """One addition to the record."""

    token: str  # stands for all that the record held after it
    end: int  # the record's size after it


class _Column(NamedTuple):
    kind: str
    usual: tuple[Any, ...]  # the value that it has when a row is inserted without it, if that is nothing or zero


class RecordedRows(Table):
    def __init__(self, db: Connection) -> None:
        super().__init__(db)
        self._known_columns: dict[str, dict[str, _Column]] = {}

    def _columns(self, table: str) -> dict[str, _Column]:
        if table not in self._known_columns:
            self._known_columns[table] = {
                name: _Column(kind, (0,) if default == "0" else () if default or is_required else (None,))
                for _, name, kind, is_required, default, _ in self.db.rows(f"PRAGMA table_info({table})")
                if name not in SUBJECTS[table].caches
            }
        return self._known_columns[table]

    def track(self) -> None:
        """List the changes that this connection makes from now on. Call it outside a transaction."""
        for table, subject in SUBJECTS.items():
            for change in subject.changes:
                key = f"{'new' if change == 'INSERT' else 'old'}.{subject.key}"
                when = f"{key} <= (SELECT mark FROM recorded WHERE subject = '{table}')"
                moment = change
                if change == "UPDATE":
                    old, new = (", ".join(f"{row}.{name}" for name in self._columns(table)) for row in ("old", "new"))
                    moment, when = f"UPDATE OF {', '.join(self._columns(table))}", f"{when} AND ({old}) IS NOT ({new})"
                self.db.run(f"""CREATE TEMP TRIGGER IF NOT EXISTS record_{table}_{change} AFTER {moment} ON {table}
                    WHEN {when} AND {subject.only.replace(subject.key, key)}
                    BEGIN INSERT OR IGNORE INTO unrecorded VALUES ('{table}', {key}); END""")

    def is_begun(self) -> bool:
        """False if every row is unrecorded, so that the record must be written anew."""
        return bool(self.db.value("SELECT 1 FROM recorded LIMIT 1"))

    def begin_again(self) -> None:
        self.db.run("DELETE FROM recorded")

    def any_unrecorded(self) -> bool:
        sql = " UNION ALL ".join(["SELECT 1 FROM unrecorded", *map(_new_keys, SUBJECTS)])
        return bool(self.db.value(f"{sql} LIMIT 1"))

    def unrecorded(self) -> Iterator[Batch]:
        for table in SUBJECTS:
            changed = self.db.column("SELECT id FROM unrecorded WHERE subject = ?", table)
            yield from self._batches(table, changed + self.db.column(_new_keys(table)))

    def all(self) -> Iterator[Batch]:
        for table, (key, _, _, only) in SUBJECTS.items():
            yield from self._batches(
                table, self.db.column(f"SELECT DISTINCT {key} FROM {table} WHERE {only} ORDER BY 1")
            )

    def _batches(self, table: str, keys: list[Any]) -> Iterator[Batch]:
        columns, key = self._columns(table), SUBJECTS[table].key
        for some in batched(keys, VALUES_PER_QUERY, strict=False):
            alike, lists = self._read(table, some)
            found = lists.get(key) or ([alike[key]] if alike else [])
            yield Batch(
                table,
                size=max(map(len, lists.values()), default=len(found)),
                lists={name: _recorded(columns[name].kind, values) for name, values in lists.items()},
                alike={
                    name: _recorded(columns[name].kind, [value])[0]
                    for name, value in alike.items()
                    if value not in columns[name].usual
                },
                gone=sorted(set(some).difference(found)),
            )

    def _read(self, table: str, keys: Sequence[Any]) -> tuple[dict[str, Any], dict[str, Sequence[Any]]]:
        """Of these keys' rows, the value of each column that has only one, and the values of each other column.

        Most columns have only one. SQLite finds that out several times as fast as it would hand them all over.
        """
        names, key = list(self._columns(table)), SUBJECTS[table].key
        rows = f"FROM {table} WHERE {key} IN ({{}})"
        found = self.db.among(f"SELECT {', '.join(names)} {rows} LIMIT 1", keys)
        if not found:
            return {}, {}
        first = dict(zip(names, found[0], strict=True))
        tests = ", ".join(f"count(*) FILTER (WHERE {name} IS NOT ?)" for name in names)
        stored = (_as_stored(self._columns(table)[name].kind, value) for name, value in first.items())
        (differing,) = self.db.among(f"SELECT {tests} {rows}", keys, *stored)
        varying = list(compress(names, differing))
        values = self.db.among(f"SELECT {', '.join(varying)} {rows}", keys) if varying else []
        alike = {name: value for name, value in first.items() if name not in varying}
        return alike, dict(zip(varying, zip(*values, strict=True), strict=True))

    def mark_recorded(self, write: Write) -> None:
        """The record holds every row as it is now."""
        self.db.run("DELETE FROM unrecorded")
        marks = (f"('{t}', (SELECT ifnull(max({s.key}), 0) FROM {t} WHERE {s.only}))" for t, s in SUBJECTS.items())
        self.db.run(f"INSERT OR REPLACE INTO recorded VALUES {', '.join(marks)}")
        self.db.run("INSERT INTO record_writes (token, end) VALUES (?, ?)", *write)

    def last_write(self) -> Write | None:
        """Where the record stood when this database last agreed with it."""
        rows = self.db.rows("SELECT token, end FROM record_writes ORDER BY id DESC LIMIT 1")
        return Write._make(rows[0]) if rows else None

    def has_seen(self, token: str) -> bool:
        """Whether this database has agreed with the record in that state."""
        return bool(self.db.value("SELECT 1 FROM record_writes WHERE token = ?", token))

    def clear(self) -> None:
        """Make way for a whole record."""
        self.db.run("DELETE FROM record_writes")
        self.db.run("DELETE FROM sources")  # the record may number their folders otherwise
        for table, subject in SUBJECTS.items():
            self.db.run(f"DELETE FROM {table} WHERE {subject.only}")

    def load(self, batch: Batch) -> None:
        """Put these rows in the place of those that have their keys."""
        subject, columns = SUBJECTS[batch.table], self._columns(batch.table)
        given = {name: batch.column(name) for name in (*batch.alike, *batch.lists)}
        self.db.among(
            f"DELETE FROM {batch.table} WHERE {subject.key} IN ({{}})", [*batch.column(subject.key), *batch.gone]
        )
        if not batch.size:
            return
        stored = {name: _stored(columns[name].kind, values) for name, values in given.items() if name in columns}
        names, values = [*stored, *subject.caches], [*"?" * len(stored), *subject.caches.values()]
        sql = f"INSERT OR REPLACE INTO {batch.table} ({', '.join(names)}) VALUES ({', '.join(values)})"
        self.db.run_each(sql, zip(*stored.values(), strict=True))

    def drop_dangling(self) -> None:
        """After lines of the record were lost. The files of what goes are indexed again where they lie."""
        for sql in _DANGLING:
            self.db.run(sql)

    def finish_loading(self) -> None:
        """Forget what this database knew of the rows that have been replaced."""
        self.db.run("INSERT OR IGNORE INTO owners VALUES (1, ?)", DEFAULT_OWNER)
        self.db.run("UPDATE meta SET value = (SELECT count(*) FROM photos WHERE present) WHERE key = 'photos'")
        self.db.run("UPDATE meta SET value = (SELECT count(*) FROM events) WHERE key = 'events'")
        self.db.run("""DELETE FROM sources WHERE file IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM files WHERE id = sources.file AND digest = sources.digest)""")
        self.db.run("DELETE FROM meta WHERE key = 'lost_pins_seen'")
        for table in _LOCAL:
            self.db.run(f"DELETE FROM {table}")

    def decided_photos(self) -> Iterator[tuple[bytes, int, str, int]]:
        """The (digest, id, owner, shift) of the present photos, but for those that a format 1 record is behind on."""
        sql = """SELECT digest, photos.id, name, shift_seconds FROM photos JOIN owners ON owners.id = owner
            WHERE present AND photos.id NOT IN (SELECT id FROM unrecorded WHERE subject = 'photo')"""
        return self.db.run(sql)

    def any_unknown(self, digests: Collection[bytes]) -> bool:
        """Whether no file has or had one of these digests."""
        tables = ("files", "earlier_digests")
        known = (self.db.among(f"SELECT digest FROM {table} WHERE digest IN ({{}})", digests) for table in tables)
        return len(set().union(*known)) < len(digests)

    def earlier_digests(self, file: int) -> list[bytes]:
        return self.db.column("SELECT digest FROM earlier_digests WHERE file = ?", file)


def _new_keys(table: str) -> str:
    key, _, _, only = SUBJECTS[table]
    mark = f"ifnull((SELECT mark FROM recorded WHERE subject = '{table}'), 0)"
    return f"SELECT DISTINCT {key} FROM {table} WHERE {key} > {mark} AND {only}"


def _as_stored(kind: str, value: Any) -> Any:
    return as_blob(value) if kind == "PATH BLOB" and value is not None else value


def _recorded(kind: str, values: Sequence[Any]) -> Sequence[Any]:
    return [None if value is None else value.hex() for value in values] if kind == "BLOB" else values


def _stored(kind: str, values: Sequence[Any]) -> Sequence[Any]:
    encode = _ENCODERS.get(kind)
    return [None if value is None else encode(value) for value in values] if encode else values
