"""Timing commands, and running a daemon to time."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median
from typing import NamedTuple
from uuid import uuid4

from benchmarks.libraries import COMMAND
from photoevents.api.remote import RemoteClient

type Commands = Callable[[Path], Sequence[Sequence[str | Path]]]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command_seconds(*commands: Sequence[str | Path]) -> float:
    """Of the commands one after another, start-up included."""
    return seconds(lambda: [subprocess.run(words, check=True, capture_output=True) for words in commands])


def row(work: str, measured: str) -> None:
    print(f"{work:<58} {measured}", flush=True)


def race(scratch: Path, runners: dict[str, Commands], rounds: int, *, rehearsals: int = 0) -> dict[str, float]:
    """Each runner's median, taking turns. The last runner's output stays in `scratch / "out"`.

    Each starts with nothing waiting to be written. In a virtual machine, a first touch of memory can cost more than
    a copy. With `rehearsals` before each timed run, a runner doesn't pay for what its rival has done to the memory.
    """
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _, (name, commands) in product(range(rounds), runners.items()):
        for _ in range(rehearsals + 1):
            shutil.rmtree(scratch / "out", ignore_errors=True)
            (scratch / "out").mkdir(parents=True)
            os.sync()
            took = command_seconds(*commands(scratch / "out" / uuid4().hex))
        times[name].append(took)
    return {name: median(listed) for name, listed in times.items()}


def importing(*words: str | Path) -> Commands:
    """A runner that imports into a new library."""
    return lambda out: [[*COMMAND, "import", *words, "--library", out]]


class Running(NamedTuple):
    client: RemoteClient
    pid: int
    inbox: Path

    def wait_until_idle(self) -> None:
        """Until it has nothing pending, and has used next to no processor time for half a second."""
        used = -1.0
        while self.processor_seconds() - used > 0.02 or self.client.call("status")["pending"]:
            used = self.processor_seconds()
            time.sleep(0.5)

    def processor_seconds(self) -> float:
        threads = Path(f"/proc/{self.pid}").glob("task/*/schedstat")
        return sum(int(path.read_text().split()[0]) for path in threads) / 1e9

    def wake_ups(self) -> int:
        return sum(
            _field(status, "voluntary_ctxt_switches") for status in Path(f"/proc/{self.pid}").glob("task/*/status")
        )

    def megabytes(self, field: str = "VmRSS") -> float:
        """Resident memory, with that of its child processes."""
        children = " ".join(path.read_text() for path in Path(f"/proc/{self.pid}").glob("task/*/children")).split()
        return sum(_field(Path(f"/proc/{pid}/status"), field) for pid in (self.pid, *children)) / 1024


def _field(status: Path, name: str) -> int:
    return next((int(line.split()[1]) for line in status.read_text().splitlines() if line.startswith(f"{name}:")), 0)


@contextmanager
def daemon(library: Path, inbox: Path, *options: str | Path) -> Iterator[Running]:
    inbox.mkdir(exist_ok=True)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        path, notices = (Path(os.environ["XDG_RUNTIME_DIR"], f"{os.urandom(4).hex()}.sock") for _ in range(2))
        manager.bind(str(notices))
        manager.settimeout(300)
        command = [*COMMAND, "run", inbox, "--library", library, "--socket", path, *options]
        environment = os.environ | {"NOTIFY_SOCKET": str(notices)}
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
            try:
                manager.recv(100)
                yield Running(RemoteClient(str(path)), process.pid, inbox)
            finally:
                process.terminate()
