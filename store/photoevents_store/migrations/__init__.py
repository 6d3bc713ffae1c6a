"""The schema, as the steps from one format to the next. A released step never changes.

Times are whole seconds on the wall clock where the photo was taken, unless a column says otherwise.
"""

import sqlite3
from itertools import chain

from sqlite_utils import Database, Migrations

from photoevents_store.migrations.albums import ALBUMS
from photoevents_store.migrations.clocks import CLOCKS
from photoevents_store.migrations.format_1 import FORMAT_1
from photoevents_store.migrations.format_2 import FORMAT_2
from photoevents_store.migrations.record import RECORD
from photoevents_store.migrations.search import SEARCH
from photoevents_store.migrations.sources import SOURCES
from photoevents_store.migrations.versions import VERSIONS

migrations = Migrations("photoevents")


@migrations()
def format_1(db: Database) -> None:
    for statement in FORMAT_1:
        db.execute(statement)


@migrations()
def format_2(db: Database) -> None:
    for statement in chain(FORMAT_2, VERSIONS, ALBUMS, SEARCH, RECORD, SOURCES, CLOCKS, ["PRAGMA user_version = 2"]):
        db.execute(statement)


def migrate(connection: sqlite3.Connection) -> None:
    migrations.apply(Database(connection, execute_plugins=False))
