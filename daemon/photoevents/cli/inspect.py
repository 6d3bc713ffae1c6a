"""`photoevents inspect`."""

from typing import Any

import click

from photoevents.cli.output import json_option, say, say_json
lazy from photoevents.analysis.inspection import Inspected, inspect
lazy from photoevents.media.facts import Clock, Kind
lazy from photoevents.times import format_offset, format_time


@click.command("inspect")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@json_option
@click.pass_context
def inspect_command(context: click.Context, paths: tuple[str, ...], as_json: bool) -> None:
    """Show when, where and with what each file was taken.

    A folder stands for all the photos, videos and sidecars under it. Nothing is changed.
    """
    failed = False
    for result in inspect(paths):
        if result.error:
            say(f"Cannot read {result.path}: {result.error}.", err=True)
            failed = True
        elif as_json:
            say_json(_record(result))
        else:
            say(_line(result))
    context.exit(1 if failed else 0)


def _record(result: Inspected) -> dict[str, Any]:
    facts = result.facts
    return {
        "path": result.path,
        "taken": format_time(result.taken_seconds),
        "utc_offset": format_offset(result.offset_seconds),
        "lat": None if facts.lat is None else round(facts.lat, 6),
        "lon": None if facts.lon is None else round(facts.lon, 6),
        "camera": facts.camera,
        "time_source": facts.time_source.value,
        "problem": result.problem,
    }


def _line(result: Inspected) -> str:
    if result.facts.kind is Kind.OTHER:
        return f"{result.path}: not a photo, video or sidecar"
    record = _record(result)
    taken = record["taken"]
    if taken and result.facts.clock is Clock.DAY:
        taken = taken.partition("T")[0]
    parts = (
        f"{taken}{record['utc_offset'] or ''} ({record['time_source']})" if taken else "no date",
        record["lat"] is not None and f"{record['lat']:.5f},{record['lon']:.5f}",
        record["camera"],
        result.problem and f"incomplete: {result.problem}",
    )
    return f"{result.path}: {'  '.join(part for part in parts if part)}"
