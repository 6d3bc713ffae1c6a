"""`rename`, `split`, `merge` and `move`."""

from typing import TYPE_CHECKING

import click

from photoevents.cli.arguments import ID, photo_named
from photoevents.cli.options import ask, library_options
from photoevents.cli.output import json_option
from photoevents.cli.reports import show_events

if TYPE_CHECKING:
    from photoevents.settings import Settings


@click.command("rename")
@click.argument("event", type=ID, metavar="ID")
@click.argument("name")
@json_option
@library_options
def rename_command(settings: "Settings", event: int, name: str, as_json: bool) -> None:
    """Name an event. Its folder follows.

    An empty NAME takes your name away again.
    """
    show_events(ask(settings, "rename", id=event, name=name), as_json)


@click.command("split")
@click.argument("event", type=ID, metavar="ID")
@click.argument("at")
@json_option
@library_options
def split_command(settings: "Settings", event: int, at: str, as_json: bool) -> None:
    """Split an event in two.

    AT starts the second part: a photo's path or id, or a time such as 2026-08-14T18:00.
    """
    import re

    is_time = re.fullmatch(r"\d{4}-\d\d-\d\d([T ][\d:]+)?", at)
    show_events(ask(settings, "split", id=event, **({"at": at} if is_time else {"photo": photo_named(at)})), as_json)


@click.command("merge")
@click.argument("events", nargs=-1, required=True, type=ID, metavar="ID ID...")
@json_option
@library_options
def merge_command(settings: "Settings", events: tuple[int, ...], as_json: bool) -> None:
    """Merge events into one. The largest keeps its id."""
    if len(events) < 2:
        raise click.UsageError("Give at least two events.")
    show_events(ask(settings, "merge", events=list(events)), as_json)


@click.command("move")
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--to", "event", type=ID, required=True, metavar="ID", help="The event that they belong to.")
@json_option
@library_options
def move_command(settings: "Settings", photos: tuple[str, ...], event: int, as_json: bool) -> None:
    """Move photos, by path or id, to another event."""
    show_events(ask(settings, "move", photos=list(map(photo_named, photos)), event=event), as_json)
