"""How commands name events and photos."""

import os

import click

ID = click.IntRange(1, 10**18 - 1)


def photo_named(text: str) -> int | str:
    """A photo's id, or a path: from here, or else from the library's top."""
    if os.path.lexists(text):
        return os.path.abspath(text)
    return int(text) if text.isascii() and text.isdigit() else text
