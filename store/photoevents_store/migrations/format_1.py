"""Format 1, as release 0.1.0 stores it."""

FORMAT_1 = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "INSERT INTO meta VALUES ('photos', 0), ('events', 0)",
    "CREATE TABLE owners (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
    "INSERT INTO owners VALUES (1, 'me')",
    # The library as it will be once the journal is empty.
    """CREATE TABLE folders (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path PATH BLOB NOT NULL UNIQUE,
        folded BLOB NOT NULL,  -- the path as a case-blind disk sees it
        stamp INTEGER          -- the folder's modification time when it last agreed with `files`
    )""",
    "CREATE INDEX folders_by_folded ON folders (folded)",
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        photo INTEGER, state INTEGER NOT NULL, folder INTEGER, name PATH BLOB NOT NULL,
        kept INTEGER NOT NULL, size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL, digest BLOB NOT NULL,
        original_name PATH BLOB NOT NULL, companion_key PATH BLOB NOT NULL, origin INTEGER NOT NULL,
        action INTEGER,
        kind INTEGER NOT NULL, seconds INTEGER, clock INTEGER NOT NULL, offset_seconds INTEGER,
        time_source TEXT NOT NULL, lat REAL, lon REAL, camera TEXT
    )""",
    "CREATE INDEX files_by_digest ON files (digest)",
    "CREATE INDEX files_by_photo ON files (photo)",
    "CREATE INDEX files_by_folder ON files (folder)",
    "CREATE INDEX files_by_key ON files (companion_key, seconds, size)",
    "CREATE INDEX files_by_action ON files (action) WHERE action IS NOT NULL",
    """CREATE TABLE earlier_digests (
        digest BLOB NOT NULL, file INTEGER NOT NULL, PRIMARY KEY (digest, file)
    ) WITHOUT ROWID""",
    "CREATE INDEX earlier_digests_by_file ON earlier_digests (file)",
    """CREATE TABLE photos (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        owner INTEGER NOT NULL, digest BLOB NOT NULL, present INTEGER NOT NULL,
        seconds INTEGER, clock INTEGER NOT NULL, recorded_offset_seconds INTEGER,
        time_source TEXT NOT NULL, lat REAL, lon REAL, camera TEXT,
        taken INTEGER, offset_seconds INTEGER, inferred INTEGER NOT NULL, shift_seconds INTEGER NOT NULL,
        event INTEGER, pin INTEGER NOT NULL, kept INTEGER NOT NULL, kept_in INTEGER, suffix TEXT NOT NULL,
        level INTEGER,  -- the boundary tree: the coarsest level at which the gap before it is a boundary
        cut INTEGER     -- whether detection cuts its owner's timeline at that gap
    )""",
    "CREATE INDEX timeline ON photos (owner, taken, digest)",
    "CREATE INDEX cuts ON photos (owner, taken) WHERE cut = 1",
    "CREATE INDEX anchors ON photos (owner, taken) WHERE pin IN (1, 2)",
    "CREATE INDEX inferred_times ON photos (taken) WHERE inferred = 1",
    "CREATE INDEX photos_by_event ON photos (event, present, taken)",
    "CREATE INDEX photos_kept ON photos (kept_in) WHERE kept_in IS NOT NULL",
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        start INTEGER NOT NULL, finish INTEGER NOT NULL, count INTEGER NOT NULL, name TEXT, place TEXT,
        is_small INTEGER NOT NULL, hold INTEGER NOT NULL, folder INTEGER, wanted TEXT, lies_in INTEGER,
        settle_at REAL  -- Unix time
    )""",
    "CREATE INDEX events_by_start ON events (start)",
    "CREATE INDEX events_by_length ON events (finish - start)",
    "CREATE INDEX events_by_folder ON events (folder)",
    "CREATE INDEX events_lying ON events (lies_in) WHERE lies_in IS NOT NULL",
    "CREATE INDEX events_by_wanted ON events (wanted) WHERE wanted IS NOT NULL",
    "CREATE INDEX events_settling ON events (settle_at) WHERE settle_at IS NOT NULL",
    # What became of each file in an inbox or on a card.
    "CREATE TABLE origins (id INTEGER PRIMARY KEY, path PATH BLOB NOT NULL UNIQUE)",
    """CREATE TABLE sources (
        origin INTEGER NOT NULL, companion_key PATH BLOB NOT NULL, name PATH BLOB NOT NULL,
        signature BLOB NOT NULL, verdict INTEGER NOT NULL, file INTEGER, digest BLOB, reason TEXT,
        removal INTEGER NOT NULL,
        PRIMARY KEY (origin, companion_key, name)
    ) WITHOUT ROWID""",
    "CREATE INDEX sources_by_file ON sources (file)",
    "CREATE INDEX sources_held ON sources (origin) WHERE reason IS NOT NULL",
    "CREATE INDEX sources_to_remove ON sources (origin) WHERE removal = 1",
    # The journal of file operations, the change feed, and what undo needs.
    """CREATE TABLE steps (
        id INTEGER PRIMARY KEY, phase INTEGER NOT NULL,
        source PATH BLOB NOT NULL, target PATH BLOB, file INTEGER, witness PATH BLOB
    )""",
    "CREATE TABLE changes (seq INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, event TEXT NOT NULL)",
    "CREATE TABLE actions (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, at REAL NOT NULL)",
    """CREATE TABLE former_photos (
        action INTEGER NOT NULL, id INTEGER NOT NULL,
        event INTEGER, pin INTEGER, kept INTEGER, kept_in PATH BLOB, shift_seconds INTEGER, suffix TEXT,
        PRIMARY KEY (action, id)
    ) WITHOUT ROWID""",
    "CREATE INDEX former_photos_by_id ON former_photos (id)",
    """CREATE TABLE former_events (
        action INTEGER NOT NULL, id INTEGER NOT NULL,
        name TEXT, is_small INTEGER, hold INTEGER, folder PATH BLOB, folder_id INTEGER,
        PRIMARY KEY (action, id)
    ) WITHOUT ROWID""",
    "CREATE INDEX former_events_by_id ON former_events (id)",
    """CREATE TABLE former_files (
        action INTEGER NOT NULL, id INTEGER NOT NULL, kept INTEGER, folder PATH BLOB, name PATH BLOB,
        PRIMARY KEY (action, id)
    ) WITHOUT ROWID""",
    "CREATE INDEX former_files_by_id ON former_files (id)",
    """CREATE TABLE former_leftovers (
        action INTEGER NOT NULL, giver INTEGER NOT NULL, heir INTEGER NOT NULL, name PATH BLOB, given PATH BLOB
    )""",
    "CREATE INDEX former_leftovers_by_action ON former_leftovers (action)",
    # Counters, so that `status` needn't count.
    """CREATE TRIGGER count_new_photo AFTER INSERT ON photos WHEN new.present
        BEGIN UPDATE meta SET value = value + 1 WHERE key = 'photos'; END""",
    """CREATE TRIGGER count_photo AFTER UPDATE OF present ON photos WHEN new.present != old.present
        BEGIN UPDATE meta SET value = value + new.present - old.present WHERE key = 'photos'; END""",
    """CREATE TRIGGER count_new_event AFTER INSERT ON events
        BEGIN UPDATE meta SET value = value + 1 WHERE key = 'events'; END""",
    """CREATE TRIGGER count_gone_event AFTER DELETE ON events
        BEGIN UPDATE meta SET value = value - 1 WHERE key = 'events'; END""",
    # Decisions that the library's plain record still lacks. Triggers list them, so no code can forget to.
    """CREATE TABLE unrecorded (
        subject TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (subject, id)
    ) WITHOUT ROWID""",
    """CREATE TRIGGER record_new_photo AFTER INSERT ON photos WHEN new.owner != 1
        BEGIN INSERT OR IGNORE INTO unrecorded VALUES ('photo', new.id); END""",
    """CREATE TRIGGER record_photo AFTER UPDATE OF owner, shift_seconds, pin, kept, event, digest ON photos
        WHEN new.owner != old.owner OR new.shift_seconds != old.shift_seconds
            OR (new.kept = 2) != (old.kept = 2)
            OR (max(new.pin, old.pin) > 1 AND (new.pin != old.pin OR new.event IS NOT old.event))
            OR (new.digest != old.digest
                AND (new.owner != 1 OR new.shift_seconds != 0 OR new.pin > 1 OR new.kept = 2))
        BEGIN INSERT OR IGNORE INTO unrecorded VALUES ('photo', new.id); END""",
    # A spare copy shares its photo's checksum, so a line about it would replace the photo's.
    """CREATE TRIGGER record_file AFTER UPDATE OF state, digest ON files
        WHEN (new.state != old.state OR new.digest != old.digest) AND (new.photo IS NOT NULL OR old.state != 0)
        BEGIN INSERT OR IGNORE INTO unrecorded VALUES ('file', new.id); END""",
    """CREATE TRIGGER record_event AFTER UPDATE OF name, hold ON events
        WHEN new.name IS NOT old.name OR (new.hold = 2) != (old.hold = 2)
        BEGIN INSERT OR IGNORE INTO unrecorded VALUES ('event', new.id); END""",
    "PRAGMA user_version = 1",
)
