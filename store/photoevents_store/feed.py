"""The numbered changes. Each is stored with its work, and shown only once that work is on disk."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from photoevents_store.connection import Table

_PUBLISHED = "ifnull((SELECT value FROM meta WHERE key = 'published'), 0)"


class Change(NamedTuple):
    kind: str
    event: dict[str, Any] | None = None
    was: str | None = None  # the event's folder before the change, if it differs


class Feed(Table):
    def add(self, changes: Iterable[Change]) -> None:
        """Store them, unpublished. `was` is JSON too, since a folder's name may not be UTF-8."""
        self.db.run_each(
            "INSERT INTO changes (kind, event, was) VALUES (?, ?, ?)",
            ((kind, json.dumps(event), was and json.dumps(was)) for kind, event, was in changes),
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
        """The published changes after `seq`, as clients get them."""
        sql = f"SELECT seq, kind, event, was FROM changes WHERE seq > ? AND seq <= {_PUBLISHED} ORDER BY seq LIMIT ?"
        return [
            {"seq": number, "kind": kind, "event": json.loads(event)} | ({"was": json.loads(was)} if was else {})
            for number, kind, event, was in self.db.run(sql, seq, limit)
        ]
