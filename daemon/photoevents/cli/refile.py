"""`photoevents refile`."""

from typing import TYPE_CHECKING

import click

from photoevents.cli.options import ask, dry_run_option, library_options, range_options
from photoevents.cli.output import json_option, say_json
from photoevents.cli.reports import Reply, say_moves, show_events

if TYPE_CHECKING:
    from photoevents.settings import Settings


@click.command("refile")
@range_options
@dry_run_option
@json_option
@library_options
def refile_command(settings: "Settings", period: Reply, dry_run: bool, as_json: bool) -> None:
    """Regroup all that you haven't arranged yourself.

    Settled events are detected afresh, and photos that were indexed where they lay move to their events.
    """
    reply = ask(settings, "refile", dry_run=dry_run, **period)
    if not dry_run:
        show_events(reply, as_json)
    elif as_json:
        for move in reply["moves"]:
            say_json(move)
    else:
        say_moves(reply["moves"])
