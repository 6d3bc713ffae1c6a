"""`service install`."""

import os
import sys

import click

from photoevents.cli.options import chosen_config, config_option
from photoevents.cli.output import say
from photoevents.errors import BadInput, PhotoEventsError

UNIT = "photoevents.service"


@click.group("service")
def service_command() -> None:
    """Run in the background, under systemd."""


@service_command.command("install")
@click.option("--print", "only_print", is_flag=True, help="Only print the unit.")
@click.option("--library", type=click.Path(file_okay=False), metavar="DIR", help="The library's folder.")
@config_option
def install_command(only_print: bool, library: str | None, config: str | None) -> None:
    """Install the systemd user unit, and start it."""
    from photoevents import settings

    config = chosen_config(config)
    settings.load(config)  # a mistake is easier to see here than in the journal
    options = [(flag, settings.absolute(path)) for flag, path in (("--config", config), ("--library", library)) if path]
    unit = _unit([word for option in options for word in option])
    if only_print:
        click.echo(unit, nl=False)
        return
    path = os.path.join(os.path.dirname(settings.user_folder("XDG_CONFIG_HOME", "~/.config")), "systemd", "user", UNIT)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(unit)
    except OSError as error:
        raise PhotoEventsError(f"Cannot write {path}: {error.strerror}.") from None
    for arguments in (["daemon-reload"], ["enable", UNIT], ["restart", UNIT]):
        _systemctl(arguments, path)
    say(f"Installed {path}, and started it. `journalctl --user -u photoevents` shows its log.")


def _unit(options: list[str]) -> str:
    import re
    from importlib.resources import files

    # -P keeps the folder that systemd starts in, the user's home, off the import path.
    command = [sys.executable, "-P", "-m", "photoevents", "run", *options]
    lines = [f"ExecStart={' '.join(_quoted(word.replace('$', '$$')) for word in command)}"]
    # The service must find the same settings and database as the commands in this shell.
    bases = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")
    lines += [f"Environment={_quoted(f'{name}={os.environ[name]}')}" for name in bases if os.environ.get(name)]
    template = files("photoevents.cli").joinpath(UNIT).read_text(encoding="utf-8")
    return re.sub(r"(?m)^ExecStart=.*$", lambda _: "\n".join(lines), template)


def _quoted(word: str) -> str:
    """One word of a unit file, in which neither a space nor a specifier means anything."""
    if not word.isprintable():
        raise BadInput(f"A systemd unit can't hold the path {word!r}.")
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return escaped if all(c.isalnum() or c in "/._-" for c in word) else f'"{escaped}"'


def _systemctl(arguments: list[str], path: str) -> None:
    import subprocess

    try:
        subprocess.run(["systemctl", "--user", *arguments], check=True, capture_output=True, text=True)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error.strerror if isinstance(error, OSError) else " ".join(error.stderr.split())
        raise PhotoEventsError(
            f"Wrote {path}, but `systemctl --user {' '.join(arguments)}` failed: {cause}. "
            "Without systemd, start `photoevents run` some other way."
        ) from None
