"""`import`."""

import os
from collections import Counter
from contextlib import closing
from typing import Any

import click

from photoevents.cli.advice import advised
from photoevents.cli.options import dry_run_option, library_options, mode_option, reaching
from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.reports import Reply, say_moves, say_wrong_clocks
from photoevents.errors import NotFound
lazy from photoevents.api.local import LocalClient
lazy from photoevents.api.routes import ROUTES, parse
lazy from photoevents.cli.interruption import stopping_on_signals
lazy from photoevents.exports.archives import is_archive, list_members
lazy from photoevents.filing.marker import MARKER
lazy from photoevents.filing.names import Templates
lazy from photoevents.service.intake.sources import check_name, refuse_inside_library, source_for
lazy from photoevents.service.intake.summary import OUTCOMES
lazy from photoevents.settings import Settings

_NAMED_PER_REASON = 10


@click.command("import")
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, readable=False), metavar="SOURCE...")
@mode_option
@click.option("--owner", metavar="NAME", help="Whose photos they are.")
@click.option("--name", metavar="NAME", help="Make all that is filed one event of this name.")
@click.option("--again", is_flag=True, help="Also bring back photos that you deleted from the library.")
@click.option("--incomplete", is_flag=True, help="File cut-off files as they are, rather than hold them back.")
@dry_run_option
@json_option
@library_options
def import_command(settings: Settings, sources: tuple[str, ...], as_json: bool, **fields: Any) -> None:
    """File a card, folder or zip once, and say whether it is all safe."""
    fields["sources"] = [os.path.realpath(source) for source in sources]
    _check(settings, fields)
    summary = _run(settings, **fields)
    if as_json:
        say_json(summary)
    else:
        _report(summary, dry_run=fields["dry_run"])
    if not summary["complete"]:
        raise SystemExit(1)


def _check(settings: Settings, fields: dict[str, Any]) -> None:
    """A wrong call mustn't leave a new library behind."""
    parse(ROUTES["import"], fields)
    Templates.of(settings)
    check_name(fields["name"])
    for source in fields["sources"]:
        refuse_inside_library(source, settings.library)
        if is_archive(source) and not os.path.exists(os.path.join(settings.library, MARKER)):
            list_members(source)


def _run(settings: Settings, **fields: Any) -> Reply:
    # A daemon may have been started with other settings, and its `move` mustn't stand in for our `copy`.
    modes = {source_for(source, settings, mode=fields["mode"]).mode for source in fields["sources"]}
    fields["mode"] = modes.pop() if len(modes) == 1 else None
    fields["ignore"] = list(settings.ignore) or None
    try:
        with reaching(settings, create=not fields["dry_run"]) as client, stopping_on_signals(client) as ticket:
            return client.call("import", ticket=ticket, **fields)
    except NotFound:
        with closing(LocalClient.imagined(settings)) as imagined:
            return imagined.call("import", **fields)


def _report(summary: Reply, *, dry_run: bool) -> None:
    say_moves(summary["moves"])
    _say_left(summary)
    if summary["paused"]:
        say(advised(f"Error: {summary['paused']}"), err=True)
    labels = {"held": "held back", "deleted": "deleted earlier"}
    if dry_run:
        labels |= {"filed": "would be filed", "repaired": "would be repaired"}
    always = ("filed", "duplicate", "ignored", "failed")
    say(", ".join(f"{summary[o]} {labels.get(o, o)}" for o in OUTCOMES if summary[o] or o in always) + ".")
    for note in summary["notes"]:
        say(advised(note))
    say_wrong_clocks(summary["wrong_clocks"])
    say("This was a dry run: nothing has changed." if dry_run else summary["verdict"])


def _say_left(summary: Reply) -> None:
    """Every file that is held back or has failed, and the first few of those that stay for each other reason."""
    problems = {problem["path"] for problem in summary["problems"]}
    counts: Counter[str] = Counter()
    for left in summary["left"]:
        if left["path"] not in problems:
            counts[left["reason"]] += 1
            if counts[left["reason"]] <= _NAMED_PER_REASON:
                say(f"Left behind: {left['path']}: {advised(left['reason'])}.", err=True)
    if more := sum(max(count - _NAMED_PER_REASON, 0) for count in counts.values()):
        say(f"Left behind: {more:,} more, for the same reasons. `--json` names them all.", err=True)
    for problem in summary["problems"]:
        verb = "Held back" if problem["outcome"] == "held" else "Failed"
        say(f"{verb}: {problem['path']}: {advised(problem['reason'])}.", err=True)
