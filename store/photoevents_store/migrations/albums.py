"""Format 2: the folders and albums that people made, and the photos that each holds."""

ALBUMS = (
    """CREATE TABLE albums (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source PATH BLOB NOT NULL UNIQUE,    -- the folder's path, or "export:" and its title
        name TEXT NOT NULL,
        parent INTEGER,                      -- the nearest album around it
        event INTEGER,                       -- the event that it has pinned and named
        released INTEGER NOT NULL DEFAULT 0  -- it never pins again
    )""",
    "CREATE INDEX albums_by_event ON albums (event) WHERE event IS NOT NULL",
    "CREATE INDEX albums_by_parent ON albums (parent) WHERE parent IS NOT NULL",
    """CREATE TABLE album_photos (
        album INTEGER NOT NULL, photo INTEGER NOT NULL, PRIMARY KEY (album, photo)
    ) WITHOUT ROWID""",
    "CREATE INDEX album_photos_by_photo ON album_photos (photo)",
)
