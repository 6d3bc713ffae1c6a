"""After an upgrade, the daemon that is still running is of the version before."""

from contextlib import closing

import pytest

from photoevents.service.location import locate
from photoevents.service.lock import Lock
from tests.library.support import two_outings


@pytest.mark.parametrize("version", [None, "0.0.1"])
@pytest.mark.parametrize("command", ["status", "undo", "plot"])
def test_a_command_asks_for_its_restart(home, version, command):
    two_outings(home)
    location = locate(str(home.library))
    with closing(Lock(location)) as lock:
        assert lock.take()
        lock.announce(str(home.root / "socket"))
        mark = home.root / location.data_folder / "daemon-version"
        mark.unlink()  # release 0.1.0 wrote none
        if version:
            mark.write_text(version)
        assert "another version" in home.cli(command, expect=2).output
