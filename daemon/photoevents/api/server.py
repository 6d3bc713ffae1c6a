"""The daemon's life: take the lock, listen, watch, and stop cleanly on a signal."""

import asyncio
import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, ExitStack, closing, suppress

from aiohttp import web

from photoevents import system
from photoevents.api import sockets
from photoevents.api.addresses import parse_listen
from photoevents.api.app import Api
from photoevents.api.light_table import LightTable, Opening
from photoevents.errors import BadInput, Busy
from photoevents.filing.names import Templates
from photoevents.service.daemon.hook_calls import check_hooks
from photoevents.service.daemon.lifecycle import Daemon
from photoevents.service.intake.sources import Source, refuse_inside_library
from photoevents.service.library import Library
from photoevents.service.location import Location, locate
from photoevents.service.lock import Lock
from photoevents.settings import Settings

log = logging.getLogger(__name__)


def check_settings(settings: Settings) -> None:
    """Refuse the settings that a daemon couldn't run with."""
    parse_listen(settings.listen)
    Templates.of(settings)
    check_hooks(settings.hook)


def serve(
    settings: Settings, inboxes: Sequence[Source], *, options: Sequence[str] = (), opening: Opening | None = None
) -> None:
    """Run until SIGTERM or SIGINT. With `opening`, serve the light table at once.

    `options` are the words that lead a command to this library, for the advice that the light table gives.
    """
    check_settings(settings)
    for inbox in inboxes:
        refuse_inside_library(inbox.path, settings.library)
        if os.path.exists(inbox.path) and not os.path.isdir(inbox.path):
            raise BadInput(f"The inbox {inbox.path} is a file. Choose a folder.")
    location = locate(settings.library, create=True)
    system.use_one_heap()
    with ExitStack() as stack:
        # Until the loop takes the signal over, there is no work to finish.
        earlier_handler = signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        stack.callback(signal.signal, signal.SIGTERM, earlier_handler)
        lock = stack.enter_context(closing(Lock(location)))
        _wait_for(lock, location)
        stack.callback(lock.release)
        library = stack.enter_context(closing(Library(location, settings)))
        if inboxes:
            library.adopt_settings()
        path = settings.socket or sockets.default_path(location.library_id)
        listener = stack.enter_context(sockets.bind(path))
        stack.callback(_remove, path)
        lock.announce(path)
        asyncio.run(_serve(Daemon(library, inboxes), listener, options, opening))


def _wait_for(lock: Lock, location: Location) -> None:
    tries = 0
    while not lock.take():
        tries += 1
        if tries >= 5 and (path := lock.socket_path()):
            raise Busy(f"Another photoevents is already running on {location.root}. Its socket is {path}.")
        if tries == 20:
            log.info("Waiting for another command to finish with %s.", location.root)
        time.sleep(0.05)


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


async def _serve(daemon: Daemon, listener: socket.socket, options: Sequence[str], opening: Opening | None) -> None:
    stopped = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)
    api = Api(daemon)
    light_table = LightTable(api, options=options)
    app = api.application()
    app.router.add_post("/v1/open", light_table.handle_open)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    async with AsyncExitStack() as stack:  # undone last to first
        stack.push_async_callback(runner.cleanup)
        stack.push_async_callback(light_table.stop)
        stack.callback(api.close)
        if opening or light_table.is_wanted():  # before any work starts, since a wrong `listen` ends the run
            await light_table.start(renew=bool(opening and opening.renew))
        stack.push_async_callback(asyncio.to_thread, daemon.stop)
        daemon.start()
        await web.SockSite(runner, listener).start()
        for inbox in daemon.library.activity.inboxes:
            log.info("Drop photos into %s", inbox)
        log.info("Events are filed in %s", daemon.library.location.root)
        log.info("Listening at %s", listener.getsockname())
        system.notify_service_manager("READY=1")
        if opening:
            opening.show(await light_table.start())
        await stopped.wait()
        system.notify_service_manager("STOPPING=1")
