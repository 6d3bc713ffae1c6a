"""The library's SQLite database: schema, migrations and queries. The only place with SQL."""

from photoevents_store.connection import CorruptDatabase, NewerDatabase, StoreError
from photoevents_store.store import Store

__all__ = ["CorruptDatabase", "NewerDatabase", "Store", "StoreError"]
