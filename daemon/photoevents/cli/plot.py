"""`photoevents plot`."""

from importlib.util import find_spec
from pathlib import Path

import click

from photoevents.cli.options import library_options, range_options
from photoevents.cli.output import say
from photoevents.cli.timeline_options import SOURCE, date_order_option, granularity_option
from photoevents.errors import BadInput
lazy from photoevents.analysis.plot_figure import save_plot
lazy from photoevents.analysis.plot_view import Detection, view_of
lazy from photoevents.analysis.timeline_sources import read_records
lazy from photoevents.service.requests import Range
lazy from photoevents.service.views.timeline import read_library
lazy from photoevents.settings import Settings

_SUFFIXES = (".png", ".svg", ".pdf")


@click.command("plot")
@click.argument("source", type=SOURCE, required=False)
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, readable=False),
    default="events.png",
    show_default=True,
    help="A PNG, SVG or PDF file.",
)
@click.option("--method", type=click.Choice(["auto", "similarity"]), help="For a SOURCE.  [default: auto]")
@granularity_option
@date_order_option
@range_options
@library_options
def plot_command(
    settings: Settings,
    source: Path | None,
    period: dict[str, str | None],
    output: Path,
    method: str | None,
    granularity: float,
    date_order: str | None,
) -> None:
    """Draw why events fall where they do.

    Shows the similarity, the novelty at each scale, the tree, and the chosen cut with its reasons. SOURCE
    is a timeline CSV or a folder of photos; without one, it draws the library.
    """
    if output.suffix.lower() not in _SUFFIXES:
        raise BadInput(f"Cannot write {output}: its name must end in .png, .svg or .pdf.")
    if source is None and (method or granularity):
        raise BadInput("The library is drawn as it is filed. --method and --granularity need a SOURCE.")
    if find_spec("matplotlib") is None:
        raise BadInput(
            "Plotting needs matplotlib. Install it beside photoevents, as with `pipx inject photoevents matplotlib`."
        )
    first, last = Range(since=period["from"], until=period["to"]).seconds()
    if source is None:
        detection = read_library(settings)
    else:
        records = read_records(source, date_order=date_order)
        detection = Detection.of_records(records, method or "auto", granularity=granularity)
    save_plot(view_of(detection, start=first, stop=last + 1), output)
    say(str(output))
