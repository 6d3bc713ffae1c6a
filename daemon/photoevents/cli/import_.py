"""`import`."""

import os
from typing import TYPE_CHECKING, Any

import click

from photoevents.cli.options import dry_run_option, library_options, mode_option, reaching
from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.reports import Reply, counted, say_moves, say_wrong_clocks

if TYPE_CHECKING:
    from photoevents.settings import Settings


@click.command("import")
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, readable=False), metavar="SOURCE...")
@mode_option
@click.option("--owner", metavar="NAME", help="Whose photos they are.")
@click.option("--again", is_flag=True, help="Also bring back photos that you deleted from the library.")
@click.option("--incomplete", is_flag=True, help="File cut-off files as they are, rather than hold them back.")
@dry_run_option
@json_option
@library_options
def import_command(settings: "Settings", sources: tuple[str, ...], as_json: bool, **fields: Any) -> None:
    """File a card or folder once, and say whether it is all safe."""
    summary = _run(settings, sources=[os.path.realpath(source) for source in sources], **fields)
    if as_json:
        say_json(summary)
    else:
        _report(summary, dry_run=fields["dry_run"])
    if not summary["complete"]:
        raise SystemExit(1)


def _run(settings: "Settings", **fields: Any) -> Reply:
    from contextlib import closing

    from photoevents.api.local import LocalClient
    from photoevents.api.routes import ROUTES, parse
    from photoevents.errors import NotFound
    from photoevents.service.intake.sources import refuse_inside_library, source_for
    from photoevents.service.library import templates_of

    # A wrong call mustn't leave a new library behind.
    parse(ROUTES["import"], fields)
    templates_of(settings)
    for source in fields["sources"]:
        refuse_inside_library(source, settings.library)
    # A daemon may have been started with other settings, and its `move` mustn't stand in for our `copy`.
    modes = {source_for(source, settings, mode=fields["mode"]).mode for source in fields["sources"]}
    fields["mode"] = modes.pop() if len(modes) == 1 else None
    try:
        with reaching(settings, create=not fields["dry_run"]) as client:
            return client.call("import", **fields)
    except NotFound:
        with closing(LocalClient.imagined(settings)) as imagined:
            return imagined.call("import", **fields)


def _report(summary: Reply, *, dry_run: bool) -> None:
    from photoevents.service.intake.summary import OUTCOMES

    say_moves(summary["moves"])
    for problem in summary["problems"]:
        verb = "Held back" if problem["outcome"] == "held" else "Failed"
        say(f"{verb}: {problem['path']}: {problem['reason']}.", err=True)
    if summary["paused"]:
        say(f"Error: {summary['paused']}", err=True)
    labels = {
        "filed": "would be filed" if dry_run else "filed",
        "held": "held back",
        "deleted": "deleted earlier",
    }
    always = ("filed", "duplicate", "ignored", "failed")
    say(", ".join(f"{summary[o]} {labels.get(o, o)}" for o in OUTCOMES if summary[o] or o in always) + ".")
    for note in summary["notes"]:
        say(note)
    say_wrong_clocks(summary["wrong_clocks"])
    say("This was a dry run: nothing has changed." if dry_run else _verdict(summary))


def _verdict(summary: Reply) -> str:
    if not summary["complete"]:
        hint = " `--incomplete` files cut-off files as they are." if summary["held"] else ""
        return f"Some files are not in the library, so the card is not safe to format.{hint}"
    absent = []
    if summary["deleted"]:
        absent.append(f"{counted(summary['deleted'], 'file')} that you deleted from it (`--again` brings them back)")
    if summary["edited"]:
        absent.append(f"the unedited form of {counted(summary['edited'], 'file')} that you have edited there")
    if absent:
        return f"The library has everything except {' and '.join(absent)}."
    if not summary["filed"] + summary["duplicate"]:
        return "There were no photos to file."
    return "Every photo is safe in the library."
