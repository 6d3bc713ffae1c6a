"""The light table's listener: the socket's routes, thumbnails and the page, on loopback and behind a secret."""

import asyncio
import secrets
import socket
from functools import partial
from pathlib import Path

from aiohttp import web

from photoevents import system
from photoevents.api import thumbnails, tickets
from photoevents.api.app import Api
from photoevents.api.guard import add_safety_headers, guard

_WEB = Path(__file__).parents[1] / "web"
# Spelled out, since a system's own table may be wrong, and `nosniff` makes the browser believe it.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


class LightTable:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._secret = secrets.token_urlsafe(32)
        self._tickets = tickets.Tickets()
        self._starting = asyncio.Lock()
        self._runner: web.AppRunner | None = None

    async def start(self) -> str:
        """Listen, unless it does already, and return the address with its secret."""
        async with self._starting:
            self._runner = self._runner or await self._listen()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/?token={self._secret}"

    async def stop(self) -> None:
        """Stop listening."""
        if runner := self._runner:
            self._runner = None
            await runner.cleanup()

    async def _listen(self) -> web.AppRunner:
        listener = socket.create_server(("127.0.0.1", 0))
        runner = web.AppRunner(self._application(listener.getsockname()[1]), access_log=None, shutdown_timeout=1)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        return runner

    def _application(self, port: int) -> web.Application:
        files, pictures = _static_files(), thumbnails.Thumbnails(self._api)
        app = self._api.application(guard(port, self._secret, {*files, tickets.ENTER_PATH}))
        app.add_routes(web.get(address, partial(_serve_file, path)) for address, path in files.items())
        app.router.add_get(thumbnails.ROUTE.path, pictures.handle)
        app.router.add_post(tickets.ISSUE_PATH, self._issue_ticket)
        app.router.add_get(tickets.ENTER_PATH, self._enter, allow_head=False)
        app.on_response_prepare.append(add_safety_headers)
        app.on_cleanup.append(lambda _: pictures.close())
        return app

    async def _issue_ticket(self, _: web.Request) -> web.Response:
        return web.json_response({"ticket": self._tickets.issue()})

    async def _enter(self, request: web.Request) -> web.Response:
        """Without a good ticket, the page itself says how to get in."""
        client, server = request.get_extra_info("peername"), request.get_extra_info("sockname")
        is_own = client and await asyncio.to_thread(system.is_own_connection, client, server)
        admitted = is_own and self._tickets.redeem(request.query.get("ticket", ""))
        return web.Response(status=303, headers={"Location": f"/?token={self._secret}" if admitted else "/"})


def _static_files() -> dict[str, Path]:
    """Each by its address, so that no request's path ever reaches the disk."""
    files = {f"/{path.relative_to(_WEB)}": path for path in _WEB.rglob("*") if path.suffix in _TYPES}
    return files | {"/": _WEB / "index.html"}


async def _serve_file(path: Path, _: web.Request) -> web.Response:
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")
