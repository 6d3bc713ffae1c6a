"""Getting the secret to a browser without putting it on a command line, where other users could read it.

The browser is given a ticket instead, which is good once, briefly, and only from a connection of the user's own.
A private file that redirects would do too, but sandboxed browsers can't read the places where it belongs.
"""

import hashlib
import json
import secrets
import time
from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

ISSUE_PATH, ENTER_PATH = "/v1/tickets", "/enter"
LIFE_SECONDS = 120  # a sandboxed browser's first start is slow


def ticket_address(url: str) -> str:
    """Trade the light table's address for one that is safe on a command line."""
    parts = urlsplit(url)
    (secret,) = parse_qs(parts.query)["token"]
    with closing(HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request("POST", ISSUE_PATH, headers={"Authorization": f"Bearer {secret}"})
        ticket = json.load(connection.getresponse())["ticket"]
    return f"http://{parts.netloc}{ENTER_PATH}?ticket={ticket}"


class Tickets:
    def __init__(self, *, now: Callable[[], float] = time.monotonic) -> None:
        self._now = now
        self._expiries: dict[bytes, float] = {}

    def issue(self) -> str:
        self._expiries = {key: expiry for key, expiry in self._expiries.items() if expiry > self._now()}
        ticket = secrets.token_urlsafe(24)
        self._expiries[_key(ticket)] = self._now() + LIFE_SECONDS
        return ticket

    def redeem(self, ticket: str) -> bool:
        """Whether the ticket is good. It never is again."""
        expiry = self._expiries.pop(_key(ticket), None)
        return expiry is not None and expiry > self._now()


def _key(ticket: str) -> bytes:
    """Hashed, so that the time of a look-up tells nothing."""
    return hashlib.sha256(ticket.encode(errors="replace")).digest()
