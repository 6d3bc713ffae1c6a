"""Format 2: the folders and albums that people made, and the photos that each holds."""

ALBUMS = (
    """CREATE TABLE albums (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source TEXT NOT NULL UNIQUE, name TEXT NOT NULL, released INTEGER NOT NULL DEFAULT 0,
        start INTEGER, finish INTEGER, renamed_to INTEGER
    )""",
    "CREATE INDEX albums_by_start ON albums (start) WHERE start IS NOT NULL",
    """CREATE TABLE album_photos (
        album INTEGER NOT NULL, photo INTEGER NOT NULL, redated_out INTEGER NOT NULL DEFAULT 0, action INTEGER,
        PRIMARY KEY (album, photo)
    ) WITHOUT ROWID""",
    "CREATE INDEX album_photos_by_photo ON album_photos (photo)",
    "CREATE INDEX album_photos_by_action ON album_photos (action) WHERE action IS NOT NULL",
)
