"""`photoevents evaluate`."""

from pathlib import Path

import click

from photoevents.cli.output import json_option, say, say_json
from photoevents.cli.timeline_options import (
    METHOD,
    SOURCE,
    date_order_option,
    granularity_option,
    train_option,
)
from photoevents.detect.methods import METHODS
from photoevents.text import counted, escaped
lazy from photoevents.analysis.evaluation import Result, evaluate
lazy from photoevents.analysis.timeline_sources import as_example, read_records

_HEADINGS = ["Method", "Events", "Precision", "Recall", "F-score", "B-cubed F1", "NMI", "Divergence"]


@click.command("evaluate")
@click.argument("sources", nargs=-1, required=True, type=SOURCE)
@click.option("--method", "methods", type=METHOD, multiple=True, help="May be repeated.  [default: all but joint]")
@granularity_option
@train_option
@date_order_option
@json_option
def evaluate_command(
    sources: tuple[Path, ...],
    methods: tuple[str, ...],
    granularity: float,
    train: tuple[Path, ...],
    date_order: str | None,
    as_json: bool,
) -> None:
    """Score methods against events that you chose.

    Each source is a CSV with `taken` and `event` columns, or a folder that holds one folder of photos for
    each event. Without --train, the methods that learn are cross-validated. No file is changed.
    """
    pictures = any(METHODS[name].needs_pictures for name in methods)
    records = [read_records(path, date_order=date_order, pictures=pictures) for path in sources]
    examples = [as_example(read_records(path, date_order=date_order)) for path in train]
    results = list(evaluate(records, methods, granularity=granularity, examples=examples))
    if as_json:
        for result in results:
            fields = result._asdict()
            scores = fields.pop("scores")._asdict()
            say_json(fields | {name: round(value, 6) for name, value in scores.items()})
    else:
        _print_tables(results)
    for note in (note for source in records for note in source.notes):
        say(note, err=True)


def _print_tables(results: list[Result]) -> None:
    sources = dict.fromkeys(result.source for result in results)
    tables = [_table([result for result in results if result.source == source]) for source in sources]
    if any(result.cross_validated for result in results):
        tables.append("* Cross-validated: each third of the photos is scored after training on the other two.")
    click.echo("\n\n".join(tables))


def _table(results: list[Result]) -> str:
    first = results[0]
    source = escaped(first.source or "Mean of the sources")
    title = f"{source}: {counted(first.photos, 'photo')} in {counted(first.events, 'event')}"
    rows = [_HEADINGS, *map(_cells, results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)]) for row in rows)
    return "\n".join([title, *lines])


def _cells(result: Result) -> list[str]:
    mark = "*" if result.cross_validated else ""
    return [result.method + mark, f"{result.found:,}", *(f"{score:.3f}" for score in result.scores)]
