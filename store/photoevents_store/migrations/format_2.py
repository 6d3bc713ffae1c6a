"""Format 2: what files, photos and events gain. The record types say what each column means."""


def _columns(table: str, *definitions: str) -> list[str]:
    return [f"ALTER TABLE {table} ADD COLUMN {definition}" for definition in definitions]


_ZERO = "INTEGER NOT NULL DEFAULT 0"

FORMAT_2 = (
    *_columns(
        "files",
        f"written {_ZERO}",
        "milliseconds INTEGER",
        "duration_seconds INTEGER",
        "width INTEGER",
        "height INTEGER",
        f"genre {_ZERO}",
        f"edited {_ZERO}",
        f"trashed {_ZERO}",
        "earlier_seconds TEXT NOT NULL DEFAULT '[]'",
        "picture_digest BLOB",
        f"is_copy {_ZERO}",
        "damage TEXT",
    ),
    "UPDATE files SET written = 1 WHERE kind = 3",  # so the times in old sidecars correct nothing until `refile`
    "CREATE INDEX files_damaged ON files (id) WHERE damage IS NOT NULL",
    "CREATE TABLE looks (file INTEGER PRIMARY KEY, look BLOB NOT NULL)",
    """CREATE TRIGGER forget_look AFTER UPDATE OF digest ON files WHEN new.digest != old.digest
        BEGIN DELETE FROM looks WHERE file = new.id; END""",
    *_columns(
        "photos",
        "milliseconds INTEGER",
        f"genre {_ZERO}",
        f"trashed {_ZERO}",
        f"offered_shift_seconds {_ZERO}",
        f"clock_is_right {_ZERO}",
        "old_rules INTEGER NOT NULL DEFAULT 1",  # new rows always give their own value
        "undated_in PATH BLOB",
        "strength INTEGER",  # of the gap before it, in hundredths of a step of granularity
        f"reason {_ZERO}",  # why that gap is a boundary
    ),
    "CREATE INDEX offered_shifts ON photos (camera, offered_shift_seconds, taken) WHERE offered_shift_seconds != 0",
    "CREATE INDEX photos_by_genre ON photos (genre, taken) WHERE genre != 0",
    "DROP INDEX anchors",
    "CREATE INDEX anchors ON photos (owner, taken) WHERE pin IN (1, 2, 4)",
    "CREATE INDEX chosen ON photos (event) WHERE pin IN (2, 4)",  # the events that detection learns from
    "CREATE INDEX part_openers ON photos (event, taken) WHERE strength > -200",  # see detect/strength.py
    "CREATE INDEX placed ON photos (event, digest) WHERE lat IS NOT NULL AND event IS NOT NULL",  # to sample from
    *_columns("events", f"named_by {_ZERO}", "reason TEXT", "parts TEXT NOT NULL DEFAULT '[]'"),
    *_columns("changes", "was TEXT"),
    *_columns("former_photos", f"clock_is_right {_ZERO}"),
    *_columns("former_events", f"named_by {_ZERO}"),
)
