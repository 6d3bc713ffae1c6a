"""Making file names, counts and other people's text fit to show."""

import os
import unicodedata


def escaped(text: str | bytes | os.PathLike[str]) -> str:
    """The text with control codes and bytes that aren't UTF-8 shown as escapes."""
    text = os.fsencode(text).decode(errors="backslashreplace")
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def one_line(text: str) -> str:
    """The text on one line, without control codes. The joiner of emoji stays."""
    return " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in text).split())


def without_invisibles(text: str) -> str:
    """The text without soft hyphens, marks of the direction of writing, and their like."""
    return "".join(letter for letter in text if unicodedata.category(letter) != "Cf")


def counted(number: int, noun: str) -> str:
    """As in "1 photo" and "1,200 photos"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
