import os
import tempfile
from pathlib import Path

import pytest

from tests.faults.disks import Mounts
from tests.faults.threaded import Threaded
from tests.harness import Home


@pytest.fixture
def mounts():
    mounts = Mounts()
    yield mounts
    for point in mounts.points[::-1]:
        mounts.unmount(point)


@pytest.fixture
def quick_home(monkeypatch):
    """A home that holds its database too, in memory where there is such a folder: the sweeps sync a great deal."""
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as folder:
        root = Path(folder, "home")
        root.mkdir()
        monkeypatch.setenv("XDG_DATA_HOME", str(root / "data"))
        yield Home(root)


@pytest.fixture
def threaded(home, monkeypatch, mounts):
    """It stops before the mounts go."""
    with Threaded(home, monkeypatch) as threaded:
        yield threaded
