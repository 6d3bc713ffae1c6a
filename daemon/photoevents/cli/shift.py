"""`photoevents shift`."""

import click

from photoevents.cli.arguments import photo_named
from photoevents.cli.options import ask, library_options, range_options
from photoevents.cli.output import json_option
from photoevents.cli.reports import Reply, show_events
lazy from photoevents.settings import Settings


@click.command("shift")
@click.option("--camera", metavar="NAME", help="The camera, or a part of its name.")
@range_options
@click.option("--by", metavar="OFFSET", help="What to add to its clock, as +1h30m, -2d or +9y120d.")
@click.option("--photo", metavar="PHOTO", help="One of its photos, by path or id.")
@click.option("--taken", metavar="TIME", help="When that photo was really taken, as 2026-08-14T09:30:00.")
@click.option("--right", is_flag=True, help="Say that the clock is right, which ends its notice. The same as --by 0s.")
@json_option
@library_options
def shift_command(
    settings: Settings, period: Reply, photo: str | None, right: bool, as_json: bool, **fields: str | None
) -> None:
    """Correct a camera's clock, and refile its photos.

    Give --by, or else --photo and --taken. The range is in the times that the photos have now. With --photo and
    no range, it is the run of photos flagged for a wrong clock, or else that photo's event. No file's bytes change.
    """
    if right:
        if fields["by"] or fields["taken"]:
            raise click.UsageError("--right changes no time, so it can't go with --by or --taken.")
        fields["by"] = "0s"
    show_events(ask(settings, "shift", photo=photo and photo_named(photo), **period, **fields), as_json)
