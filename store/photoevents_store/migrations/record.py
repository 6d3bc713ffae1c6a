"""Format 2: what the library's record and `undo` need."""

RECORD = (
    # What an action changed and the user has since arranged by hand.
    "CREATE TABLE spared (action INTEGER NOT NULL, subject TEXT NOT NULL, id INTEGER NOT NULL)",
    "CREATE INDEX spared_by_action ON spared (action)",
)
