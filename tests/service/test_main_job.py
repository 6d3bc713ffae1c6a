"""A first day with the product, by its commands alone. `make oldest` runs it on the lowest declared versions."""

import io
import json
import os
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlsplit

from PIL import Image

from photoevents.api.remote import RemoteClient
from tests.harness import COMMAND, put, shoot, wait_for
from tests.media import builders


def command(home, *words):
    done = subprocess.run([*COMMAND, *map(str, words), "--library", home.library], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def listed(home, *words):
    return [json.loads(line) for line in command(home, "events", *words, "--json").splitlines()]


def test_an_import_a_correction_and_a_rebuild(home):
    shoot(home.card, "2024-05-03T10:00", 8)
    shoot(home.card, "2024-06-08T10:00", 6)
    assert json.loads(command(home, "import", home.card, "--json"))["safe"]
    first, second = listed(home)
    command(home, "rename", first["id"], "Garden party")
    command(home, "merge", first["id"], second["id"])
    command(home, "undo")
    home.lose_database()
    command(home, "verify")
    assert [(event["name"], event["count"]) for event in listed(home)] == [("Garden party", 8), ("2024-06-08", 6)]


def test_the_daemon_files_an_arrival_and_serves_its_thumbnail(home, daemon):
    daemon.start()
    put(home.inbox / "IMG_20240503_100000.JPG", builders.encode(builders.picture((640, 480)), "JPEG"))
    daemon.until(photos=1)
    assert [event["count"] for event in listed(home)] == [1]
    (photo,) = daemon.call("current")["photos"]
    address = urlsplit(daemon.client.request("POST", "/v1/open")["url"])
    secret = {"Authorization": f"Bearer {parse_qs(address.query)['token'][0]}"}
    with closing(HTTPConnection(address.netloc)) as light_table:
        light_table.request("GET", f"/v1/photos/{photo['id']}/thumbnail?size=small", headers=secret)
        assert Image.open(io.BytesIO(light_table.getresponse().read())).size == (320, 240)
    daemon.stop()


def test_the_daemon_finds_a_folder_for_its_socket_without_a_login_session(home, daemon, private_folders, monkeypatch):
    monkeypatch.delenv("XDG_RUNTIME_DIR")
    monkeypatch.setenv("TMPDIR", str(private_folders))
    session_folder = f"/run/user/{os.geteuid()}"
    expected = session_folder if os.path.isdir(session_folder) else private_folders
    words = [*COMMAND, "run", home.inbox, "--library", home.library]
    daemon.process = subprocess.Popen(words, stderr=subprocess.PIPE, text=True)
    with daemon.process.stderr as log:
        path = next(line for line in log if line.startswith("Listening at")).split()[-1]
        assert path.startswith(f"{expected}/") and os.stat(os.path.dirname(path)).st_mode & 0o077 == 0
        wait_for(RemoteClient(path).is_listening)
        daemon.process.terminate()
        assert daemon.process.wait() == 0
