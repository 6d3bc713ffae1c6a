"""The real daemon under a service manager: readiness, a stop in the middle of its work, and rest."""

import os
import socket
import time
from pathlib import Path

from photoevents.filing.marker import INCOMING
from tests.harness import contents, shoot, wait_for


def test_systemd_hears_of_readiness_once_the_socket_answers(daemon, private_folders):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(private_folders / "notify"))
        manager.settimeout(30)
        daemon.start(NOTIFY_SOCKET=str(private_folders / "notify"))
        assert manager.recv(100) == b"READY=1"
        assert daemon.call("status")["running"]
        daemon.stop()
        assert manager.recv(100) == b"STOPPING=1"


def test_sigterm_in_a_burst_ends_cleanly_and_the_next_start_files_the_rest(home, daemon, private_folders):
    shoot(home.card, "2024-05-03T10:00", 4500, minutes=1)
    photos = contents(home.card)
    daemon.start("--mode", "move", NOTIFY_SOCKET=str(private_folders / "nobody listens")).until()
    home.card.rename(home.inbox / "card")
    wait_for(lambda: os.listdir(home.library / INCOMING))
    daemon.stop()
    assert not daemon.socket.exists() and os.listdir(home.library / INCOMING) == []
    assert sorted((home.files() | contents(home.inbox)).values()) == sorted(photos.values())

    daemon.start("--mode", "move").until(photos=4500)
    daemon.stop()
    assert sorted(home.files().values()) == sorted(photos.values()) and contents(home.inbox) == {}


def wake_ups(pid):
    lines = (line for task in Path(f"/proc/{pid}/task").iterdir() for line in (task / "status").read_text().split("\n"))
    return sum(int(line.split()[1]) for line in lines if line.startswith("voluntary_ctxt_switches"))


def test_an_idle_daemon_sleeps(home, daemon):
    shoot(home.inbox, "2024-05-03T10:00")
    daemon.start().until(photos=6)

    def has_a_quiet_second():
        before = wake_ups(daemon.process.pid)
        time.sleep(1)
        state = Path(f"/proc/{daemon.process.pid}/task").glob("*/stat")
        is_asleep = all(path.read_text().rpartition(")")[2].split()[0] == "S" for path in state)
        return is_asleep and wake_ups(daemon.process.pid) - before <= 4

    wait_for(has_a_quiet_second)
    daemon.stop()
