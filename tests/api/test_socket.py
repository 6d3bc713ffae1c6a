import json
import socket
import stat
from datetime import datetime, timedelta
from http.client import HTTPResponse
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from photoevents.cli.main import main
from photoevents.service.location import locate
from tests.harness import shoot


def connect(daemon):
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(daemon.socket))
    return connection


def send(connection, request, body=b"", headers=""):
    length = "" if "Content-Length" in headers else f"Content-Length: {len(body)}\r\n"
    connection.sendall(f"{request} HTTP/1.1\r\nHost: localhost\r\n{length}{headers}\r\n".encode() + body)
    response = HTTPResponse(connection)
    response.begin()
    return response


def ask(daemon, request, body=b"", headers=""):
    with connect(daemon) as connection:
        response = send(connection, request, body, headers)
        return response.status, json.load(response)


@pytest.fixture
def served(home, daemon):
    """120 events, of which the newest has 130 photos."""
    for number in range(119):
        shoot(home.card, datetime(2020, 1, 1, 12) + timedelta(days=9 * number), 6, prefix=f"S{number}")
    shoot(home.card, "2024-05-03T10:00", 130, minutes=1, offset="+02:00", position=(38.72, -9.14))
    home.take()
    daemon.start().until()
    yield daemon
    daemon.stop()


def test_pages_hold_100_rows_and_chain_to_the_end(served):
    page = ask(served, "GET /v1/events?from=&to=&limit=&after=")[1]
    rest = ask(served, f"GET /v1/events?after={page['next']}")[1]
    assert (len(page["events"]), len(rest["events"]), rest["next"]) == (100, 20, None)
    assert page["events"] + rest["events"] == served.home.cli_json("events")

    current = served.call("current")
    more = served.call("event", id=current["id"], after=current["next"])
    assert current.items() >= rest["events"][-1].items()
    assert (len(current["photos"]), len(more["photos"]), more["next"]) == (100, 30, None)
    photo = current["photos"][0]
    inspected = json.loads(CliRunner().invoke(main, ["inspect", "--json", photo["path"]]).stdout)
    assert photo.items() >= {key: value for key, value in inspected.items() if key != "problem"}.items()

    changes = served.call("changes")
    assert [change["seq"] for change in changes["changes"]] == list(range(1, 101))
    assert [change["seq"] for change in served.call("changes", since=118)["changes"]] == [119, 120]


def test_the_tree_nests_the_events_of_every_scale(served):
    tree = served.call("tree", **{"from": "2022"})
    scales = tree["scales"]
    assert [scale["scale_minutes"] for scale in scales if scale["selected"]] == [served.call("status")["scale_minutes"]]
    assert all(isinstance(scale["confidence"], float) for scale in scales)
    assert len({sum(event["count"] for event in scale["events"]) for scale in scales}) == 1
    assert len(scales[0]["events"]) < len(scales[-1]["events"])
    for coarse, fine in pairwise(scales):
        for event in fine["events"]:
            parent = coarse["events"][event["parent"]]
            assert parent["start"] <= event["start"] <= event["end"] <= parent["end"]
    assert all(not scale["events"] for scale in served.call("tree", to="1990")["scales"])


MALFORMED = [
    ("GET /v1/nothing", b"", 404, "Not Found"),
    ("DELETE /v1/status", b"", 405, "Not Allowed"),
    ("GET /v1/events/999", b"", 404, "no event 999"),
    ("GET /v1/events/abc", b"", 400, "whole number"),
    ("GET /v1/events/" + "9" * 30, b"", 400, "whole number"),
    ("GET /v1/events?from=yesterday", b"", 400, "isn't a date"),
    ("GET /v1/events?from=2025&to=2024", b"", 400, "before it starts"),
    ("GET /v1/events?from=0000", b"", 400, "isn't a date"),
    ("GET /v1/events?limit=0", b"", 400, "limit"),
    ("GET /v1/events?after=x", b"", 400, "after"),
    ("GET /v1/events?form=2024", b"", 400, "form"),
    ("GET /v1/changes?since=abc", b"", 400, "since"),
    ("GET /v1/changes?since=-1", b"", 400, "since"),
    ("GET /v1/changes?since=" + "9" * 30, b"", 400, "since"),
    ("POST /v1/import", b"{", 400, "valid JSON"),
    ("POST /v1/import", b"\xff\xfe\xfd", 400, "valid JSON"),
    ("POST /v1/import", b"[" * 100_000, 400, "valid JSON"),
    ("POST /v1/import", b"[]", 400, "JSON object"),
    ("POST /v1/import", b"{}", 400, "sources"),
    ("POST /v1/import", b'{"sources": ["card"]}', 400, "absolute"),
    ("POST /v1/import", b'{"sources": ["/no/such/card"]}', 400, "no file or folder"),
    ("POST /v1/import", b'{"sources": ["/a\\u0000b"]}', 400, "sources"),
    ("POST /v1/import", b'{"sources": ["/a\\ud800"]}', 400, "sources"),
    ("POST /v1/undo?really=no", b"", 400, "JSON body"),
    ("PATCH /v1/events/1", b'{"name": 7}', 400, "name"),
    ("PATCH /v1/events/1", b'{"name": ".."}', 400, "folder's name"),
    ("POST /v1/events/1/split", b"{}", 400, "where to split"),
    ("POST /v1/merge", b'{"events": [1, 1]}', 400, "itself"),
    ("POST /v1/move", b'{"photos": [99999], "event": 1}', 404, "no photo"),
    ("POST /v1/shift", b'{"camera": "Demo", "by": "soon"}', 400, "isn't an offset"),
    ("POST /v1/shift", b'{"camera": "Demo", "by": "999999999999w"}', 400, "9000"),
    ("POST /v1/regroup", b'{"granularity": NaN}', 400, "granularity"),
]


def test_a_malformed_request_gets_a_4xx_that_names_the_cause_and_changes_nothing(served):
    before = served.call("status")
    for request, body, status, message in MALFORMED:
        got, reply = ask(served, request, body)
        assert (got, message in reply["error"]) == (status, True), (request, reply)
    assert ask(served, "POST /v1/import", headers="Content-Length: 99000000\r\n")[0] == 413
    with connect(served) as connection:
        connection.sendall(b"\x00nonsense\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert served.call("status") == before


def test_stalled_clients_block_neither_others_nor_a_stop(home, daemon):
    daemon.start()
    with connect(daemon) as half_head, connect(daemon) as half_body, connect(daemon) as deaf:
        half_head.sendall(b"GET /v1/sta")
        half_body.sendall(b"POST /v1/import HTTP/1.1\r\nHost: x\r\nContent-Length: 50\r\n\r\n{")
        deaf.sendall(b"GET /v1/changes HTTP/1.1\r\nHost: x\r\nAccept: text/event-stream\r\n\r\n")
        for number in range(1500):  # more changes than the socket's buffers hold
            shoot(home.card, datetime(1990, 1, 1) + timedelta(days=8 * number), 1, prefix=f"S{number}")
        assert daemon.call("import", sources=[str(home.card)])["filed"] == 1500
        assert daemon.call("status")["photos"] == 1500
        daemon.stop()


def test_a_stream_resumes_after_its_last_event_id(served):
    with connect(served) as connection:
        stream = send(connection, "GET /v1/changes", headers="Accept: text/event-stream\r\nLast-Event-ID: 119\r\n")
        assert stream.getheader("Content-Type") == "text/event-stream"
        assert stream.readline() == b"id: 120\n"
        served.call("rename", id=1, name="New Year")
        assert next(line for line in stream if line.startswith(b"id:")) == b"id: 121\n"
        change = json.loads(stream.readline().removeprefix(b"data: "))
    assert (change["kind"], change["event"]["name"]) == ("updated", "New Year")
    assert (served.home.library / change["event"]["folder"]).is_dir()


def test_an_empty_library_answers_and_only_its_user_can_reach_it(home, daemon):
    status = daemon.start().until()
    assert status.items() >= {"photos": 0, "events": 0, "held": 0, "scale_minutes": None, "seq": 0}.items()
    assert daemon.call("events") == {"events": [], "next": None}
    assert ask(daemon, "GET /v1/events/current")[0] == 404
    assert all(not scale["events"] for scale in daemon.call("tree")["scales"])
    assert daemon.call("rescale")["seq"] == 0
    data = Path(locate(str(home.library)).data_folder)
    private = [daemon.socket, *(path for path in data.iterdir() if path.is_file())]
    assert {stat.S_IMODE(path.stat().st_mode) for path in private} == {0o600}
    assert stat.S_IMODE(data.stat().st_mode) == 0o700
    daemon.stop()
