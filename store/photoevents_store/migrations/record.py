"""Format 2: the triggers that list what the library's record still lacks."""

RECORD: tuple[str, ...] = ()
