"""Who may use the light table. Any local user and any web page can reach a loopback port."""

import asyncio
from collections.abc import Container, Sequence
from weakref import WeakKeyDictionary

from aiohttp import web
from aiohttp.typedefs import Handler

from photoevents.api.addresses import Address, is_loopback
from photoevents.api.app import error_response
from photoevents.api.peers import is_own_connection
from photoevents.api.sessions import Sessions

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_PROXY_ADVICE = "Behind a reverse proxy, add the proxy's URL to the setting `listen`."


class Guard:
    """Everything but `public_paths` needs the secret. It is never a cookie, which other ports would be sent.

    Another user of this machine is refused even with the secret. They could have got it by serving a page of their
    own on our port while we were down. A reverse proxy hides who is asking, so behind one the secret alone decides.
    """

    def __init__(
        self, address: Address, sessions: Sessions, *, public_paths: Container[str], options: Sequence[str]
    ) -> None:
        self._address, self._sessions = address, sessions
        self._public_paths, self._options = public_paths, options
        self._is_own: WeakKeyDictionary[asyncio.BaseTransport, bool] = WeakKeyDictionary()

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuse the request, or pass it on."""
        if problem := await self._problem(request):
            return error_response(403, f"{problem} {_PROXY_ADVICE}", "forbidden")
        if request.path not in self._public_paths and not self._sessions.admits(_credentials(request)):
            return await self._unauthorized(request)
        if "token" in request.query:  # the routes refuse fields that they don't know
            request = request.clone(rel_url=request.rel_url.without_query_params("token"))
        return await handler(request)

    async def is_own(self, request: web.Request) -> bool:
        """Whether the request comes from a program of this user on this machine."""
        transport = request.transport
        if transport is None:
            return False
        if transport not in self._is_own:
            client, server = (transport.get_extra_info(end)[:2] for end in ("peername", "sockname"))
            is_own = _is_local(transport) and await asyncio.to_thread(is_own_connection, client, server)
            self._is_own[transport] = is_own
        return self._is_own[transport]

    async def _problem(self, request: web.Request) -> str | None:
        transport, proxies = request.transport, self._address.proxies
        if transport is None:
            return "The connection has been closed."
        host = request.headers.get("Host", "").lower()
        if not self._address.answers_to(host, reached_at=transport.get_extra_info("sockname")[0]):
            return "The light table doesn't answer to that name."
        own_origin = f"http://{host}"
        if request.headers.get("Origin", own_origin) not in (own_origin, *proxies):
            return "The light table answers only its own page."
        if not proxies and _is_local(transport) and not await self.is_own(request):
            return "The light table answers only the user who runs it."
        return None

    async def _unauthorized(self, request: web.Request) -> web.Response:
        reply = {"error": "Use the address that `photoevents open` prints.", "code": "unauthorized"}
        # The options that this command needs hold the library's path, which is no stranger's business.
        is_trusted = not self._address.proxies and await self.is_own(request)
        options = self._options if is_trusted else ()
        return web.json_response({**reply, "options": options}, status=401, headers={"WWW-Authenticate": "Bearer"})


def _is_local(transport: asyncio.BaseTransport) -> bool:
    client, server = (transport.get_extra_info(end)[0] for end in ("peername", "sockname"))
    return bool(client == server) or is_loopback(client)


def _credentials(request: web.Request) -> str:
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    return credentials if scheme.lower() == "bearer" else request.query.get("token", "")


async def add_safety_headers(_: web.Request, response: web.StreamResponse) -> None:
    """Keep other sites from framing, reading or scripting any reply."""
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
