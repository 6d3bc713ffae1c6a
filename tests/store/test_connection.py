"""Lists of any length in a query, and new databases."""

import sqlite3
from contextlib import closing

import pytest

from photoevents_store import Store
from photoevents_store.connection import VALUES_PER_QUERY, Connection
from photoevents_store.migrations.format_1 import FORMAT_1


@pytest.mark.parametrize("count", [0, 1, 5, 7, 100, VALUES_PER_QUERY, VALUES_PER_QUERY + 1, 2500])
def test_each_item_is_found_once(count):
    db = Connection(":memory:")
    db.run("CREATE TABLE numbers (n INTEGER PRIMARY KEY)")
    db.run_many("INSERT INTO numbers SELECT * FROM {}", ([n] for n in range(3000)), 1)
    assert db.among("SELECT n FROM numbers WHERE n IN ({})", range(count)) == [(n,) for n in range(count)]


def schema(path):
    with closing(Store(str(path))) as store:
        return store.db.rows("SELECT name, sql FROM sqlite_master WHERE tbl_name != '_sqlite_migrations' ORDER BY 1")


def test_a_new_database_has_the_schema_of_an_upgraded_one(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db", isolation_level=None)) as old:
        for statement in FORMAT_1:
            old.execute(statement)
    assert schema(tmp_path / "new.db") == schema(tmp_path / "old.db")
