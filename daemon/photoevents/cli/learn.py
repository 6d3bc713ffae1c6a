"""`learn`."""

import os

import click

from photoevents.cli.options import ask, library_options
from photoevents.cli.output import json_option, say, say_json
lazy from photoevents.settings import Settings


@click.command("learn")
@click.argument("tree", required=False, type=click.Path(exists=True))
@click.option("--forget", is_flag=True, help="Go back to the defaults, and stop learning until the next `learn`.")
@json_option
@library_options
def learn_command(settings: Settings, tree: str | None, forget: bool, as_json: bool) -> None:
    """Fit detection to your taste now.

    The library learns by itself once your corrections and folders show a steady taste. This asks for it on less
    evidence, or from TREE: a tree of event folders, or a labelled CSV. What it finds takes effect only if
    cross-validation shows a gain.
    """
    reply = ask(settings, "learn", tree=tree and os.path.abspath(tree), forget=forget)
    say_json(reply) if as_json else say(reply["summary"])
