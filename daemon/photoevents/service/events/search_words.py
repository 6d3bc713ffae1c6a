"""Keeping the words by which events are found, and spelling them so that case and accents make no difference."""

import re
import unicodedata

from photoevents_store import Store
from photoevents_store.parts import decode_parts
from photoevents_store.search import Search

# Letters that Unicode doesn't count as a plain one with an accent, and signs that people type in several ways.
_PLAINER = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
    | dict.fromkeys("'\u2019\u02bc", "")
)
_DASHES = re.compile(r"[\s_\-\u2010-\u2015]+")
_FILE_WORD = re.compile(r"[^\W\d_]+|[1-9][0-9]*")  # numbers lose their leading zeros


def plain(text: str) -> str:
    """In lower case, without accents or apostrophes: `São João` gives `sao joao`."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    if not letters.isascii():
        letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return letters.translate(_PLAINER)


def spaced(text: str) -> str:
    """With one space for any dashes, so that `saint-malo` and `saint malo` are the same."""
    return _DASHES.sub(" ", text)


def file_words(text: str) -> list[str]:
    """The runs of letters and of digits in plain text: `dsc00412.nef` gives `dsc`, `412` and `nef`."""
    return _FILE_WORD.findall(text)


def update_search_words(store: Store) -> None:
    """Make the words of the events that have changed. Use it inside a transaction."""
    search = Search(store.db)
    outdated = search.outdated()
    search.forget(outdated)
    for event in store.events.get(outdated):
        labels = search.labels(event.id)
        stops = [part.place for part in decode_parts(event.parts)]
        names = [name for name in (event.name, event.place, *stops, *labels.albums, *labels.cameras) if name]
        file_names = plain(labels.file_names.decode(errors="replace"))
        search.add(
            event,
            words=spaced(plain(" / ".join(dict.fromkeys(names)))),
            days=labels.days,
            file_words=" ".join(file_words(file_names)),
        )
