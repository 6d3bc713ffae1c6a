"""`run` and `open`."""

lazy import json
lazy import logging
lazy import threading
lazy import webbrowser

import click
lazy import msgspec

from photoevents.cli.advice import options_given
from photoevents.cli.options import library_options, mode_option, reaching
from photoevents.cli.output import say
from photoevents.text import escaped
lazy from photoevents.api.light_table import Opening
lazy from photoevents.api.remote import RemoteClient
lazy from photoevents.api.server import serve
lazy from photoevents.api.tickets import ticket_address
lazy from photoevents.service.intake.sources import source_for
lazy from photoevents.settings import Mode, Settings, absolute


def _log_to_standard_error() -> None:
    class Escaped(logging.Formatter):
        def formatMessage(self, record: logging.LogRecord) -> str:
            return escaped(super().formatMessage(record))

    handler = logging.StreamHandler()
    handler.setFormatter(Escaped())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("photoevents").setLevel(logging.INFO)
    logging.getLogger("aiohttp.server").setLevel(logging.CRITICAL)  # a malformed request is the client's problem
    logging.getLogger("apscheduler.scheduler").setLevel(logging.ERROR)


@click.command("run")
@click.argument("inboxes", nargs=-1, type=click.Path(file_okay=False), metavar="[INBOX]...")
@click.option("--socket", type=click.Path(dir_okay=False, readable=False), metavar="PATH", help="Where to listen.")
@mode_option
@library_options
def run_command(settings: Settings, inboxes: tuple[str, ...], socket: str | None, mode: Mode | None) -> None:
    """Watch the inboxes, file what arrives, and serve the socket."""
    _log_to_standard_error()
    if socket:
        settings = msgspec.structs.replace(settings, socket=absolute(socket))
    paths = list(map(absolute, inboxes)) or [inbox.path for inbox in settings.inbox]
    sources = {source.path: source for source in (source_for(path, settings, mode=mode) for path in paths)}
    serve(settings, list(sources.values()), options=options_given())


def _open_browser(url: str) -> None:
    try:
        opened = webbrowser.open(ticket_address(url))
    except OSError:
        opened = False
    if not opened:
        click.echo("No browser could be started. Open that address in yours.", err=True)


@click.command("open")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--renew", is_flag=True, help="Make a new secret, which locks out all who have the old one.")
@library_options
def open_command(settings: Settings, no_browser: bool, renew: bool) -> None:
    """Show the light table in a browser.

    A running daemon serves it. Otherwise this command does, until it is stopped.
    """

    def show(urls: list[str]) -> None:
        for url in urls:
            say(url)
        if not no_browser:
            threading.Thread(target=_open_browser, args=[urls[0]]).start()

    with reaching(settings, writes=False, create=True) as client:
        if isinstance(client, RemoteClient):
            reply = client.request("POST", "/v1/open", json.dumps({"renew": renew}))
            show([reply["url"], *reply["other_urls"]])
            return
    _log_to_standard_error()
    serve(settings, [], options=options_given(), opening=Opening(show=show, renew=renew))
