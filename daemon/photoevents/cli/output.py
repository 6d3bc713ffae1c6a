"""Printing. Whatever came from a file name or from metadata passes through `escaped` first."""

from typing import Any
lazy import json

import click

from photoevents.text import escaped

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")


def say(line: str = "", *, err: bool = False) -> None:
    """Print one line, to standard error with `err`."""
    click.echo(escaped(line), err=err)


def say_json(record: Any) -> None:
    click.echo(json.dumps(record))
