"""Format 2: the words by which events are found. They can all be made again from the other tables."""


def _outdate(name: str, when: str, events: str) -> str:
    return f"CREATE TRIGGER {name} AFTER {when} BEGIN INSERT OR IGNORE INTO outdated_words {events}; END"


_OF_PHOTO = "SELECT event, 1 FROM photos WHERE id = {}.photo AND event IS NOT NULL"

SEARCH: tuple[str, ...] = (
    # Short enough to be read whole for each search, so that any part of a word matches.
    """CREATE TABLE event_words (
        event INTEGER PRIMARY KEY, start INTEGER NOT NULL, finish INTEGER NOT NULL,
        words TEXT NOT NULL,  -- of its name, places, albums and cameras
        days TEXT NOT NULL    -- those on which it has photos, as ' 2026-08-14 2026-08-15 '
    )""",
    # File names are too many for that. A row holds some of one event's, whose id is the upper half of its rowid.
    "CREATE VIRTUAL TABLE file_words USING fts5 (words, tokenize = ascii, columnsize = 0)",
    # Triggers list the events whose words must be made again, so no code can forget to.
    """CREATE TABLE outdated_words (
        event INTEGER NOT NULL, is_whole INTEGER NOT NULL,  -- else it may only have gained new photos
        PRIMARY KEY (event, is_whole)
    ) WITHOUT ROWID""",
    "INSERT INTO outdated_words SELECT id, 1 FROM events",
    _outdate("words_of_new_event", "INSERT ON events", "VALUES (new.id, 0)"),
    _outdate("words_of_event", "UPDATE OF name, place, count, parts ON events", "VALUES (new.id, 0)"),
    _outdate("words_of_gone_event", "DELETE ON events", "VALUES (old.id, 1)"),
    _outdate("words_of_new_member", "INSERT ON album_photos", _OF_PHOTO.format("new")),
    _outdate("words_of_gone_member", "DELETE ON album_photos", _OF_PHOTO.format("old")),
    _outdate(
        "words_of_album",
        "UPDATE OF name ON albums WHEN new.name != old.name",
        "SELECT event, 1 FROM album_photos JOIN photos ON id = photo WHERE album = new.id AND event IS NOT NULL",
    ),
)
