"""Giving memory back after each of the writer's tasks, so that an idle daemon stays small."""

import gc
import sys
from typing import Any

from photoevents import system
from photoevents_store import Store

_LARGE_JOB_SECONDS = 0.5  # after a shorter one, tidying the memory would cost more than it frees


def release_memory(store: Store, *, task_seconds: float) -> None:
    """After a long task, or one that had worker processes, empty the caches too."""
    tracker = _running_resource_tracker()
    if tracker or task_seconds > _LARGE_JOB_SECONDS:
        gc.collect()
        store.release_memory()
    if tracker and not sys.modules["multiprocessing"].active_children():
        tracker._stop()  # there is no public way. The next workers start a new one
    system.release_memory()


def _running_resource_tracker() -> Any:
    """The helper process of 12 MB that multiprocessing leaves behind once workers have run. None if there is none."""
    module = sys.modules.get("multiprocessing.resource_tracker")
    return module._resource_tracker if module and module._resource_tracker._pid is not None else None
