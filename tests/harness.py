"""A user's folders, and the ways to drive the product on them: in process, by command, and as a daemon."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import msgspec
from click.testing import CliRunner

from photoevents.api.client import connect
from photoevents.api.remote import RemoteClient
from photoevents.api.routes import ROUTES, parse
from photoevents.cli.main import main
from photoevents.demo import samples
from photoevents.service import operations
from photoevents.service.library import Library
from photoevents.service.location import locate
from photoevents.settings import Settings

COMMAND = [sys.executable, "-m", "photoevents"]


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def shoot(folder, start, count=6, *, minutes=5, prefix=None, **details):
    """Write photos taken some minutes apart, and return their paths."""
    start = datetime.fromisoformat(start) if isinstance(start, str) else start
    prefix = prefix or f"P{start:%m%d%H%M}"
    return [
        put(
            folder / f"{prefix}_{number:04}.JPG",
            samples.jpeg(start + timedelta(minutes=minutes * number), salt=(prefix, number), **details),
        )
        for number in range(count)
    ]


def contents(root):
    """Each visible file's bytes, by its path from `root`."""
    files = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    return {str(path): (root / path).read_bytes() for path in files if not any(p[0] == "." for p in path.parts)}


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


class Home:
    """A card, an inbox and a library. Each call opens the library afresh, as a command does."""

    def __init__(self, root):
        self.root = root
        self.card, self.inbox, self.library = root / "card", root / "inbox", root / "library"
        self.days_later = 0  # moves the library's clock
        self.changed_settings = {}

    @property
    def settings(self):
        return msgspec.structs.replace(Settings(library=str(self.library), inbox=()), **self.changed_settings)

    @contextmanager
    def opened(self):
        location = locate(str(self.library), create=True)
        with closing(Library(location, self.settings, now=lambda: time.time() + self.days_later * 86400)) as library:
            yield library

    def call(self, route, /, **fields):
        """Ask a route in this process. Writes need the daemon to be stopped."""
        if ROUTES[route].view:
            with connect(self.settings, writes=False) as client:
                return client.call(route, **fields)
        with self.opened() as library:
            return operations.run(library, route, parse(ROUTES[route], fields))

    def take(self, *sources, **fields):
        """Import the card, or other sources."""
        self.card.mkdir(exist_ok=True)
        return self.call("import", sources=[str(source) for source in sources or [self.card]], **fields)

    def cli(self, *words, expect=0):
        result = CliRunner().invoke(main, [*map(str, words), "--library", str(self.library)], catch_exceptions=False)
        assert result.exit_code == expect, result.output
        return result

    def cli_json(self, *words, expect=0):
        return [json.loads(line) for line in self.cli(*words, "--json", expect=expect).stdout.splitlines()]

    def events(self):
        return self.call("events", limit=10_000)["events"]

    def photos(self, event):
        return self.call("event", id=event["id"], limit=10_000)["photos"]

    def files(self):
        return contents(self.library)

    def folders(self):
        """The names of the files in each folder of the library."""
        folders = {}
        for path in sorted(map(Path, self.files())):
            folders.setdefault(str(path.parent), []).append(path.name)
        return folders

    def sizes(self):
        return {folder: len(names) for folder, names in self.folders().items()}

    def problems(self):
        return self.call("verify")["problems"]

    def lose_database(self):
        shutil.rmtree(locate(str(self.library)).data_folder)


class Daemon:
    def __init__(self, home, socket):
        self.home, self.socket = home, socket
        self.client = RemoteClient(str(socket))
        self.call = self.client.call
        self.process = None
        self._log = home.root / "daemon.log"

    def start(self, *words, inboxes=None, prefix=(), **environment):
        inboxes = [self.home.inbox] if inboxes is None else inboxes
        options = ["--library", self.home.library, "--socket", self.socket, *words]
        with self._log.open("ab") as log:
            command = [*prefix, *COMMAND, "run", *inboxes, *options]
            self.process = subprocess.Popen(command, stderr=log, env=os.environ | environment)
        wait_for(lambda: self.client.is_listening() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log
        return self

    @property
    def log(self):
        return self._log.read_text()

    def until(self, **expected):
        """Wait for a status with nothing pending and these values."""
        expected = {"pending": 0} | expected
        status = {}
        try:
            wait_for(lambda: status.update(self.call("status")) or expected.items() <= status.items())
        except AssertionError:
            raise AssertionError(f"wanted {expected}, got {status}\n{self.log}") from None
        return status

    def events(self):
        return self.call("events", limit=10_000)["events"]

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(30) == 0, self.log
        assert "Traceback" not in self.log, self.log

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
