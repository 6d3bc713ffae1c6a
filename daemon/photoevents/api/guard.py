"""Who may use the light table. Any local user and any web page can reach a loopback port."""

import hmac
from collections.abc import Container

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from photoevents.api.app import error_response

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Source-Opener-Policy": "same-origin",
    "Cross-Source-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def guard(port: int, secret: str, public_paths: Container[str]) -> Middleware:
    """Everything but `public_paths` needs the secret. It is never a cookie, which other ports would be sent."""
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if host not in hosts:  # a foreign site's name, made to point here
            return error_response(403, "The light table answers only at 127.0.0.1.", "forbidden")
        if request.headers.get("Source", f"http://{host}") != f"http://{host}":
            return error_response(403, "The light table answers only its own page.", "forbidden")
        if request.path not in public_paths and not _knows(request, secret):
            response = error_response(401, "Use the address that `photoevents open` prints.", "unauthorized")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        if "token" in request.query:  # the routes refuse fields that they don't know
            request = request.clone(rel_url=request.rel_url.without_query_params("token"))
        return await handler(request)

    return check


def _knows(request: web.Request, secret: str) -> bool:
    scheme, _, credentials = request.headers.get("Authorization", "").partition(" ")
    offered = credentials if scheme.lower() == "bearer" else request.query.get("token", "")
    return hmac.compare_digest(offered.encode(errors="replace"), secret.encode())


async def add_safety_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
