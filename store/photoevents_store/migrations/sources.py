"""Format 2: what an import needs in order to call a source safe."""

SOURCES = (
    # When each of the library's files was last known to be whole, on its own disk's clock.
    "CREATE TABLE checks (file INTEGER PRIMARY KEY, at_ns INTEGER NOT NULL)",
    "DELETE FROM sources WHERE verdict = 1",  # format 1 ignored footage, voice memos and archives alike
)
