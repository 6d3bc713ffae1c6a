"""`verify`."""

import click

from photoevents.cli.advice import advised
from photoevents.cli.options import ask, library_options
from photoevents.cli.output import json_option, say, say_json
from photoevents.text import counted
lazy from photoevents.settings import Settings


@click.command("verify")
@json_option
@library_options
def verify_command(settings: Settings, as_json: bool) -> None:
    """Check every file's checksum, and the database."""
    report = ask(settings, "verify")
    if as_json:
        say_json(report)
    else:
        for finding in report["notes"] + report["problems"]:
            say(f"{finding['kind'].capitalize()}: {finding['path']}: {advised(finding['reason'])}.")
        found = counted(len(report["problems"]), "problem") if report["problems"] else "all is well"
        say(f"Checked {counted(report['checked'], 'file')}: {found}.")
    if report["problems"]:
        raise SystemExit(1)
