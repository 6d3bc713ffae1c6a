"""From what someone types to the terms of a search. Each word is a term, and so is a date of several words."""

import re

from photoevents.errors import BadInput
from photoevents.service.events.search_words import file_words, plain, spaced
from photoevents_store.search import Term

MOST_TERMS = 12

_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name: number for number, month in enumerate(_MONTHS.split(), 1) for name in (month, month[:3])}
_MONTH_NUMBERS["sept"] = 9
_YEAR, _NUMBER = r"(?P<year>(?:18|19|20)\d\d)", r"[0-3]?\d"
_DAY, _MONTH_NAME = rf"(?P<day>{_NUMBER})(?:st|nd|rd|th|\.)?", rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DATES = [
    re.compile(rf"{form}(?: |$)")
    for form in (
        rf"{_YEAR}(?:[-/.](?P<month>{_NUMBER})(?:[-/.](?P<day>{_NUMBER}))?)?-?",  # 2026, 2026-08, 2026-08-14
        rf"(?:(?P<day>{_NUMBER})(?:\.|(?P<either_way>[-/])))?(?P<month>{_NUMBER})[-/.]{_YEAR}",  # 14.8.2026, 8/2026
        rf"{_DAY} {_MONTH_NAME}(?: {_YEAR})?",  # 14 August 2026
        rf"{_MONTH_NAME}(?: {_DAY})?(?: {_YEAR})?",  # August, August 2026, August 14
    )
]
_SHORTEST_IN_FILE_NAMES = 3  # a shorter word is in nearly every event's


def terms_of(query: str) -> list[Term]:
    """An event must match all of them. A word that may be a date, such as `May`, is looked for as text too."""
    typed = plain(query.encode(errors="replace").decode())
    rest, terms = " ".join(re.sub(r'[,"\u201c\u201d\x00]', " ", typed).split()), []
    while rest:
        date = next(filter(None, (form.match(rest) for form in _DATES)), None)
        words = date[0].strip() if date else rest.partition(" ")[0]
        terms.append(Term(text=spaced(words), days=_days(date)) if date else _word_term(words))
        rest = rest.removeprefix(words).strip()
    if len(terms) > MOST_TERMS:
        raise BadInput(f"A search takes at most {MOST_TERMS} words.")
    return terms


def _word_term(word: str) -> Term:
    text, in_files = spaced(word).strip() or word, file_words(word)
    if len(word) < _SHORTEST_IN_FILE_NAMES or not in_files:
        return Term(text=text)
    return Term(text=text, file_words=" ".join(in_files), is_prefix=in_files[-1].isalpha())


def _days(date: re.Match[str]) -> tuple[str, ...]:
    """The pieces of ` 2026-08-14 ` that a date gives. `3/5/2026` may be in March or in May."""
    parts = date.groupdict()
    year = f" {parts['year']}-" if parts["year"] else "-"
    if not parts["month"]:
        return (year,)
    month = _MONTH_NUMBERS.get(parts["month"]) or int(parts["month"])
    if not parts["day"]:
        return (f"{year}{month:02}-",)
    day = int(parts["day"])
    readings = [(month, day), (day, month)] if parts.get("either_way") else [(month, day)]
    return tuple(f"{year}{first:02}-{second:02} " for first, second in readings)
