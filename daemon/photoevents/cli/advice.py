"""Advice that works as it is printed: a suggested command gets the `--library` and `--config` of this one."""

import re
import shlex

import click

lazy from photoevents.settings import absolute

_COMMAND = re.compile(r"`(photoevents [^`]+)`")


def config_given() -> str | None:
    """This command's own `--config`, or else the one before its name."""
    context = click.get_current_context()
    return context.params.get("config") or context.find_root().params.get("config")


def options_given() -> list[str]:
    """This command's `--library` and `--config`, as they can be typed in any folder."""
    paths = {"--library": click.get_current_context().params.get("library"), "--config": config_given()}
    return [word for option, path in paths.items() if path for word in (option, absolute(path))]


def with_options(command: str) -> str:
    """A command line such as `photoevents verify`, for the library that this command was given."""
    return " ".join([command, *map(shlex.quote, options_given())])


def advised(text: str) -> str:
    """The text, with the options added to each `photoevents` command that stands between backticks."""
    return _COMMAND.sub(lambda match: f"`{with_options(match[1])}`", text)
