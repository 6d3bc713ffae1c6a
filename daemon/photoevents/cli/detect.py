"""`photoevents detect`."""

import csv
import io
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from photoevents.cli.output import say
from photoevents.cli.timeline_options import (
    METHOD,
    SOURCE,
    date_order_option,
    granularity_option,
    train_option,
)
from photoevents.detect.methods import METHODS
from photoevents.text import escaped
lazy from photoevents.analysis.detection import rows_with_events
lazy from photoevents.analysis.timeline_sources import as_example, read_records

_ROWS_PER_WRITE = 10_000


@click.command("detect")
@click.argument("source", type=SOURCE)
@click.option("--method", type=METHOD, default="auto", show_default=True, help="How to find the events.")
@click.option("--parts", is_flag=True, help="Add a `part` column: the days and stops within the events.")
@granularity_option
@train_option
@date_order_option
def detect_command(
    source: Path, method: str, parts: bool, granularity: float, train: tuple[Path, ...], date_order: str | None
) -> None:
    """Print a timeline's rows as CSV, each with its event.

    SOURCE is a folder of photos, or a CSV with a `taken` column and, if known, `lat`, `lon`, `owner`,
    `tags` and `uploaded`. The rows keep their order, and no file is changed.
    """
    examples = [as_example(read_records(path, date_order=date_order)) for path in train]
    records = read_records(source, date_order=date_order, pictures=METHODS[method].needs_pictures)
    _print_csv(rows_with_events(records, method, granularity=granularity, examples=examples, parts=parts))
    for note in records.notes:
        say(note, err=True)


def _print_csv(rows: Iterator[list[str]]) -> None:
    if sys.stdout.isatty():
        rows = ([escaped(cell) for cell in row] for row in rows)
    while chunk := list(islice(rows, _ROWS_PER_WRITE)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(chunk)
        # As bytes, so that each cell comes out as it went in, whatever the locale.
        click.echo(text.getvalue().encode(errors="surrogateescape"), nl=False)
