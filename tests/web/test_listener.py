"""Who is let in, and `open`."""

import os
import shlex
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from photoevents.api import tickets
from photoevents.api.routes import ROUTES
from tests.harness import COMMAND, put, wait_for
from tests.web.driver import Listener

DATA_ROUTES = [
    *((route.method, route.path.format(id=1)) for route in ROUTES.values()),
    ("GET", "/v1/photos/1/thumbnail"),
    ("GET", "/v1/photos/1/length"),
    ("GET", "/v1/photos/1/file"),
    ("POST", "/v1/sessions"),
    ("POST", "/v1/tickets"),
]


def listening_addresses(pid):
    """Of a process's TCP sockets, as /proc spells them."""
    sockets = {os.path.realpath(path).rpartition("/")[2] for path in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
    return [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


@pytest.mark.skipif(not os.path.exists("/proc/net/tcp"), reason="reads /proc")
def test_it_listens_only_once_asked_and_only_on_loopback(daemon):
    assert listening_addresses(daemon.start().process.pid) == []
    listener = Listener.of(daemon)
    assert Listener.of(daemon).url == listener.url
    assert listening_addresses(daemon.process.pid) == [f"0100007F:{listener.port:04X}"]


def test_strangers_are_refused(home, two_events, daemon):
    listener = Listener.of(daemon.start())
    for method, path in DATA_ROUTES:
        for query, headers in (
            ("", {"Accept": "text/event-stream"}),
            ("?token=%C3%A9", {}),
            ("", {"Authorization": f"Bearer {listener.secret[:-1]}"}),
            ("", {"Cookie": f"token={listener.secret}"}),
        ):
            reply = listener.ask(path + query, method, secret=False, **headers)
            assert (reply.status, reply.json()["code"]) == (401, "unauthorized"), path

    for headers in (
        {"Host": f"photos.example:{listener.port}"},
        {"Host": "localhost.photos.example"},
        {"Host": "127.0.0.1@photos.example"},
        {"Host": socket.gethostname() + ".local"},
        {"Origin": "https://photos.example"},
        {"Origin": f"http://127.0.0.1:{listener.port + 1}"},
        {"Origin": "null"},
    ):
        for request in (("/",), ("/v1/status",), ("/v1/events/1", "PATCH", {"name": "Taken over"})):
            reply = listener.ask(*request, **headers)
            assert (reply.status, reply.json()["code"]) == (403, "forbidden"), headers

    for path in ("/js/../../settings.py", "/js/%2e%2e/%2e%2e/settings.py", "/v1/photos/..%2Fa.JPG/thumbnail"):
        assert listener.ask(path).status in (400, 404)
    assert listener.ask("/v1/photos/1/thumbnail?path=A_0000.JPG").status == 400
    assert home.sizes() == two_events


def test_the_secret_is_taken_either_way_and_every_reply_has_the_safety_headers(two_events, daemon):
    listener = Listener.of(daemon.start())
    own = {"secret": False, "Origin": f"http://{listener.host}"}
    replies = [
        listener.ask("/v1/events?limit=1"),
        listener.ask(f"/v1/events?limit=1&token={listener.secret}", **own),
        listener.ask(f"/v1/events/1?token={listener.secret}", "PATCH", {"name": "Walk"}, **own),
        listener.ask("/", secret=False),
        listener.ask("/v1/status", secret=False),
    ]
    assert [reply.status for reply in replies] == [200, 200, 200, 200, 401]
    assert replies[0].body == replies[1].body
    for _, headers, _ in replies:
        assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(headers["Content-Security-Policy"].split("; "))
        assert (headers["Referrer-Policy"], headers["X-Content-Type-Options"]) == ("no-referrer", "nosniff")
        assert "Set-Cookie" not in headers


@pytest.mark.parametrize("with_daemon", [True, False])
def test_open_prints_the_address_and_gives_the_browser_only_a_ticket(home, two_events, daemon, with_daemon):
    given = home.root / "given"
    browser = put(home.root / "browser", f'#!/bin/sh\necho "$@" > {shlex.quote(str(given))}\n'.encode())
    browser.chmod(0o700)
    if with_daemon:
        daemon.start()
    command, environment = [*COMMAND, "open", "--library", home.library], os.environ | {"BROWSER": str(browser)}
    with ExitStack() as stack:
        process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment))
        stack.callback(process.kill)
        listener = Listener(process.stdout.readline().strip())
        address = wait_for(lambda: given.exists() and given.read_text().strip())
        assert listener.secret not in address
        if with_daemon:
            assert process.wait(30) == 0

        target = f"{urlsplit(address).path}?{urlsplit(address).query}"
        locations = [listener.ask(target, secret=False).headers["Location"] for _ in range(2)]
        assert locations == [f"/?token={listener.secret}", "/"]
        assert listener.ask("/v1/status").json()["photos"] == 16
        assert listener.ask("/v1/inboxes").json()["watched"] == with_daemon
        process.terminate()
        assert process.wait(30) == 0


def test_a_ticket_expires():
    clock = [0.0]
    desk = tickets.Tickets(now=lambda: clock[0])
    used_early, used_late = desk.issue(), desk.issue()
    assert desk.redeem(used_early)
    clock[0] += tickets.LIFE_SECONDS
    assert not desk.redeem(used_late)
    assert not desk.redeem("")
