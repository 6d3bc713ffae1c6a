"""The link between a record type and its table, worked out from the type's fields and their annotations.

So a new column needs only a migration and a field. Enums and flags come back typed, and paths as `str`.
"""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import starmap
from operator import attrgetter
from typing import Annotated, Any, get_args

from msgspec import Struct
from msgspec.structs import astuple

from photoevents_store.connection import Connection, as_blob

PathName = Annotated[str, "stored as bytes, because a name need not be UTF-8"]
_FEW = 8  # so many rows get the same statement whatever they hold, which is then prepared only once
_NUMBERS = tuple[int, ...]  # stored as JSON

sqlite3.register_converter("bool", b"0".__ne__)
sqlite3.register_converter("tuple", lru_cache(16)(lambda text: tuple(json.loads(text))))


class Rows[Row: Struct]:
    """Reads and writes the rows of one table as one record type."""

    def __init__(self, table: str, record: type[Row]) -> None:
        self.table, self._record = table, record
        self.columns = ", ".join(_selected(table, *field) for field in record.__annotations__.items())
        self._encoders = {name: _encoder(annotation) for name, annotation in record.__annotations__.items()}

    def make(self, rows: Iterable[Sequence[Any]]) -> list[Row]:
        return list(starmap(self._record, rows))

    def select(self, db: Connection, clauses: str, *values: Any) -> list[Row]:
        return self.make(db.run(f"SELECT {self.columns} FROM {self.table} {clauses}", *values))

    def among(self, db: Connection, condition: str, items: Iterable[Any], *values: Any) -> list[Row]:
        """As `Connection.among`."""
        return self.make(db.among(f"SELECT {self.columns} FROM {self.table} WHERE {condition}", items, *values))

    def insert(self, db: Connection, rows: Iterable[Row], *, verb: str = "INSERT") -> None:
        """A column that has one value is bound once for many rows, since sqlite3 is slow to bind a None."""
        if not (rows := list(rows)):
            return
        shared: dict[str, Any] = {}
        varying: dict[str, Iterable[Any]] = {}
        for name, values in zip(self._record.__struct_fields__, zip(*map(astuple, rows), strict=True), strict=True):
            if varying and values.count(values[0]) == len(values) > _FEW:
                (shared[name],) = self._encoded(name, values[:1])
            else:
                varying[name] = self._encoded(name, values)
        sql = f"{verb} INTO {self.table} ({', '.join([*shared, *varying])}) SELECT {'?, ' * len(shared)} * FROM {{}}"
        db.run_many(sql, zip(*varying.values(), strict=True), len(varying), *shared.values())

    def save(self, db: Connection, rows: Iterable[Row], names: Sequence[str]) -> None:
        """Write these fields of each row back."""
        rows = list(rows)
        columns = (self._encoded(name, map(attrgetter(name), rows)) for name in (*names, "id"))
        db.update_each(self.table, names, zip(*columns, strict=True))

    def update(self, db: Connection, ids: Iterable[int], fields: dict[str, Any]) -> None:
        """Give the same values to some rows."""
        assignments = ", ".join(f"{name} = ?" for name in fields)
        values = [encode(value) if (encode := self._encoders[name]) else value for name, value in fields.items()]
        db.among(f"UPDATE {self.table} SET {assignments} WHERE id IN ({{}})", ids, *values)

    def _encoded(self, name: str, values: Iterable[Any]) -> Iterable[Any]:
        return map(encode, values) if (encode := self._encoders[name]) else values


def _selected(table: str, name: str, annotation: Any) -> str:
    if isinstance(annotation, type) and issubclass(annotation, IntEnum):
        sqlite3.register_converter(annotation.__name__, {b"%d" % member: member for member in annotation}.__getitem__)
    elif annotation not in (bool, _NUMBERS):
        return f"{table}.{name}"
    return f'{table}.{name} AS "{name} [{annotation.__name__}]"'


def _encoder(annotation: Any) -> Callable[[Any], Any] | None:
    if annotation is PathName:
        return as_blob
    if annotation is bytes:
        return bytearray  # which binds faster
    if annotation == _NUMBERS:
        return lru_cache(16)(json.dumps)
    if PathName in get_args(annotation):
        return lambda path: path and as_blob(path)
    return int if isinstance(annotation, type) and issubclass(annotation, IntEnum | bool) else None
