"""What the commands that touch a library share: their options, and the way to the library."""

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
lazy import msgspec

from photoevents.cli.advice import advised, config_given
from photoevents.cli.output import say
from photoevents.errors import PhotoEventsError
lazy from photoevents import settings
lazy from photoevents.api.client import Client, connect
lazy from photoevents.cli.hooks import run_hooks_afterwards
lazy from photoevents.cli.progress import progress_bar
lazy from photoevents.settings import Settings

type Command = Callable[..., None]

mode_option = click.option(
    "--mode",
    type=click.Choice(["copy", "move", "link"], case_sensitive=False),
    help="Copy the files (the default), move them, or hard-link them.",
)
dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would be moved where, and change nothing.")
library_option = click.option(
    "--library", type=click.Path(file_okay=False), metavar="DIR", help="The library's folder."
)
config_option = click.option(
    "--config", type=click.Path(dir_okay=False), help="The settings file, in place of the usual one."
)


def library_options(command: Command) -> Command:
    """Adds `--library` and `--config`, and passes the command its `settings`."""

    @library_option
    @config_option
    @functools.wraps(command)
    def with_settings(library: str | None, config: str | None, **arguments: Any) -> None:
        loaded = settings.load(config_given())
        if library:
            loaded = msgspec.structs.replace(loaded, library=settings.absolute(library))
        try:
            command(settings=loaded, **arguments)
        except PhotoEventsError as error:
            error.args = (advised(str(error)),)
            raise

    return with_settings


def range_options(command: Command) -> Command:
    """Adds `--from` and `--to`, and passes the command its `period`, as fields of a request."""

    @click.option("--from", "since", metavar="DATE", help="The first year, month, day or time, as 2026-08-14.")
    @click.option("--to", "until", metavar="DATE", help="The last one, which is included.")
    @functools.wraps(command)
    def with_period(since: str | None, until: str | None, **arguments: Any) -> None:
        command(period={"from": since, "to": until}, **arguments)

    return with_period


@contextmanager
def reaching(settings: Settings, *, writes: bool = True, create: bool = False, look: bool = False) -> Iterator[Client]:
    """A client for the library, as `connect` gives it, with a progress bar and the hooks if it writes."""

    def on_wait() -> None:
        say(f"Waiting for another command to finish with {settings.library}.", err=True)

    with (
        connect(settings, writes=writes, create=create, look=look, on_wait=on_wait) as client,
        progress_bar(client, writes),
    ):
        if writes and settings.hook:
            run_hooks_afterwards(client, settings)
        yield client


def ask(settings: Settings, name: str, /, **fields: Any) -> dict[str, Any]:
    """Make one call that may change the library."""
    with reaching(settings) as client:
        return client.call(name, **fields)
