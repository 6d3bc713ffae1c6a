"""The routes over a daemon's socket."""

import json
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import Any
from urllib.parse import urlencode

from photoevents.api.routes import ROUTES, given
from photoevents.errors import BadInput, Busy, NotFound, Paused, PhotoEventsError
from photoevents.service.replies import Reply

_ERRORS = {error.code: error for error in (BadInput, NotFound, Busy, Paused)}


class _Connection(HTTPConnection):
    def __init__(self, path: str) -> None:
        super().__init__("localhost")
        self._path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.connect(self._path)


class RemoteClient:
    """A `photoevents.api.client.Client` for the daemon that listens at `path`."""

    def __init__(self, path: str) -> None:
        self._path = path

    def is_listening(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self._path) == 0

    @contextmanager
    def _ask(self, method: str, target: str, body: str | None = None, **headers: str) -> Iterator[HTTPResponse]:
        try:
            with closing(_Connection(self._path)) as connection:
                connection.request(method, target, body, headers)
                with connection.getresponse() as response:
                    if response.status >= 400:
                        reply = json.load(response)
                        raise _ERRORS.get(reply.get("code"), PhotoEventsError)(reply["error"])
                    yield response
        except OSError, HTTPException:
            raise Paused("The daemon stopped before it answered. Nothing is lost; try again.") from None

    def call(self, name: str, /, **fields: Any) -> Reply:
        route = ROUTES[name]
        fields = given(fields)
        target = route.path.format(id=fields.pop("id", ""))
        if route.method == "GET":
            return self.request("GET", f"{target}?{urlencode(fields, errors='surrogateescape')}")
        return self.request(route.method, target, json.dumps(fields))

    def request(self, method: str, target: str, body: str | None = None) -> Reply:
        """Ask by method and address, which also reaches what `ROUTES` doesn't list."""
        with self._ask(method, target, body) as response:
            reply: Reply = json.load(response)
            return reply

    def progress(self) -> Reply | None:
        with suppress(PhotoEventsError):
            progress: Reply | None = self.call("status")["progress"]
            return progress
        return None

    def follow(self, since: int) -> Iterator[Reply]:
        with (
            suppress(Paused),
            self._ask("GET", f"/v1/changes?since={since}", Accept="text/event-stream") as stream,
        ):
            yield from (json.loads(line[5:]) for line in stream if line.startswith(b"data:") and line.endswith(b"\n"))
