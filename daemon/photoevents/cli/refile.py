"""`refile` and `release`."""

import click

from photoevents.cli.arguments import event_named, folder_named
from photoevents.cli.options import ask, dry_run_option, library_options, range_options
from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.reports import Reply, say_moves, show_events
from photoevents.text import counted
lazy from photoevents.settings import Settings


@click.command("refile")
@click.argument("folders", nargs=-1, metavar="[FOLDER]...")
@range_options
@dry_run_option
@json_option
@library_options
def refile_command(settings: Settings, folders: tuple[str, ...], period: Reply, dry_run: bool, as_json: bool) -> None:
    """Regroup all that you haven't arranged yourself.

    Settled events are detected afresh, and photos that were indexed where they lay move to their events. A folder
    that a person named is left alone, unless you give it as FOLDER. Then only the FOLDERs are sorted.
    """
    reply = ask(settings, "refile", folders=list(map(folder_named, folders)), dry_run=dry_run, **period)
    if not dry_run:
        show_events(reply, as_json)
        if not as_json:
            say(f"Moved {counted(reply['moved'], 'file')}.")
    elif as_json:
        for move in reply["moves"]:
            say_json(move)
    else:
        say_moves(reply["moves"])


@click.command("release")
@click.argument("event")
@json_option
@library_options
def release_command(settings: Settings, event: str, as_json: bool) -> None:
    """Take your pins and its name off an event, so that detection decides again.

    EVENT is its id or its folder.
    """
    show_events(ask(settings, "release", id=event_named(settings, event)), as_json)
