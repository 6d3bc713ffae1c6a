"""One connection to the database, its transactions, and its errors.

Paths are stored as bytes, because names need not be UTF-8. Columns declared `PATH` come back as `str`.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

FORMAT = 1
_VALUES_PER_QUERY = 900

sqlite3.register_converter("PATH", os.fsdecode)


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
        with self.explained():
            self.sqlite = sqlite3.connect(
                path,
                isolation_level=None,
                detect_types=sqlite3.PARSE_DECLTYPES,
                check_same_thread=False,
                cached_statements=256,
                timeout=30,
            )

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn faults of the disk or the file into a `StoreError`; a bug in a query stays as it is."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise CorruptDatabase(self.path, f"is damaged ({error})") from error
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                raise StoreError(self.path, f"can't be used ({error})") from error
            raise

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing. Inside another transaction, only the outer one commits."""
        nested = self.sqlite.in_transaction
        with self.explained():
            self.run("SAVEPOINT inner" if nested else "BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                if nested:
                    self.run("RELEASE inner")
                else:
                    self.commit()
            except BaseException:
                # After a full disk or an I/O error, SQLite may have rolled back already.
                if self.sqlite.in_transaction:
                    for statement in ("ROLLBACK TO inner", "RELEASE inner") if nested else ("ROLLBACK",):
                        self.run(statement)
                raise

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction that is always rolled back."""
        with self.explained():
            self.run("BEGIN IMMEDIATE")
            try:
                yield
            finally:
                self.sqlite.rollback()

    def commit(self) -> None:
        self.sqlite.commit()

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.sqlite.execute(sql, values)

    def run_each(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.sqlite.executemany(sql, rows)

    def rows(self, sql: str, *values: Any) -> list[Any]:
        return self.run(sql, *values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def among(self, sql: str, items: Iterable[Any], *values: Any) -> list[Any]:
        """Run `sql` with `{}` standing for a list of `items`. Its other `values` come before that list."""
        listed, rows = list(items), []
        for start in range(0, len(listed), _VALUES_PER_QUERY):
            some = listed[start : start + _VALUES_PER_QUERY]
            rows += self.rows(sql.format(",".join("?" * len(some))), *values, *some)
        return rows

    def next_id(self, table: str) -> int:
        """The first id that the AUTOINCREMENT table has never used."""
        return int(self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0) + 1

    def update(self, table: str, ids: Iterable[int], columns: dict[str, Any]) -> None:
        """Give the same values to some rows. The names of the table and the columns come from the code."""
        assignments = ", ".join(f'"{column}" = ?' for column in columns)
        self.among(f"UPDATE {table} SET {assignments} WHERE id IN ({{}})", ids, *columns.values())


class Table:
    """The queries about one subject."""

    def __init__(self, db: Connection) -> None:
        self.db = db


def insert_sql(table: str, columns: Sequence[str], *, verb: str = "INSERT") -> str:
    return f"{verb} INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
