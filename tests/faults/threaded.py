"""The daemon's watches, writer and jobs in this process, where a test can quicken them and break their calls."""

from contextlib import ExitStack

from photoevents.api.routes import ROUTES, parse, read
from photoevents.errors import Paused
from photoevents.service.daemon import lifecycle, writer
from photoevents.service.intake.sources import source_for
from photoevents.service.reading import examination
from tests.harness import wait_for


class Threaded(ExitStack):
    def __init__(self, home, monkeypatch):
        super().__init__()
        self.home = home
        monkeypatch.setattr(lifecycle, "_CHECK_SECONDS", 0.05)
        monkeypatch.setattr(examination, "QUIET_SECONDS", 0.1)
        for name in ("_FIRST_RETRY_SECONDS", "_LONGEST_RETRY_SECONDS", "_BUSY_SECONDS", "_STALLED_SECONDS"):
            monkeypatch.setattr(writer, name, 0.05)

    def start(self, *inboxes, mode=None):
        self.library = self.enter_context(self.home.opened())
        origins = [source_for(str(path), self.library.settings, mode=mode) for path in inboxes or [self.home.inbox]]
        daemon = lifecycle.Daemon(self.library, origins)
        self.callback(daemon.stop)
        daemon.start()
        return self

    def call(self, name, **fields):
        library, route = self.library, ROUTES[name]
        return read(route, parse(route, fields), library.location, library.settings, library.activity)

    def _status_where(self, condition):
        status = {}

        def holds():
            try:
                status.update(self.call("status"))
            except Paused:
                return False
            return condition(status)

        try:
            wait_for(holds)
        except AssertionError:
            raise AssertionError(f"the status stayed {status}") from None
        return status

    def until(self, **expected):
        """Wait for a status with nothing pending or paused, and these values."""
        expected = {"pending": 0, "paused": None} | expected
        return self._status_where(lambda status: expected.items() <= status.items())

    def until_it_says(self, field, text):
        return self._status_where(lambda status: text in str(status[field]))
