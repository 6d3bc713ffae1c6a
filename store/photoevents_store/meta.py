"""Single values about the whole library, such as its counters and its selected scale."""

from typing import Any

from photoevents_store.connection import Table


class Meta(Table):
    def get(self, key: str, default: Any = None) -> Any:
        value = self.db.value("SELECT value FROM meta WHERE key = ?", key)
        return default if value is None else value

    def set(self, key: str, value: str | bytes | float | None) -> None:
        self.db.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
