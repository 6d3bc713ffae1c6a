"""Giving memory back after each of the writer's tasks, so that an idle daemon stays small."""

import gc
import sys
from functools import cache
from itertools import chain
from typing import Any

from photoevents import system
from photoevents_store import Store

_LARGE_JOB_SECONDS = 0.5  # after a shorter one, tidying the memory would cost more than it frees
_LARGE_CACHE_ENTRIES = 64
_CACHED_FUNCTION = type(cache(int))


def release_memory(store: Store, *, task_seconds: float) -> None:
    """After a long task, or one that had worker processes, empty the caches too."""
    tracker = _running_resource_tracker()
    if tracker or task_seconds > _LARGE_JOB_SECONDS:
        _empty_large_caches()
        gc.collect()
        store.release_memory()
    if tracker and not sys.modules["multiprocessing"].active_children():
        tracker._stop()  # there is no public way. The next workers start a new one
    system.release_memory()


def _empty_large_caches() -> None:
    """Those of our functions. Their entries were made all through the job, and each pins a megabyte of the heap."""
    modules = [module for name, module in sys.modules.copy().items() if name.startswith("photoevents")]
    for value in chain.from_iterable(vars(module).copy().values() for module in modules):
        if isinstance(value, _CACHED_FUNCTION) and (value.cache_info().maxsize or 0) >= _LARGE_CACHE_ENTRIES:
            value.cache_clear()


def _running_resource_tracker() -> Any:
    """The helper process of 12 MB that multiprocessing leaves behind once workers have run. None if there is none."""
    module = sys.modules.get("multiprocessing.resource_tracker")
    return module._resource_tracker if module and module._resource_tracker._pid is not None else None
