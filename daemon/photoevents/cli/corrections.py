"""`rename`, `split`, `merge` and `move`."""

import re

import click

from photoevents.cli.arguments import event_named, photo_named
from photoevents.cli.options import ask, library_options
from photoevents.cli.output import json_option
from photoevents.cli.reports import show_events
lazy from photoevents.settings import Settings


@click.command("rename")
@click.argument("event")
@click.argument("name")
@json_option
@library_options
def rename_command(settings: Settings, event: str, name: str, as_json: bool) -> None:
    """Name an event. Its folder follows.

    EVENT is its id or its folder. An empty NAME takes your name away again.
    """
    show_events(ask(settings, "rename", id=event_named(settings, event), name=name), as_json)


@click.command("split")
@click.argument("event")
@click.argument("at", required=False)
@click.option("--parts", is_flag=True, help="Make each of its days or stops an event.")
@json_option
@library_options
def split_command(settings: Settings, event: str, at: str | None, parts: bool, as_json: bool) -> None:
    """Split an event in two, or into its parts.

    EVENT is its id or its folder. AT starts the second event: a photo's path or id, or a time such as
    2026-08-14T18:00.
    """
    if (at is None) != parts:
        raise click.UsageError("Give either AT or --parts.")
    where: dict[str, object] = {"parts": True}
    if at is not None:
        is_time = re.fullmatch(r"\d{4}-\d\d-\d\d([T ][\d:]+)?", at)
        where = {"at": at} if is_time else {"photo": photo_named(at)}
    show_events(ask(settings, "split", id=event_named(settings, event), **where), as_json)


@click.command("merge")
@click.argument("events", nargs=-1, required=True, metavar="EVENT EVENT...")
@json_option
@library_options
def merge_command(settings: Settings, events: tuple[str, ...], as_json: bool) -> None:
    """Merge events, by id or folder, into one. The largest keeps its id."""
    if len(events) < 2:
        raise click.UsageError("Give at least two events.")
    ids = [event_named(settings, event) for event in events]
    show_events(ask(settings, "merge", events=ids), as_json)


@click.command("move")
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--to", "event", required=True, metavar="EVENT", help="The event that they belong to, by id or folder.")
@json_option
@library_options
def move_command(settings: Settings, photos: tuple[str, ...], event: str, as_json: bool) -> None:
    """Move photos, by path or id, to another event."""
    reply = ask(settings, "move", photos=list(map(photo_named, photos)), event=event_named(settings, event))
    show_events(reply, as_json)
