"""The corrections: `rename`, `split`, `merge`, `move`, `shift`, `refile` and `undo`."""

import os
from typing import TYPE_CHECKING

import click

from photoevents.cli.options import ask, dry_run_option, library_options, range_options
from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.reports import Reply, counted, event_line, say_moves

if TYPE_CHECKING:
    from photoevents.settings import Settings

ID = click.IntRange(1, 10**18 - 1)


def _photo(text: str) -> int | str:
    """A photo's id, or a path: from here, or else from the library's top."""
    if os.path.lexists(text):
        return os.path.abspath(text)
    return int(text) if text.isascii() and text.isdigit() else text


def _show(reply: Reply, as_json: bool) -> None:
    for event in reply["events"]:
        say_json(event) if as_json else say(event_line(event))


@click.command("rename")
@click.argument("event", type=ID, metavar="ID")
@click.argument("name")
@json_option
@library_options
def rename_command(settings: "Settings", event: int, name: str, as_json: bool) -> None:
    """Name an event. Its folder follows.

    An empty NAME takes your name away again.
    """
    _show(ask(settings, "rename", id=event, name=name), as_json)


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
    _show(ask(settings, "split", id=event, **({"at": at} if is_time else {"photo": _photo(at)})), as_json)


@click.command("merge")
@click.argument("events", nargs=-1, required=True, type=ID, metavar="ID ID...")
@json_option
@library_options
def merge_command(settings: "Settings", events: tuple[int, ...], as_json: bool) -> None:
    """Merge events into one. The largest keeps its id."""
    if len(events) < 2:
        raise click.UsageError("Give at least two events.")
    _show(ask(settings, "merge", events=list(events)), as_json)


@click.command("move")
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--to", "event", type=ID, required=True, metavar="ID", help="The event that they belong to.")
@json_option
@library_options
def move_command(settings: "Settings", photos: tuple[str, ...], event: int, as_json: bool) -> None:
    """Move photos, by path or id, to another event."""
    _show(ask(settings, "move", photos=list(map(_photo, photos)), event=event), as_json)


@click.command("shift")
@click.option("--camera", metavar="NAME", help="The camera, or a part of its name.")
@range_options
@click.option("--by", metavar="OFFSET", help="What to add to its clock, as +1h30m, -2d or +9y120d.")
@click.option("--photo", metavar="PHOTO", help="One of its photos, by path or id.")
@click.option("--taken", metavar="TIME", help="When that photo was really taken, as 2026-08-14T09:30:00.")
@json_option
@library_options
def shift_command(settings: "Settings", period: Reply, photo: str | None, as_json: bool, **fields: str | None) -> None:
    """Correct a camera's clock, and refile its photos.

    Give --by, or else --photo and --taken. The range is in the times that the photos have now. With --photo and
    no range, it is the run of photos flagged for a wrong clock, or else that photo's event. No file's bytes change.
    """
    _show(ask(settings, "shift", photo=photo and _photo(photo), **period, **fields), as_json)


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
        _show(reply, as_json)
    elif as_json:
        for move in reply["moves"]:
            say_json(move)
    else:
        say_moves(reply["moves"])


@click.command("undo")
@json_option
@library_options
def undo_command(settings: "Settings", as_json: bool) -> None:
    """Take back the last import or correction."""
    reply = ask(settings, "undo")
    if as_json:
        say_json(reply)
        return
    say(f"Undid the last {reply['undone']}.")
    if reply["files"]:
        say(f"{counted(reply['files'], 'file')} left the library.")
    if reply["files"] and reply["kept_in"]:
        say(f"Those whose source is gone or has changed are in {reply['kept_in']}.")
    _show(reply, as_json)
