"""The numbered changes. Each is stored with its work, and shown only once that work is on disk."""

import json
from collections.abc import Iterable
from typing import Any

from photoevents_store.connection import Table

_PUBLISHED = "ifnull((SELECT value FROM meta WHERE key = 'published'), 0)"


class Feed(Table):
    def add(self, changes: Iterable[tuple[str, dict[str, Any] | None]]) -> None:
        """Store the (kind, event) of each."""
        self.db.run_each(
            "INSERT INTO changes (kind, event) VALUES (?, ?)",
            ((kind, json.dumps(event)) for kind, event in changes),
        )

    def continue_from(self, seq: int) -> None:
        """Number an empty feed's changes from after `seq`."""
        self.db.run("INSERT INTO changes (seq, kind, event) VALUES (?, 'rescaled', 'null')", seq + 1)

    def has_unpublished(self) -> bool:
        return bool(self.db.value(f"SELECT 1 FROM changes WHERE seq > {_PUBLISHED} LIMIT 1"))

    def publish(self) -> None:
        self.db.run("INSERT OR REPLACE INTO meta SELECT 'published', max(seq) FROM changes")

    def published(self) -> int:
        return int(self.db.value(f"SELECT {_PUBLISHED}"))

    def since(self, seq: int, limit: int) -> list[dict[str, Any]]:
        sql = f"SELECT seq, kind, event FROM changes WHERE seq > ? AND seq <= {_PUBLISHED} ORDER BY seq LIMIT ?"
        return [
            {"seq": seq, "kind": kind, "event": json.loads(event)} for seq, kind, event in self.db.run(sql, seq, limit)
        ]
