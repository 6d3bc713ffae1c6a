"""The light table's address: how it lasts, how it is renewed, and how it is reached from elsewhere."""

import os
import socket
import stat
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

from photoevents.api.addresses import parse_listen
from photoevents.api.peers import is_own_connection
from photoevents.errors import BadInput
from photoevents.service.location import locate
from tests.harness import COMMAND, put, shoot, wait_for
from tests.web.driver import Listener, stranger_on

NOBODY = 65534
PROXY = "https://photos.example.org"
needs_two_users = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def config(home, listen):
    return ["--config", put(home.root / "config.toml", f"listen = {listen!r}".encode())]


def socket_of_another_user(family=socket.AF_INET):
    os.seteuid(NOBODY)
    try:
        return socket.socket(family)
    finally:
        os.seteuid(0)


def status_for_another_user(listener):
    with closing(HTTPConnection(listener.host)) as connection:
        connection.sock = socket_of_another_user()
        connection.sock.connect(("127.0.0.1", listener.port))
        connection.request("GET", "/v1/status", headers={"Authorization": f"Bearer {listener.secret}"})
        return connection.getresponse().status


def test_the_address_outlives_a_restart_until_it_is_renewed(home, two_events, daemon):
    listener = Listener.of(daemon.start())
    key = listener.ask("/v1/sessions", "POST").json()["key"]
    daemon.stop()
    daemon.start().until()
    assert listener.ask("/v1/status").json()["photos"] == 16
    assert listener.ask(f"/v1/status?token={key}", secret=False).status == 401
    assert Listener.of(daemon).url == listener.url
    kept = Path(locate(str(home.library)).data_folder, "light-table.json")
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert listener.secret not in daemon.log

    key = listener.ask("/v1/sessions", "POST").json()["key"]
    renewed = Listener(home.cli("open", "--renew", "--no-browser").stdout.strip())
    assert renewed.port == listener.port
    assert [one.ask("/v1/status").status for one in (listener, renewed)] == [401, 200]
    assert listener.ask(f"/v1/status?token={key}", secret=False).status == 401

    daemon.stop()
    kept.write_bytes(b'{"port": 1, "secret": ""}')
    assert Listener.of(daemon.start()).ask("/v1/status", secret=False).status == 401


def test_a_port_that_was_taken_meanwhile_gives_a_new_address_and_secret(two_events, daemon):
    old = Listener.of(daemon.start())
    daemon.stop()
    with stranger_on(old.port):
        new = Listener.of(daemon.start())
    assert new.port != old.port
    assert new.ask(f"/v1/status?token={old.secret}", secret=False).status == 401
    assert f"Another program has port {old.port}" in daemon.log


def test_the_page_reconnects_and_tells_a_stranger_on_its_port_nothing(home, two_events, daemon, table):
    listener = Listener.of(table.open().daemon)
    daemon.stop()
    expect(table.notices).to_contain_text("Not connected")
    with stranger_on(listener.port) as heard:
        expect(table.notices).to_contain_text("another program has this port")
    assert heard
    assert not any(listener.secret in request for request in heard)

    shoot(home.inbox, "2024-06-03T10:00", prefix="NEW")
    daemon.start()
    expect(table.photo("NEW_0000").locator("img")).to_be_visible()
    expect(table.notices).to_be_empty()


def test_a_bookmark_needs_no_secret_and_a_wrong_one_spoils_nothing(two_events, table):
    bookmark = table.open().page.url
    for address in (bookmark, f"{bookmark}?token=wrong"):
        tab = table.page.context.new_page()
        tab.goto(address)
        expect(tab.get_by_role("gridcell", name="B_0000")).to_be_visible()


@needs_two_users
def test_the_secret_is_useless_to_another_user_unless_a_proxy_is_named(home, two_events, daemon):
    listener = Listener.of(daemon.start())
    assert status_for_another_user(listener) == 403
    daemon.stop()
    daemon.start(*config(home, [listener.host, PROXY])).until()
    assert status_for_another_user(listener) == 200


@needs_two_users
def test_another_users_socket_doesnt_become_roots_by_closing():
    with socket.create_server(("127.0.0.1", 0)) as server, socket_of_another_user() as client:
        client.connect(server.getsockname())
        ends = client.getsockname(), server.getsockname()
        client.close()
        assert not is_own_connection(*ends)


def test_a_forward_may_have_any_local_port(two_events, daemon):
    listener = Listener.of(daemon.start())
    for host in ("localhost:8080", "127.0.0.1:9", "[::1]:8080", "LOCALHOST"):
        headers = {"Host": host, "Origin": f"http://{host.lower()}"}
        assert listener.ask("/v1/events/1", "PATCH", {"name": "Walk"}, **headers).status == 200
        assert listener.ask("/v1/status", secret=False, **headers).status == 401


def test_listen_serves_from_the_start_and_lets_its_proxy_in(home, two_events, daemon):
    port = free_port()
    daemon.start(*config(home, [f"127.0.0.1:{port}", f"{PROXY}/"]))
    wait_for(lambda: f"http://127.0.0.1:{port}" in daemon.log)
    own, public = home.cli("open", "--no-browser").stdout.split()
    listener = Listener(own)
    assert (listener.port, public) == (port, f"{PROXY}/?token={listener.secret}")
    rename = ("/v1/events/1", "PATCH", {"name": "Walk"})
    for host in ("photos.example.org", listener.host):  # proxies keep the Host, or put in their own
        assert listener.ask(*rename, Host=host, Origin=PROXY).status == 200
        assert listener.ask(*rename, Host=host, Origin="https://other.example.org").status == 403
        refused = listener.ask(*rename, secret=False, Host=host, Origin=PROXY)
        assert refused.status == 401
        assert str(home.library) not in refused.body.decode()
    assert listener.ask("/", Host="other.example.org").status == 403


def test_on_a_network_it_answers_to_its_own_address_and_name_only():
    address, machine = parse_listen("0.0.0.0:8765"), socket.gethostname().lower()
    assert address.origins(8765) == ["http://127.0.0.1:8765", f"http://{machine}:8765"]
    for host in ("192.0.2.7:8765", f"{machine}:8765", f"{machine.partition('.')[0]}.local:8765", "localhost:8080"):
        assert address.answers_to(host, reached_at="192.0.2.7")
    for host in ("192.0.2.8:8765", f"{machine}.example.org:8765", "photos.example.org", ""):
        assert not address.answers_to(host, reached_at="192.0.2.7")


@pytest.mark.parametrize(
    "listen",
    ["", "8765", ":8765", "nas:0", "nas:70000", "nas:http", "a b:1", PROXY, ("a:1", "b:2"), ("a:1", f"{PROXY}/photos")],
)
def test_a_wrong_listen_is_refused_by_name(listen):
    with pytest.raises(BadInput, match="`listen`"):
        parse_listen(listen)


def test_a_listen_port_that_is_taken_ends_the_start(home, two_events):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        options = ["--library", home.library, *config(home, f"127.0.0.1:{taken.getsockname()[1]}")]
        run = subprocess.run([*COMMAND, "run", home.inbox, *options], capture_output=True, text=True, timeout=60)
    assert run.returncode == 2
    assert "Another program listens" in run.stderr
    assert "`listen`" in run.stderr
