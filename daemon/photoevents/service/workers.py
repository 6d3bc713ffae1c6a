"""Spreading `examine` over the cores: processes for many files, threads for a few, none for one."""

import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import partial
from itertools import chain
from typing import Self

from photoevents.errors import Paused
from photoevents.filing.disk import Disk
from photoevents.service.examination import Examined, Job, examine

_MANY = 1000  # fewer files than this are read before a process would have started
_MOST_WORKERS = 8


class Workers:
    """Nothing is started until it is needed, and nothing outlives the `with` block."""

    def __init__(self, disk: Disk) -> None:
        self._examine_all = partial(_examine_all, disk)
        self._count = min(os.cpu_count() or 1, _MOST_WORKERS)
        self._pools: dict[bool, Executor] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        for pool in self._pools.values():
            pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise Paused("A worker process was killed, perhaps for lack of memory. Nothing is lost.") from None

    def start(self, jobs: Sequence[Job]) -> Iterator[Examined]:
        """Start on the jobs now. The results come in the jobs' order."""
        if len(jobs) <= 4:
            return iter(self._examine_all(jobs))
        many = len(jobs) >= _MANY or True in self._pools
        if many not in self._pools:
            self._pools[many] = _pool(self._count, processes=many)
        step = min(100, len(jobs) // (25 * self._count) + 1)
        shares = (jobs[start : start + step] for start in range(0, len(jobs), step))
        # Ctrl-C reaches the workers too. Those that start now inherit the block, until they ignore it themselves.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            futures = [self._pools[many].submit(self._examine_all, share) for share in shares]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return chain.from_iterable(map(Future.result, futures))


def _examine_all(disk: Disk, jobs: Sequence[Job]) -> list[Examined]:
    return [examine(disk, job) for job in jobs]


def _pool(count: int, *, processes: bool) -> Executor:
    if not processes:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(count)
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Not fork: the child would inherit the library's lock, and locks that other threads hold.
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _become_worker)


def _become_worker() -> None:
    """Leave signals to the parent, and end with it, even if it is killed."""
    import multiprocessing
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)  # the parent's work can't be shared out, so it must never wait for a core
    threading.Thread(target=end_with_parent, daemon=True).start()
