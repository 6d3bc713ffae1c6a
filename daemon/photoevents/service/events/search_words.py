"""Keeping the words by which events are found, and spelling them so that case and accents make no difference."""

import re
import unicodedata

from photoevents.service.catalog.changes import Changes
from photoevents_store import Store
from photoevents_store.events import Event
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


def update_search_words(store: Store, changes: Changes) -> None:
    """Make the words of the events that have changed. One that has only gained new photos just gains theirs."""
    search = Search(store.db)
    outdated = search.outdated()
    events = store.events.get(outdated)
    for event in events:  # a reselection writes back every event that it has reviewed, and most are as they were
        if not outdated[event.id] and event.id not in changes.altered and event == changes.events_before.get(event.id):
            del outdated[event.id]
    events = [event for event in events if event.id in outdated]
    first_new, grown = 0, set()
    if changes.photos and changes.photos <= changes.new_photos:
        first_new = min(changes.photos)
        grown = {event.id for event in events if not outdated[event.id] and _has_same_names(changes, event)}
    search.forget([event for event in outdated if event not in grown])
    for event in events:
        from_photo = first_new if event.id in grown else 0
        labels = search.labels(event.id, from_photo=from_photo)
        words, days = search.words_and_days(event.id) if from_photo else ("", [])
        names = [spaced(plain(name)) for name in (*_names(event), *labels.albums, *labels.cameras)]
        search.add(
            event,
            words=" / ".join(dict.fromkeys(filter(None, [*words.split(" / "), *names]))),
            days=dict.fromkeys(days + labels.days),
            file_words=" ".join(file_words(plain(labels.file_names.decode(errors="replace")))),
            from_photo=from_photo,
        )
    search.mark_up_to_date()


def _names(event: Event) -> list[str]:
    stops = [part.place for part in decode_parts(event.parts)]
    return [name for name in (event.name, event.place, *stops) if name]


def _has_same_names(changes: Changes, event: Event) -> bool:
    before = changes.events_before.get(event.id)
    return before is not None and _names(before) == _names(event)
