"""One connection to the database, its transactions, and its errors.

Paths are stored as bytes, because names need not be UTF-8. Columns declared `PATH` come back as `str`.
"""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain
from operator import methodcaller
from typing import Any

FORMAT = 2
CONDEMNED = ".condemned"  # ends the name of the empty file by which any reader tells the writer of damage
VALUES_PER_QUERY = 1024  # SQLite takes 32,766, but longer statements are slow to prepare
_CACHED_STATEMENTS = 256
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_PERHAPS_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)  # or a bug in a query

# As `os.fsdecode`, without a Python call for each value.
sqlite3.register_converter("PATH", methodcaller("decode", sys.getfilesystemencoding(), "surrogateescape"))
# As `os.fsencode`, likewise. sqlite3 binds a `bytearray` at once, where it first looks for an adapter for `bytes`.
as_blob = partial(bytearray, encoding=sys.getfilesystemencoding(), errors="surrogateescape")


class StoreError(Exception):
    """The database can't be used now."""

    def __init__(self, path: str, cause: str) -> None:
        super().__init__(f"the database {path} {cause}")
        self.path = path
        self.cause = cause


class NewerDatabase(StoreError):
    """A later version wrote this database."""


class CorruptDatabase(StoreError):
    """The file is damaged, and must be rebuilt from the library."""


class Connection:
    """Statements commit by themselves, except inside `transaction`."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.is_damaged = False
        with self.explained():
            self.sqlite = sqlite3.connect(
                path,
                isolation_level=None,
                detect_types=sqlite3.PARSE_DECLTYPES | sqlite3.PARSE_COLNAMES,
                check_same_thread=False,
                cached_statements=_CACHED_STATEMENTS,
                timeout=30,
            )

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn faults of the disk or the file into a `StoreError`; a bug in a query stays as it is."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in _DAMAGE or (code in _PERHAPS_DAMAGE and self._fails_its_check()):
                self.condemn()
                raise CorruptDatabase(self.path, f"is damaged ({error})") from error
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                raise StoreError(self.path, f"can't be used ({error})") from error
            raise

    def _fails_its_check(self) -> bool:
        try:
            return bool(self.sqlite.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)])
        except sqlite3.ProgrammingError:
            return False
        except sqlite3.DatabaseError as error:
            return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF in (*_DAMAGE, sqlite3.SQLITE_ERROR)

    def condemn(self) -> None:
        """The writer may never read the damaged page itself, or have it in its cache."""
        self.is_damaged = True
        with suppress(OSError):
            os.close(os.open(self.path + CONDEMNED, os.O_CREAT, 0o600))

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. Inside another transaction, only the outer one commits."""
        with self.explained():
            if self.sqlite.in_transaction:
                yield from self._savepoint()
                return
            try:
                self.run("BEGIN IMMEDIATE" if write else "BEGIN")
                yield
                self.commit()
            except BaseException:
                self.abandon()
                raise

    def _savepoint(self) -> Iterator[None]:
        self.run("SAVEPOINT inner")
        try:
            yield
        except BaseException:
            if self.sqlite.in_transaction:  # after a full disk or an I/O error, SQLite may have rolled back
                self.run("ROLLBACK TO inner")
                self.run("RELEASE inner")
            raise
        self.run("RELEASE inner")

    def abandon(self) -> None:
        """Roll back, if a transaction is open. One that stayed open would swallow every later commit."""
        self.sqlite.rollback()

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """A transaction that is always rolled back."""
        with self.explained():
            try:
                self.run("BEGIN IMMEDIATE")
                yield
            finally:
                self.abandon()

    def commit(self) -> None:
        self.sqlite.commit()

    def release_memory(self) -> None:
        """Empty both caches. sqlite3 has no call for that of statements, so tiny ones push the others out."""
        for number in range(_CACHED_STATEMENTS):
            self.value(f"SELECT {number}")
        self.run("PRAGMA shrink_memory")

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.sqlite.execute(sql, values)

    def run_each(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.sqlite.executemany(sql, rows)

    def run_many(self, sql: str, rows: Iterable[Iterable[Any]], width: int, *values: Any) -> list[Any]:
        """Run `sql` with `{}` standing for a table of these rows. Its other `values` come before that table.

        `run_each` takes twice as long: SQLite spends more on starting a statement than on a row.
        """
        cells, found = list(chain.from_iterable(rows)), []
        step = (VALUES_PER_QUERY - len(values)) // width * width
        for start in range(0, len(cells), step):
            some = cells[start : start + step]
            found += self.rows(sql.format(_table(len(some) // width, width)), *values, *some)
        return found

    def update_each(self, table: str, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
        """Each row has the values for those columns, and then the id, which no other row has."""
        assignments = ", ".join(f"{column} = given.column{number}" for number, column in enumerate(columns, 1))
        width = len(columns) + 1
        self.run_many(f"UPDATE {table} SET {assignments} FROM {{}} given WHERE id = given.column{width}", rows, width)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        return self.run(sql, *values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def insert(self, sql: str, *values: Any) -> int:
        """Returns the new row's id. SQLite has `RETURNING` only from 3.35 on."""
        self.run(sql, *values)
        return int(self.value("SELECT last_insert_rowid()"))

    def among(self, sql: str, items: Iterable[Any], *values: Any) -> list[Any]:
        """Run `sql` with `{}` standing for the `items` of an `IN`. Its other `values` come before that list."""
        listed, rows = list(items), []
        for start in range(0, len(listed), VALUES_PER_QUERY):
            some = _padded(listed[start : start + VALUES_PER_QUERY])
            rows += self.rows(sql.format(",".join("?" * len(some))), *values, *some)
        return rows

    def next_id(self, table: str) -> int:
        """The first id that the AUTOINCREMENT table has never used."""
        return int(self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1


@lru_cache(maxsize=64)
def _table(height: int, width: int) -> str:
    row = f"({','.join('?' * width)})"
    return f"(VALUES {','.join([row] * height)})"


def _padded(items: list[Any]) -> list[Any]:
    """With the last one repeated. Lists then have few lengths, so a statement is seldom prepared anew."""
    step = 1 << max(len(items).bit_length() - 2, 0)
    return items + items[-1:] * (-len(items) % step)


class Table:
    """The queries about one subject."""

    def __init__(self, db: Connection) -> None:
        self.db = db
