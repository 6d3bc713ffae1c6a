"""Hooks without a daemon: a command that changes the library runs them itself."""

from contextlib import suppress

import click

from photoevents.api.client import Client
from photoevents.api.local import LocalClient
from photoevents.cli.output import say
from photoevents.errors import PhotoEventsError
from photoevents.settings import Settings
lazy from photoevents.service.daemon.hooks import Courier, distinct
lazy from photoevents.service.location import locate
lazy from photoevents.service.operations.hook_queues import HookQueues


def run_hooks_afterwards(client: Client, settings: Settings) -> None:
    """Call this before the work. The hooks run once the command has said its result and freed the library."""
    if not isinstance(client, LocalClient):
        return
    location, hooks = locate(settings.library), distinct(settings.hook)
    with suppress(OSError, PhotoEventsError):  # each hook then meets the fault itself, and reports it
        HookQueues(location).enrol(hooks)

    def run_hooks() -> None:
        for hook in hooks:
            if failure := Courier(hook, location).deliver():
                say(failure, err=True)

    click.get_current_context().call_on_close(run_hooks)
