"""The schema, as the steps from one format to the next. A released step never changes.

Times are whole seconds on the wall clock where the photo was taken, unless a column says otherwise.
"""

from itertools import chain

lazy from sqlite_utils import Database, Migrations

from photoevents_store.connection import FORMAT, Connection
from photoevents_store.migrations.albums import ALBUMS
from photoevents_store.migrations.clocks import CLOCKS
from photoevents_store.migrations.format_1 import FORMAT_1
from photoevents_store.migrations.format_2 import FORMAT_2
from photoevents_store.migrations.record import RECORD
from photoevents_store.migrations.search import SEARCH
from photoevents_store.migrations.sources import SOURCES
from photoevents_store.migrations.versions import VERSIONS

_STEPS = {  # by the format that each leads to
    1: FORMAT_1,
    2: (*FORMAT_2, *VERSIONS, *ALBUMS, *SEARCH, *RECORD, *SOURCES, *CLOCKS, "PRAGMA user_version = 2"),
}


def migrate(db: Connection) -> None:
    """Bring the database to the current format, all or nothing for each step."""
    if found := db.value("PRAGMA user_version"):
        _upgrade(db, found)
    else:  # a new one has nothing to keep, and is made in less time than importing sqlite-utils takes
        with db.transaction():
            for statement in chain.from_iterable(_STEPS.values()):
                db.sqlite.execute(statement)


def _upgrade(db: Connection, found: int) -> None:
    migrations = Migrations("photoevents")
    for number in range(found + 1, FORMAT + 1):

        @migrations(name=f"format_{number}")
        def step(database: Database, statements: tuple[str, ...] = _STEPS[number]) -> None:
            for statement in statements:
                database.execute(statement)

    migrations.apply(Database(db.sqlite, execute_plugins=False))
