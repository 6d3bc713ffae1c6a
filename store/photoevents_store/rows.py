"""The link between a record type and its table, worked out from the type's fields and their annotations.

So a new column needs only a migration and a field. Enums and flags come back typed, and paths as `str`.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from operator import attrgetter
from os import fsencode
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args

from photoevents_store.connection import Connection

PathName = Annotated[str, "stored as bytes, because a name need not be UTF-8"]
Row = TypeVar("Row", bound=NamedTuple)
_NUMBERS = tuple[int, ...]  # stored as JSON

sqlite3.register_converter("bool", b"0".__ne__)
sqlite3.register_converter("tuple", lru_cache(16)(lambda text: tuple(json.loads(text))))


class Rows(Generic[Row]):
    """Reads and writes the rows of one table as one record type."""

    def __init__(self, table: str, record: type[Row]) -> None:
        self.table, self._record = table, record
        self.columns = ", ".join(_selected(table, *field) for field in record.__annotations__.items())
        self._encoders = {name: _encoder(annotation) for name, annotation in record.__annotations__.items()}

    def make(self, rows: Iterable[Sequence[Any]]) -> list[Row]:
        return list(map(self._record._make, rows))

    def select(self, db: Connection, clauses: str, *values: Any) -> list[Row]:
        return self.make(db.run(f"SELECT {self.columns} FROM {self.table} {clauses}", *values))

    def among(self, db: Connection, condition: str, items: Iterable[Any], *values: Any) -> list[Row]:
        """As `Connection.among`."""
        return self.make(db.among(f"SELECT {self.columns} FROM {self.table} WHERE {condition}", items, *values))

    def insert(self, db: Connection, rows: Iterable[Row], *, verb: str = "INSERT") -> None:
        names = self._record._fields
        sql = f"{verb} INTO {self.table} ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})"
        db.run_each(sql, self._encoded(rows, names))

    def save(self, db: Connection, rows: Iterable[Row], names: Sequence[str]) -> None:
        """Write these fields of each row back."""
        assignments = ", ".join(f"{name} = ?" for name in names)
        db.run_each(f"UPDATE {self.table} SET {assignments} WHERE id = ?", self._encoded(rows, [*names, "id"]))

    def update(self, db: Connection, ids: Iterable[int], fields: dict[str, Any]) -> None:
        """Give the same values to some rows."""
        assignments = ", ".join(f"{name} = ?" for name in fields)
        values = [encode(value) if (encode := self._encoders[name]) else value for name, value in fields.items()]
        db.among(f"UPDATE {self.table} SET {assignments} WHERE id IN ({{}})", ids, *values)

    def _encoded(self, rows: Iterable[Row], names: Sequence[str]) -> Iterable[Sequence[Any]]:
        """Column by column, which takes no Python call for most values."""
        rows, columns = list(rows), []
        for name in names:
            column, encode = map(attrgetter(name), rows), self._encoders[name]
            columns.append(map(encode, column) if encode else column)
        return zip(*columns, strict=True)


def _selected(table: str, name: str, annotation: Any) -> str:
    if isinstance(annotation, type) and issubclass(annotation, IntEnum):
        sqlite3.register_converter(annotation.__name__, {b"%d" % member: member for member in annotation}.__getitem__)
    elif annotation not in (bool, _NUMBERS):
        return f"{table}.{name}"
    return f'{table}.{name} AS "{name} [{annotation.__name__}]"'


def _encoder(annotation: Any) -> Callable[[Any], Any] | None:
    if annotation is PathName:
        return fsencode
    if annotation == _NUMBERS:
        return lru_cache(16)(json.dumps)
    if PathName in get_args(annotation):
        return lambda path: path and fsencode(path)
    return int if isinstance(annotation, type) and issubclass(annotation, IntEnum | bool) else None
