"""Format 2: the words by which events are found."""

SEARCH: tuple[str, ...] = ()
