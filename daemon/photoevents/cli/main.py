"""The `photoevents` command. A subcommand's module is imported only when that subcommand is used."""

import atexit
import gc
import importlib
import os

import click

from photoevents import __version__
from photoevents.cli.options import config_option
from photoevents.cli.output import say
from photoevents.errors import PhotoEventsError

# Each command's module, in the order that `--help` lists them.
MODULES = {
    "run": "run",
    "import": "import_",
    "events": "events",
    "status": "events",
    "watch": "events",
    "open": "run",
    "rename": "corrections",
    "split": "corrections",
    "merge": "corrections",
    "move": "corrections",
    "shift": "shift",
    "refile": "refile",
    "release": "refile",
    "undo": "undo",
    "verify": "verify",
    "inspect": "inspect",
    "detect": "detect",
    "evaluate": "evaluate",
    "learn": "learn",
    "plot": "plot",
    "service": "service",
}


class Commands(click.Group):
    """Finds `NAME_command` in the command's module, and turns errors into text and exit codes."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in MODULES:
            return None
        module = importlib.import_module(f"photoevents.cli.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_command")
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except PhotoEventsError as error:
            say(f"Error: {error}", err=True)
            ctx.exit(error.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="photoevents")
@config_option
def main(config: str | None) -> None:
    """File photos into one folder per event."""
    # Our objects are many and free of cycles, so Python's usual pace of collection would only cost time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Our arrays are too small to share out, and numpy's idle threads would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
