"""The light table's listener: the socket's routes, the photos' files and the page, behind a secret."""

import asyncio
import logging
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from aiohttp import web

from photoevents.api import ports, sessions, tickets
from photoevents.api.addresses import Address, parse_listen
from photoevents.api.app import Api
from photoevents.api.bookmark import Bookmark, load_bookmark, new_secret, save_bookmark
from photoevents.api.guard import Guard, add_safety_headers
from photoevents.api.photo_routes import PhotoRoutes
from photoevents.errors import BadInput, Busy

log = logging.getLogger(__name__)

_WEB = Path(__file__).parents[1] / "web"
# Spelled out, since a system's own table may be wrong, and `nosniff` makes the browser believe it.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class Opening(NamedTuple):
    """What `photoevents open` asks of a daemon that it starts itself."""

    show: Callable[[list[str]], None]  # is given the addresses
    renew: bool


class _Open(msgspec.Struct, forbid_unknown_fields=True):
    renew: bool = False


class LightTable:
    """`options` are the words that lead a command to this library, for the advice that the page gives."""

    def __init__(self, api: Api, *, options: Sequence[str]) -> None:
        self._api, self._options = api, options
        self._address = parse_listen(api.daemon.library.settings.listen)
        self._data_folder = api.daemon.library.location.data_folder
        self._starting = asyncio.Lock()
        self._runner: web.AppRunner | None = None
        self._urls: list[str] = []

    def is_wanted(self) -> bool:
        """Whether an earlier run was asked to serve it, or `listen` is set."""
        return bool(self._api.daemon.library.settings.listen or load_bookmark(self._data_folder))

    async def start(self, *, renew: bool = False) -> list[str]:
        """Listen, unless it does already. Returns its addresses with their secret, first the one for this machine."""
        async with self._starting:
            if renew:
                await self.stop()  # which ends the streams that the old secret has opened
            if not self._runner:
                await self._listen(renew=renew)
        return self._urls

    async def handle_open(self, http: web.Request) -> web.Response:
        """The socket's `POST /v1/open`."""
        try:
            request = msgspec.json.decode((await http.read()).strip() or b"{}", type=_Open)
        except (msgspec.DecodeError, ValueError) as error:
            raise BadInput(f"The request is wrong: {error}.") from None
        url, *others = await self.start(renew=request.renew)
        return web.json_response({"url": url, "other_urls": others})

    async def stop(self) -> None:
        """Stop listening."""
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()

    async def _listen(self, *, renew: bool) -> None:
        saved = load_bookmark(self._data_folder)
        listener, is_as_before = self._bind(saved)
        with ExitStack() as on_failure:
            on_failure.enter_context(listener)
            secret = saved.secret if saved and is_as_before and not renew else new_secret()
            bookmark = Bookmark(port=listener.getsockname()[1], secret=secret)
            if bookmark != saved:
                save_bookmark(self._data_folder, bookmark)
            on_failure.pop_all()
        application = _application(self._api, self._address, secret, self._options)
        self._runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()
        origins = self._address.origins(bookmark.port)
        self._urls = [f"{origin}/?token={secret}" for origin in origins]
        log.info("The light table is at %s", " and ".join(origins))

    def _bind(self, saved: Bookmark | None) -> tuple[socket.socket, bool]:
        """A listening socket, and whether the secret may stay. It may not if a browser could have given it away."""
        host, port = self._address.host, self._address.port or (saved and saved.port)
        if not port:
            return ports.bind_any(host), False
        if listener := ports.bind(host, port):
            return listener, saved is not None and saved.port == port
        if self._address.port:
            if saved and saved.port == port:
                save_bookmark(self._data_folder, Bookmark(port=port, secret=new_secret()))
            raise Busy(f"Another program listens at {host}, port {port}. Stop it, or change the setting `listen`.")
        log.warning("Another program has port %d, so the light table gets a new address and a new secret.", port)
        return ports.bind_any(host), False


def _application(api: Api, address: Address, secret: str, options: Sequence[str]) -> web.Application:
    files, pictures = _static_files(), PhotoRoutes(api)
    ticket_desk, page_sessions = tickets.Tickets(), sessions.Sessions(secret)
    public_paths = {*files, tickets.ENTER_PATH, sessions.PROOF_PATH}
    guard = Guard(address, page_sessions, public_paths=public_paths, options=options)

    async def start_session(_: web.Request) -> web.Response:
        return web.json_response({**page_sessions.start(), "options": options})

    async def prove(request: web.Request) -> web.Response:
        return web.json_response({"answer": page_sessions.answer(request.query.get("challenge", ""))})

    async def issue_ticket(_: web.Request) -> web.Response:
        return web.json_response({"ticket": ticket_desk.issue()})

    async def enter(request: web.Request) -> web.Response:
        """Without a good ticket, the page itself says how to get in."""
        admitted = await guard.is_own(request) and ticket_desk.redeem(request.query.get("ticket", ""))
        return web.Response(status=303, headers={"Location": f"/?token={secret}" if admitted else "/"})

    app = api.application(guard.check)
    app.add_routes(web.get(target, partial(_serve_file, path)) for target, path in files.items())
    app.add_routes(pictures.routes())
    app.router.add_post(sessions.START_PATH, start_session)
    app.router.add_get(sessions.PROOF_PATH, prove)
    app.router.add_post(tickets.ISSUE_PATH, issue_ticket)
    app.router.add_get(tickets.ENTER_PATH, enter, allow_head=False)
    app.on_response_prepare.append(add_safety_headers)
    app.on_cleanup.append(lambda _: pictures.close())
    return app


def _static_files() -> dict[str, Path]:
    """Each by its address, so that no request's path ever reaches the disk."""
    files = {f"/{path.relative_to(_WEB)}": path for path in _WEB.rglob("*") if path.suffix in _TYPES}
    return files | {"/": _WEB / "index.html"}


async def _serve_file(path: Path, _: web.Request) -> web.Response:
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")
