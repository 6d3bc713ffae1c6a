"""`service install`."""

import os
import sys
lazy import getpass
lazy import re
lazy import shlex
lazy import subprocess
lazy from importlib.resources import files

import click

from photoevents.cli.advice import config_given, options_given
from photoevents.cli.options import config_option, library_option
from photoevents.cli.output import say
from photoevents.errors import BadInput, PhotoEventsError
lazy from photoevents import settings
lazy from photoevents.api.server import check_settings

UNIT = "photoevents.service"
_LINGERING_USERS = "/var/lib/systemd/linger"  # logind keeps an empty file for each
_LOG = "`journalctl --user -u photoevents` shows its log."


@click.group("service")
def service_command() -> None:
    """Run in the background, under systemd."""


@service_command.command("install")
@click.option("--print", "only_print", is_flag=True, help="Only print the unit.")
@library_option
@config_option
def install_command(only_print: bool, **_: str | None) -> None:
    """Install the systemd user unit, start it, and keep it running while you are logged out."""
    check_settings(settings.load(config_given()))  # a mistake is easier to see here than in the journal
    unit = _unit(options_given())
    if only_print:
        click.echo(unit, nl=False)
        return
    config_home = os.path.dirname(settings.user_folder("XDG_CONFIG_HOME", "~/.config"))
    path = os.path.join(config_home, "systemd", "user", UNIT)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "w", encoding="utf-8") as file:
            file.write(unit)
    except OSError as error:
        raise PhotoEventsError(f"Cannot write {path}: {error.strerror}.") from None
    lingering = _turn_on_lingering()  # first, since it starts the user's systemd if no login has
    for arguments in (["daemon-reload"], ["enable", UNIT]):
        if cause := _failure_of("systemctl", "--user", *arguments):
            raise PhotoEventsError(
                f"Wrote {path}, but `systemctl --user {' '.join(arguments)}` failed: {cause}. {lingering} "
                "Without systemd, start `photoevents run` some other way."
            )
    say(f"Installed {path}. Starting it, as soon as no other command holds the library.")
    if cause := _failure_of("systemctl", "--user", "restart", UNIT):
        raise PhotoEventsError(f"The service didn't start: {cause}. {_LOG} {lingering}")
    say(f"It is running. {_LOG}")
    say(lingering)


def _turn_on_lingering() -> str:
    """Without it, systemd stops a user's services when their last login ends. Returns what to tell the user."""
    user = getpass.getuser()
    is_on = os.path.exists(os.path.join(_LINGERING_USERS, user))
    if not is_on and (cause := _failure_of("loginctl", "--no-ask-password", "enable-linger", user)):
        return (
            f"It will stop when your last login ends, because lingering couldn't be turned on ({cause}). "
            f"To keep it running, run `sudo loginctl enable-linger {shlex.quote(user)}`."
        )
    return "Lingering is on, so it starts at boot and keeps running after you log out."


def _unit(options: list[str]) -> str:
    # -P keeps the folder that systemd starts in, the user's home, off the import path.
    command = [sys.executable, "-P", "-m", "photoevents", "run", *options]
    lines = [f"ExecStart={' '.join(_quoted(word.replace('$', '$$')) for word in command)}"]
    # The service must find the same settings, database and hooks' programs as the commands in this shell.
    names = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "PATH")
    lines += [f"Environment={_quoted(f'{name}={os.environ[name]}')}" for name in names if os.environ.get(name)]
    template = files("photoevents.cli").joinpath(UNIT).read_text(encoding="utf-8")
    return re.sub(r"(?m)^ExecStart=.*$", lambda _: "\n".join(lines), template)


def _quoted(word: str) -> str:
    """One word of a unit file, in which neither a space nor a specifier means anything."""
    if not word.isprintable():
        raise BadInput(f"A systemd unit can't hold the path {word!r}.")
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return escaped if all(c.isalnum() or c in "/._-" for c in word) else f'"{escaped}"'


def _failure_of(*command: str) -> str | None:
    """Run it, and return why it failed, if it did."""
    # `su` and `sudo` don't say where the user's systemd listens.
    environment = {"XDG_RUNTIME_DIR": f"/run/user/{os.getuid()}"} | dict(os.environ)
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=environment)
    except OSError as error:
        return f"{command[0]}: {error.strerror}"
    complaint = " ".join(done.stderr.split()).rstrip(".")
    return (complaint or f"exit code {done.returncode}") if done.returncode else None
