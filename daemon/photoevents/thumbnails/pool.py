"""The thumbnail workers: started when asked for, and ended when idle.

Not a `ProcessPoolExecutor`: there one file's crash fails every waiting file, and a helper process never exits.
"""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

_IDLE_SECONDS = 8.0
_MOST_WORKERS = 4  # the page asks for no more at once
_COMMAND = (sys.executable, "-P", "-m", "photoevents.thumbnails.worker")  # -P: no imports from the cwd


class ThumbnailPool:
    def __init__(self, *, idle_seconds: float = _IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._turns = asyncio.Semaphore(min(os.cpu_count() or 1, _MOST_WORKERS))
        self._idle: dict[Process, asyncio.TimerHandle] = {}

    async def make(self, path: str, edge: int) -> bytes | None:
        """None if the file can't be shown, or if it crashes its worker."""
        async with self._turns:
            worker = self._idle_worker() or await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE)
            try:
                content = await _ask(worker, path, edge)
            except (ConnectionError, EOFError, ValueError):
                _kill(worker)
                return None
            except asyncio.CancelledError:
                _kill(worker)
                await worker.wait()
                raise
            self._idle[worker] = asyncio.get_running_loop().call_later(self._idle_seconds, self._dismiss, worker)
            return content or None

    async def close(self) -> None:
        while worker := self._idle_worker():
            _kill(worker)
            await worker.wait()

    def _idle_worker(self) -> Process | None:
        while self._idle:
            worker, dismissal = self._idle.popitem()
            dismissal.cancel()
            if worker.returncode is None:
                return worker
        return None

    def _dismiss(self, worker: Process) -> None:
        del self._idle[worker]
        _kill(worker)


async def _ask(worker: Process, path: str, edge: int) -> bytes:
    assert worker.stdin and worker.stdout
    worker.stdin.write(json.dumps([path, edge]).encode() + b"\n")
    await worker.stdin.drain()
    return await worker.stdout.readexactly(int(await worker.stdout.readline()))


def _kill(worker: Process) -> None:
    # Not `worker.kill()`, which may reap a worker that has crashed before asyncio does, and then it complains.
    if worker.returncode is None:
        with suppress(ProcessLookupError):
            os.kill(worker.pid, signal.SIGKILL)
