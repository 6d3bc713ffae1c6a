"""`photoevents plot`."""

from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import click

from photoevents.cli.output import say
from photoevents.cli.timeline_options import SOURCE, date_order_option, granularity_option
from photoevents.errors import BadInput
from photoevents.times import DAY, to_seconds

_SUFFIXES = (".png", ".svg", ".pdf")
_DATE = click.DateTime(["%Y-%m-%d"])


@click.command("plot")
@click.argument("source", type=SOURCE)
@click.option("--from", "first", type=_DATE, help="The first day to draw.")
@click.option("--to", "last", type=_DATE, help="The last day to draw.")
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, readable=False),
    default="events.png",
    show_default=True,
    help="A PNG, SVG or PDF file.",
)
@click.option("--method", type=click.Choice(["auto", "similarity"]), default="auto", show_default=True)
@granularity_option
@date_order_option
def plot_command(
    source: Path,
    first: datetime | None,
    last: datetime | None,
    output: Path,
    method: str,
    granularity: float,
    date_order: str | None,
) -> None:
    """Draw why events fall where they do.

    Shows the similarity, the novelty at each scale, the tree and the chosen cut. SOURCE is a timeline CSV
    or a folder of photos.
    """
    if output.suffix.lower() not in _SUFFIXES:
        raise BadInput(f"Cannot write {output}: its name must end in .png, .svg or .pdf.")
    if find_spec("matplotlib") is None:
        raise BadInput("Plotting needs matplotlib. Install the plot extra: pip install 'photoevents[plot]'")
    from photoevents.service.plot_figure import save_plot
    from photoevents.service.plot_view import Detection, view_of
    from photoevents.service.timeline_sources import read_records

    records = read_records(source, date_order=date_order)
    detection = Detection.of_records(records, method, granularity=granularity)
    start, stop = (None if day is None else to_seconds(day) + add for day, add in ((first, 0), (last, DAY)))
    save_plot(view_of(detection, start=start, stop=stop), output)
    say(str(output))
