"""The options of the commands that read timelines from CSV files and folders."""

from pathlib import Path

import click

from photoevents.detect.methods import METHODS, MOST_GRANULARITY

# The readers report a missing or unreadable source themselves, with its cause.
SOURCE = click.Path(path_type=Path, readable=False)
METHOD = click.Choice(list(METHODS), case_sensitive=False)

granularity_option = click.option(
    "--granularity",
    type=click.FloatRange(-MOST_GRANULARITY, MOST_GRANULARITY),
    default=0.0,
    metavar="G",
    help="Above 0 for finer events, below 0 for coarser ones.",
)
train_option = click.option(
    "--train",
    type=SOURCE,
    multiple=True,
    metavar="SOURCE",
    help="A labelled CSV or a tree of event folders, for auto and the other methods that learn. May be repeated.",
)
date_order_option = click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy", "ymd"], case_sensitive=False),
    help="How to read dates such as 01/02/2024, where the CSV doesn't settle it.",
)
