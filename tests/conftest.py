import tempfile
from pathlib import Path

import pytest

from tests.harness import Daemon, Home


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, or another test's."""
    base = tmp_path_factory.mktemp("user")
    monkeypatch.setenv("HOME", str(base))
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(base / name.lower()))
    monkeypatch.delenv("NOTIFY_SOCKET", raising=False)
    with tempfile.TemporaryDirectory() as runtime:  # short, as a socket's path must be
        monkeypatch.setenv("XDG_RUNTIME_DIR", runtime)
        yield Path(runtime)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def daemon(home, private_folders):
    """A real daemon on `home`, which the test starts."""
    daemon = Daemon(home, private_folders / "test.sock")
    yield daemon
    daemon.kill()
