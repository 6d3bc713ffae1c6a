"""`photoevents undo`."""

import click

from photoevents.cli.options import ask, library_options
from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.reports import show_events
from photoevents.text import counted
lazy from photoevents.settings import Settings


@click.command("undo")
@click.option("--arrival", is_flag=True, help="Take back the last arrival in an inbox instead.")
@json_option
@library_options
def undo_command(settings: Settings, arrival: bool, as_json: bool) -> None:
    """Take back the last import or correction that you asked for."""
    reply = ask(settings, "undo", arrival=arrival or None)
    if as_json:
        say_json(reply)
        return
    if not reply["kept"]:
        say(f"Undid the last {reply['undone']}.")
    elif reply["events"]:
        say(f"Undid part of the last {reply['undone']}.")
    else:
        say(f"Nothing has changed: the last {reply['undone']} stays.")
    for sentence in reply["kept"]:
        say(sentence)
    if reply["files"]:
        say(f"{counted(reply['files'], 'file')} left the library.")
    if reply["files"] and reply["kept_in"]:
        say(f"Those whose source is gone, has changed or lies in a zip are in {reply['kept_in']}.")
    show_events(reply, as_json)
