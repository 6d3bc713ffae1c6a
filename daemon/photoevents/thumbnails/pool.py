"""The thumbnail workers: started when asked for, and ended when idle.

Not a `ProcessPoolExecutor`: there one file's crash fails every waiting file, and a helper process never exits.
"""

import asyncio
import json
import os
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Sequence
from contextlib import suppress

_IDLE_SECONDS = 8.0
_MOST_WORKERS = 4  # the page asks for no more at once
_COMMAND = (sys.executable, "-P", "-m", "photoevents.thumbnails.worker")  # -P: no imports from the cwd


class ThumbnailPool:
    def __init__(self, *, idle_seconds: float = _IDLE_SECONDS) -> None:
        self._idle_seconds = idle_seconds
        self._turns = asyncio.Semaphore(min(os.process_cpu_count() or 1, _MOST_WORKERS))
        self._idle: dict[Process, asyncio.TimerHandle] = {}

    async def make(self, path: str, edge: int) -> bytes | None:
        """A JPEG of a photo or video that fits in a square of `edge` pixels. None if it can't be shown."""
        return await self.ask("thumbnail", path, edge=edge)

    async def length_seconds(self, path: str) -> float | None:
        """How long a video plays. None if it is no video, or doesn't say."""
        answer = await self.ask("length", path)
        return float(answer) if answer else None

    async def ask(self, job: str, path: str, **options: int) -> bytes | None:
        """Have a worker do one of the jobs that `worker.py` lists. None if it has no answer, or crashes."""
        async with self._turns:
            worker = self._idle_worker() or await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE)
            try:
                content = await _exchange(worker, [job, path, options])
            except ConnectionError, EOFError, ValueError:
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


def ask_about_each(job: str, paths: Sequence[str]) -> list[bytes | None]:
    """`ThumbnailPool.ask` for a thread that runs no event loop. The workers end before this returns."""

    async def ask_all() -> list[bytes | None]:
        pool = ThumbnailPool()
        try:
            return await asyncio.gather(*(pool.ask(job, path) for path in paths))
        finally:
            await pool.close()

    return asyncio.run(ask_all()) if paths else []


async def _exchange(worker: Process, request: list[object]) -> bytes:
    assert worker.stdin and worker.stdout
    worker.stdin.write(json.dumps(request).encode() + b"\n")
    await worker.stdin.drain()
    return await worker.stdout.readexactly(int(await worker.stdout.readline()))


def _kill(worker: Process) -> None:
    # Not `worker.kill()`, which may reap a worker that has crashed before asyncio does, and then it complains.
    if worker.returncode is None:
        with suppress(ProcessLookupError):
            os.kill(worker.pid, signal.SIGKILL)
