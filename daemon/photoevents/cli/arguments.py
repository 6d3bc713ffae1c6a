"""How commands name events, photos and folders."""

import os

import click

from photoevents.cli.options import reaching
from photoevents.errors import BadInput
lazy from photoevents.settings import Settings

_ID = click.IntRange(1, 10**18 - 1)


def photo_named(text: str) -> int | str:
    """A photo's id, or a path: from here, or else from the library's top."""
    if os.path.lexists(text):
        return os.path.abspath(text)
    return int(text) if text.isascii() and text.isdigit() else text


def folder_named(text: str) -> str:
    """A folder's path: from here, or else from the library's top."""
    return os.path.abspath(text) if os.path.isdir(text) else text


def event_named(settings: Settings, text: str) -> int:
    """The id of an event that is given by its id, or by its folder."""
    if text.isascii() and text.isdigit():
        return int(_ID(text))
    with reaching(settings, writes=False, look=True) as client:  # the folder may just have been renamed by hand
        ids = [event["id"] for event in client.call("events", folder=folder_named(text))["events"]]
    if len(ids) > 1:
        raise BadInput(f"{text} holds several events. Give one of their ids: {', '.join(map(str, ids))}.")
    return int(ids[0])
