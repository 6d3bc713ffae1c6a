"""The routes as an aiohttp application. The socket and the light table each serve one."""

import asyncio
import json
import logging
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from photoevents.api.routes import ROUTES, Route, parse, read
from photoevents.errors import BadInput, PhotoEventsError
from photoevents.service import operations
from photoevents.service.daemon.lifecycle import Daemon
from photoevents.service.replies import Reply
from photoevents.service.requests import ListChanges, Request

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 4 << 20  # room for the ids of half a million photos
_STATUS = {"bad_input": 400, "not_found": 404}
_PATIENCE_SECONDS = 30  # for a client that stops sending or reading
_HEARTBEAT_SECONDS = 30


class Api:
    """Reads are answered on other threads, and writes by the daemon's writer, so neither blocks the loop."""

    def __init__(self, daemon: Daemon) -> None:
        self.daemon = daemon
        self._published = asyncio.Event()
        self._closing = False
        daemon.library.activity.on_publish = partial(asyncio.get_running_loop().call_soon_threadsafe, self._wake)

    def application(self, *middlewares: Middleware) -> web.Application:
        """A new application with every route, to which a listener may add its own."""
        app = web.Application(middlewares=[_errors_as_json, *middlewares], client_max_size=MAX_BODY_BYTES)
        for name, route in ROUTES.items():
            app.router.add_route(route.method, route.path, self._handler(name, route))
        return app

    def close(self) -> None:
        """End the open streams, which aiohttp would wait for."""
        self._closing = True
        self._wake()

    def _wake(self) -> None:
        self._published.set()
        self._published = asyncio.Event()

    def _handler(self, name: str, route: Route) -> Handler:
        async def handle(http: web.Request) -> web.StreamResponse:
            request = parse(route, await _fields(http))
            if isinstance(request, ListChanges) and "text/event-stream" in http.headers.get("Accept", ""):
                resumed = http.headers.get("Last-Event-ID")
                return await self._stream(http, parse(route, {"since": resumed}) if resumed else request)
            if route.view:
                return web.json_response(await self.read(route, request))
            future = self.daemon.writer.submit(lambda library: operations.run(library, name, request))
            return web.json_response(await asyncio.wrap_future(future))

        return handle

    async def read(self, route: Route, request: Request) -> Reply:
        """Answer a route that has a view."""
        library = self.daemon.library
        return await asyncio.to_thread(read, route, request, library.location, library.settings, library.activity)

    async def _stream(self, http: web.Request, request: Request) -> web.StreamResponse:
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "Cache-Control": "no-store"})
        await response.prepare(http)
        with suppress(ConnectionError, TimeoutError, PhotoEventsError):
            while not self._closing:
                published = self._published
                changes = (await self.read(ROUTES["changes"], request))["changes"]
                text = "".join(f"id: {change['seq']}\ndata: {json.dumps(change)}\n\n" for change in changes)
                # A comment shows whether the client is still there.
                await asyncio.wait_for(response.write((text or ":\n\n").encode()), _PATIENCE_SECONDS)
                if changes:
                    request = ListChanges(since=changes[-1]["seq"], limit=1000)
                else:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(published.wait(), _HEARTBEAT_SECONDS)
        return response


async def _fields(http: web.Request) -> dict[str, Any]:
    """The query or the body, with the id in the path."""
    # Not `http.query`, which would lose the bytes of a path that aren't UTF-8.
    fields: dict[str, Any] = dict(parse_qsl(http.rel_url.raw_query_string, errors="surrogateescape"))
    if http.method != "GET":
        if fields:
            raise BadInput(f"{http.method} takes its fields as a JSON body, not in the query.")
        fields = await _body(http)
    if (digits := http.match_info.get("id")) is None:
        return fields
    if not (digits.isascii() and digits.isdigit() and len(digits) < 19):
        raise BadInput(f"An id is a whole number, and {digits[:40]!r} isn't.")
    return {**fields, "id": int(digits)}


async def _body(http: web.Request) -> dict[str, Any]:
    if (length := http.content_length or 0) > MAX_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, length)
    try:
        body = await asyncio.wait_for(http.read(), _PATIENCE_SECONDS)
        fields = json.loads(body) if body.strip() else {}
    except TimeoutError:
        raise web.HTTPRequestTimeout from None
    except (ValueError, RecursionError, web.RequestPayloadError) as error:
        raise BadInput(f"The body isn't valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise BadInput("The body must be a JSON object.")
    return fields


@web.middleware
async def _errors_as_json(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except PhotoEventsError as error:
        return error_response(_STATUS.get(error.code, 409), str(error), error.code)
    except web.HTTPClientError as error:
        message = error.text if error.status == 413 else f"{error.reason}: {request.method} {request.path[:200]}"
        return error_response(error.status, message or "", "not_found" if error.status == 404 else "bad_input")
    except web.HTTPException, ConnectionError:
        raise
    except Exception as error:
        log.exception("%s %s failed.", request.method, request.path)
        return error_response(500, f"The daemon met a bug: {error!r}.", "failed")


def error_response(status: int, message: str, code: str) -> web.Response:
    return web.json_response({"error": message, "code": code}, status=status)
