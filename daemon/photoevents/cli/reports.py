"""How events, moves and wrong clocks read on a terminal."""

from collections.abc import Iterable
from typing import Any

from photoevents.cli.advice import with_options
from photoevents.cli.output import say, say_json
from photoevents.text import counted

type Reply = dict[str, Any]


def event_line(event: Reply) -> str:
    """Its id, times, count and folder, in columns."""
    start, end = (event[key][:16].replace("T", " ") for key in ("start", "end"))
    return f"{event['id']:>6}  {start} to {end}  {event['count']:>6}  {event['folder']}"


def say_moves(moves: Iterable[Reply]) -> None:
    for move in moves:
        say(f"{move['from']} -> {move['to']}")


def say_wrong_clocks(flags: Iterable[Reply]) -> None:
    """Each flagged clock, with the commands that correct it or confirm it."""
    for flag in flags:
        dates = f"{flag['from'][:10]} to {flag['to'][:10]}"
        shift = f"photoevents shift --photo {flag['photo']}"
        if flag["by"]:
            remedy, option = "To put them on the local time of the photos around them", f"--by={flag['by']}"
        else:
            remedy, option = "To correct them, give the first one's true time", "--taken YYYY-MM-DDThh:mm:ss"
        say(
            f"Wrong clock? The clock of {flag['camera'] or 'an unknown camera'} {flag['problem']}: "
            f"{counted(flag['count'], 'photo')} dated {dates}. {remedy}:"
        )
        say(f"  {with_options(f'{shift} {option}')}")
        say("If the clock is right:")
        say(f"  {with_options(f'{shift} --right')}")


def show_events(reply: Reply, as_json: bool) -> None:
    """Print a reply's events, a line each."""
    for event in reply["events"]:
        say_json(event) if as_json else say(event_line(event))
