"""Format 2: what the library's record and `undo` need."""

RECORD = (
    *(f"DROP TRIGGER record_{subject}" for subject in ("new_photo", "photo", "file", "event")),
    # The highest key of each table that the record holds. Without any, it is written anew.
    "CREATE TABLE recorded (subject TEXT PRIMARY KEY, mark) WITHOUT ROWID",
    # Each state of the record that this database has agreed with, and its size then.
    "CREATE TABLE record_writes (id INTEGER PRIMARY KEY, token TEXT NOT NULL, end INTEGER NOT NULL)",
    # The folders that are a link to another disk, or the place where one is mounted.
    "CREATE TABLE second_disks (folder INTEGER PRIMARY KEY)",
    "UPDATE folders SET stamp = NULL WHERE path = CAST('.' AS BLOB)",  # so that the next look finds the links there
    # The pins of photos that were lost by accident.
    """CREATE TABLE lost_pins (
        id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL,
        event INTEGER NOT NULL, pin INTEGER NOT NULL, name TEXT, named_by INTEGER NOT NULL, folder PATH BLOB
    )""",
    "CREATE INDEX lost_pins_by_digest ON lost_pins (digest)",
    # What an action changed and the user has since arranged by hand.
    "CREATE TABLE spared (action INTEGER NOT NULL, subject TEXT NOT NULL, id INTEGER NOT NULL)",
    "CREATE INDEX spared_by_action ON spared (action)",
)
