"""`events`, `status` and `watch`."""

import time

import click

from photoevents.cli.advice import advised
from photoevents.cli.options import library_options, range_options, reaching
from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.reports import Reply, event_line, say_wrong_clocks, show_events
from photoevents.text import counted
lazy from photoevents.settings import Settings


@click.command("events")
@click.argument("words", nargs=-1)
@range_options
@json_option
@library_options
def events_command(settings: Settings, words: tuple[str, ...], period: Reply, as_json: bool) -> None:
    """List the events, oldest first.

    With WORDS, list only those that match them all, by name, album, place, camera, file name or date.
    """
    query = {"q": " ".join(words) or None, "limit": 5000, **period}
    with reaching(settings, writes=False, look=True) as client:
        page = client.call("events", **query)
        if not as_json:
            nothing = "No event matches." if words else "There are no events."
            say(f"{'ID':>6}  {'WHEN':<36}  PHOTOS  FOLDER" if page["events"] else nothing)
        while True:
            show_events(page, as_json)
            if page["next"] is None:
                return
            page = client.call("events", after=page["next"], **query)


@click.command("status")
@json_option
@library_options
def status_command(settings: Settings, as_json: bool) -> None:
    """Show the library's state, and each held-back file."""
    with reaching(settings, writes=False) as client:
        status = client.call("status")
    if as_json:
        say_json(status)
    else:
        _say_status(status)


def _say_status(status: Reply) -> None:
    say(f"Library   {status['library']}")
    say(f"Filed     {counted(status['photos'], 'photo')} in {counted(status['events'], 'event')}")
    watching = f"running, and watching {', '.join(status['inboxes']) or 'no inbox'}"
    say(f"Daemon    {watching if status['running'] else 'not running'}")
    if status["scale_minutes"]:
        say(f"Scale     {status['scale_minutes'] / 60:.3g} h")
    if status["pending"]:
        say(f"Pending   {counted(status['pending'], 'file')}")
    if status["paused"]:
        say(f"Paused    {advised(status['paused'])}")
    for warning in status["warnings"]:
        say(f"Warning   {advised(warning)}")
    for card in status["cards"]:
        say(f"Card      {card['path']}: {advised(card['summary'])}")
        for left in card["left"]:
            say(f"  {left['path']}: {left['reason']}")
    if status["learned"]:
        say(advised(f"Learned   In your events, {status['learned']}. `photoevents learn --forget` ends that."))
    if status["held"]:
        say(f"Held back {counted(status['held'], 'file')}:")
    for held in status["held_files"]:
        say(f"  {held['path']}: {advised(held['reason'])}")
    if unlisted := status["held"] - len(status["held_files"]):
        say(f"  and {unlisted:,} more")
    say_wrong_clocks(status["wrong_clocks"])


@click.command("watch")
@click.option("--since", type=click.IntRange(0), metavar="SEQ", help="Start after this change, rather than now.")
@json_option
@library_options
def watch_command(settings: Settings, since: int | None, as_json: bool) -> None:
    """Print changes as they happen, until stopped."""
    try:
        while True:  # outlives the daemon's restarts, and works without one
            with reaching(settings, writes=False) as client:
                since = client.call("status")["seq"] if since is None else since
                for change in client.follow(since):
                    since = change["seq"]
                    say_json(change) if as_json else say(_change_line(change))
            time.sleep(1)
    except KeyboardInterrupt:
        return


def _change_line(change: Reply) -> str:
    event = event_line(change["event"]) if change["event"] else ""
    return f"{change['seq']:>6}  {change['kind']:<8}  {event}".rstrip()
