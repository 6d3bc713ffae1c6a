"""Printing. Whatever came from a file name or from metadata passes through `printable` first."""

import os
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def printable(text: str | bytes | os.PathLike[str]) -> str:
    """The text with control codes and bytes that aren't UTF-8 shown as escapes."""
    text = os.fsencode(text).decode(errors="backslashreplace")
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def say(line: str = "", *, err: bool = False) -> None:
    click.echo(printable(line), err=err)


def say_json(record: Any) -> None:
    import json

    click.echo(json.dumps(record))
