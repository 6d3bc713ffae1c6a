"""Spreading `examine` over the cores: processes for many files, threads for a few, none for one."""

import gc
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import partial
from itertools import batched, chain
from typing import Self
lazy import multiprocessing
lazy from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from photoevents import system
from photoevents.errors import Paused
from photoevents.filing.disk import Disk
from photoevents.forks import NO_FORK, can_fork
from photoevents.service.reading.jobs import Examined, Job
lazy from photoevents.service.reading.examination import examine

_FEW = 4  # the caller reads so many files itself
_WORTH_PROCESSES = {"fork": 100, "spawn": 1000}  # fewer files are read before a process would have started
_MOST_WORKERS = 8
_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_LARGEST_SHARE = 200
_SHARES_PER_WORKER = 5  # of one call's jobs, so that the workers end at about the same time


class Workers:
    """Nothing is started until it is needed, and nothing outlives the `with` block."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._count = min(os.process_cpu_count() or 1, _MOST_WORKERS)
        self._files = 0  # of all calls so far
        self._processes: Executor | None = None
        self._threads: Executor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        for pool in filter(None, (self._processes, self._threads)):
            pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise Paused("A worker process was killed, perhaps for lack of memory. Nothing is lost.") from None

    def start(self, jobs: Sequence[Job]) -> Iterator[Examined]:
        """Start on the jobs now. The results come in the jobs' order."""
        if len(jobs) <= _FEW:
            return iter(examine(self._disk, jobs) if jobs else ())
        self._files += len(jobs)
        task = partial(examine, self._disk)  # this loads the parsers, so that forks needn't
        step = min(_LARGEST_SHARE, len(jobs) // (_SHARES_PER_WORKER * self._count) + 1)
        # Ctrl-C reaches the workers too. Those that start now inherit the block, until they have their own handlers.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
        try:
            pool = self._pool()
            futures = [pool.submit(task, share) for share in batched(jobs, step, strict=False)]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return chain.from_iterable(map(Future.result, futures))

    def _pool(self) -> Executor:
        method = "fork" if can_fork() else "spawn"  # a fork starts at once, with all that we have imported
        if self._processes or self._files >= _WORTH_PROCESSES[method]:
            self._processes = self._processes or _process_pool(self._count, method)
            return self._processes
        self._threads = self._threads or ThreadPoolExecutor(self._count)
        return self._threads


def _process_pool(count: int, method: str) -> Executor:
    with NO_FORK:
        pool = ProcessPoolExecutor(count, multiprocessing.get_context(method), _become_worker)
        pool.submit(int)  # it makes all its forks at the first job
    return pool


def _become_worker() -> None:
    """Leave signals to the parent, and end with it, even if it is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    gc.freeze()  # what a fork has inherited, such as the database's connection, is the parent's to close
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # by which a broken pool ends its other workers
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
    system.give_way()  # the parent's work can't be shared out, so it must never wait for a core
    threading.Thread(target=end_with_parent, daemon=True).start()
